/* Fails each allocation of the registry's calls in turn. isl's own are not among them.
 *
 * This test is linked with an arena that calls malloc for every allocation. */
#include "support/allocations.h"
#include "support/failing_calls.h"
#include "support/specs.h"
#include "support/unit.h"

#define RULES                                                                                      \
    "{\"acme::Smooth\": {\"inputs\": {\"x\": [\"2*t\"]}, \"outputs\": {\"y\": [\"2*t\"]}},"        \
    "\"F\": {\"inputs\": {\"x\": [\"h*w\", \"h\", \"w\", 3]}, \"outputs\": {\"y\": [null, "        \
    "\"h\"]}}}"

static void record_list(FILE *record, const char *const *items) {
    for (; *items; items++) {
        record_text(record, *items);
    }
}

static dynshape_status verify(const struct subject *subject, struct results *results) {
    dynshape_ops *ops = NULL;
    dynshape_model *model = NULL;
    dynshape_proof *proof = NULL;
    dynshape_status status =
        dynshape_ops_load(subject->text, strlen(subject->text), "ops", results->findings, &ops);
    if (ops) {
        status = dynshape_model_open("examples/custom.onnx", NULL, results->findings, &model);
    }
    if (model) {
        const dynshape_verify_options options = {.size = sizeof options, .ops = ops};
        status = dynshape_verify(model, subject->spec, &options, results->findings, &proof);
    }
    if (proof) {
        record_text(results->record, proof->summary);
    }
    dynshape_proof_free(proof);
    dynshape_model_free(model);
    dynshape_ops_free(ops);
    return status;
}

static void declared_rules(void **state) {
    (void)state;
    static const struct {
        const char *text;
        dynshape_status status;
    } cases[] = {{RULES, DYNSHAPE_INVALID},
                 {"{}", DYNSHAPE_OK},
                 {"{\"A\": {\"inputs\": {\"x\": [\"a*b\"]}, \"outputs\": {}}, \"Relu\": 1, "
                  "\"B\": {\"inputs\": {\"x\": [\"rows\"]}, \"outputs\": {\"y\": [\"row\"]}}}",
                  DYNSHAPE_INVALID}};
    dynshape_spec *spec = spec_or_fail(SPEC("[['n']]", DIM("n", 1, 256, "")));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(
            fail_in_turn(verify, (struct subject){.text = cases[i].text, .spec = spec}),
            cases[i].status);
    }
    dynshape_spec_free(spec);
}

static dynshape_status find(const struct subject *subject, struct results *results) {
    dynshape_op *op = NULL;
    const dynshape_status status = dynshape_op_find(NULL, subject->text, results->findings, &op);
    if (op) {
        record_text(results->record, op->signature);
        record_list(results->record, op->inputs);
        record_list(results->record, op->weights);
        record_list(results->record, op->outputs);
        record_list(results->record, op->quantized_forms);
    }
    dynshape_op_free(op);
    return status;
}

static void looking_up(void **state) {
    (void)state;
    assert_int_equal(fail_in_turn(find, (struct subject){.text = "Conv2D"}), DYNSHAPE_OK);
    assert_int_equal(fail_in_turn(find, (struct subject){.text = "Cnov"}), DYNSHAPE_INVALID);
}

static const struct {
    const char *name;
    const char *shapes[3];
    const char *attributes[4];
    dynshape_status status;
} applications[] = {
    {"Conv", {"X=n,3,h", "W=8x3x3"}, {"strides=2", "auto_pad=\"VALID\"", "other=[1]"}, DYNSHAPE_OK},
    {"Reshape", {"data=n,6"}, {"shape=n,-1,3"}, DYNSHAPE_OK},
    {"Resize", {"X=1x4"}, {"scales=1,0.5"}, DYNSHAPE_OK},
    {"Reshape", {"data=n,6", "shape=2"}, {0}, DYNSHAPE_OK},
    {"nms", {"dets=n,4", "scores=n+1"}, {0}, DYNSHAPE_INVALID},
    {"Relu", {"x=1"}, {0}, DYNSHAPE_INVALID}};

static dynshape_status apply(const struct subject *subject, struct results *results) {
    const dynshape_op_arguments arguments = {.size = sizeof arguments,
                                             .shapes = applications[subject->flags].shapes,
                                             .attributes = applications[subject->flags].attributes};
    dynshape_op_result *result = NULL;
    const dynshape_status status = dynshape_op_apply(NULL, applications[subject->flags].name,
                                                     &arguments, results->findings, &result);
    if (result) {
        record_number(results->record, result->verdict);
        record_list(results->record, result->shapes);
        record_list(results->record, result->conditions);
        record_list(results->record, result->unread);
    }
    dynshape_op_result_free(result);
    return status;
}

static void applying(void **state) {
    (void)state;
    for (unsigned i = 0; i < COUNT_OF(applications); i++) {
        const struct subject subject = {.label = applications[i].name, .flags = i};
        assert_int_equal(fail_in_turn(apply, subject), applications[i].status);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(declared_rules),
                                       cmocka_unit_test(looking_up), cmocka_unit_test(applying)};
    watch_cjson();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    print_message("%zu allocations were failed in turn.\n", failed_allocation_count());
    return failures;
}
