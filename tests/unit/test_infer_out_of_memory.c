/* Fails each allocation of inferring a spec in turn. isl's own are not among them.
 *
 * This test is linked with an arena that calls malloc for every allocation. */
#include "support/allocations.h"
#include "support/failing_calls.h"
#include "support/onnx_text.h"
#include "support/specs.h"
#include "support/unit.h"

#include <stdlib.h>

/* A model keeps no state between calls, so one serves them all. */
static dynshape_model *model;

static dynshape_status infer(const struct subject *subject, struct results *results) {
    const dynshape_infer_options options = {sizeof options, NULL, subject->example};
    dynshape_proof *proof = NULL;
    const dynshape_status status = dynshape_infer(model, subject->spec, &options, results->findings,
                                                  &results->spec, &proof, &results->text);
    assert_int_equal(proof != NULL, status == DYNSHAPE_OK);
    if (proof) {
        record_text(results->record, proof->summary);
    }
    dynshape_proof_free(proof);
    return status;
}

static dynshape_status fail_on(const char *graph, const char *json, const char *example) {
    struct buffer inputs = {0};
    const char *label = graph;
    dynshape_spec *spec = spec_or_fail(json);
    dynshape_inputs *kept = example ? inputs_or_fail(example) : NULL;
    model = model_of_graph(onnx_graph_from_text(&graph, &inputs), 19, NULL);
    const dynshape_status status =
        fail_in_turn(infer, (struct subject){.label = label, .spec = spec, .example = kept});
    free(inputs.bytes);
    dynshape_model_free(model);
    dynshape_inputs_free(kept);
    dynshape_spec_free(spec);
    return status;
}

#define TWO_DIMS SPEC("[['n'], ['m']]", DIM("m", 1, 9, "") ", " DIM("n", 1, 9, ""))

static void one_dim(void **state) {
    (void)state;
    const char *thirds = "x = [n]; Reshape(x, {-1, 3})";
    assert_int_equal(fail_on(thirds, SPEC("[[6]]", ""), NULL), DYNSHAPE_OK);
    assert_int_equal(fail_on(thirds, SPEC("[['n']]", DIM("n", 1, null, "")), NULL), DYNSHAPE_OK);
    assert_int_equal(fail_on(thirds, SPEC("[['n']]", DIM("n", 1, 2, "")), NULL), DYNSHAPE_INVALID);
    assert_int_equal(fail_on(thirds, SPEC("[['n']]", DIM("n", 1, 9, "")), "[[4]]"),
                     DYNSHAPE_INVALID);
    assert_int_equal(fail_on("x = [n]; Reshape(ConstantOfShape(Div(Shape(x), {2})), {-1, 2})",
                             SPEC("[['n']]", DIM("n", 2, 20, "")), "[[9]]"),
                     DYNSHAPE_OK);
}

static void several_dims(void **state) {
    (void)state;
    assert_int_equal(fail_on("x = [n]; y = [m]; Add(x, y)", TWO_DIMS, NULL), DYNSHAPE_OK);
    assert_int_equal(
        fail_on("x = [n]; y = [m]; Gather(@[8], Range(Size(x), Add(Size(x), Size(y)), 1))",
                TWO_DIMS, NULL),
        DYNSHAPE_OK);
    assert_int_equal(fail_on("x = [n, m]; Reshape(x, {-1, 2})",
                             SPEC("[['n', 'm']]", DIM("m", 1, 9, "") ", " DIM("n", 1, 9, "")),
                             NULL),
                     DYNSHAPE_OK);
}

static void values_constraints_and_outputs(void **state) {
    (void)state;
    assert_int_equal(
        fail_on("x = [n]; y = [m]; Reshape(x, {-1, 2}), Reshape(y, {-1, 2})",
                "{'dynamic_shapes': [['n'], ['m']], 'dims': {" DIM(
                    "n", 1, 9,
                    "") ", "
                        "'m': {'min': 2, 'max': 6, 'derived': [], 'values': [2, 3, 6], 'opt': 3}},"
                        "'constraints': ['m*n <= 24'], 'outputs': [['n // 2', 2], ['m // 2', 2]]}",
                NULL),
        DYNSHAPE_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_dim), cmocka_unit_test(several_dims),
                                       cmocka_unit_test(values_constraints_and_outputs)};
    watch_cjson();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    print_message("%zu allocations were failed in turn.\n", failed_allocation_count());
    return failures;
}
