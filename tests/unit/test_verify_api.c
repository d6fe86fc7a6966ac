/* The contract of <dynshape/verify.h>, and the choice of a counterexample. */
#include "support/onnx_text.h"
#include "support/onnx_writer.h"
#include "support/specs.h"
#include "support/unit.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static dynshape_model *open_or_fail(const char *path) {
    dynshape_model *model = NULL;
    assert_int_equal(dynshape_model_open(path, NULL, NULL, &model), DYNSHAPE_OK);
    return model;
}

static dynshape_proof *proof_of_text(const char *graph, const char *json,
                                     dynshape_findings *findings) {
    char path[] = "/tmp/dynshape-verify-XXXXXX";
    struct buffer inputs = {0};
    const struct buffer bytes = onnx_model(19, onnx_graph_from_text(&graph, &inputs));
    const int descriptor = mkstemp(path);
    assert_int_equal(write(descriptor, bytes.bytes, bytes.length), bytes.length);
    assert_int_equal(close(descriptor), 0);
    dynshape_model *model = open_or_fail(path);
    dynshape_spec *spec = spec_or_fail(json);
    dynshape_proof *proof = NULL;
    dynshape_verify(model, spec, NULL, findings, &proof);
    assert_non_null(proof);
    assert_int_equal(unlink(path), 0);
    dynshape_spec_free(spec);
    dynshape_model_free(model);
    free(inputs.bytes);
    free(bytes.bytes);
    return proof;
}

static void misuse_clears_the_result_and_reports_nothing(void **state) {
    dynshape_findings *findings = findings_or_fail();
    dynshape_spec *spec = spec_or_fail(SPEC("[[1, 8]]", ""));
    dynshape_model *model = (void *)state;
    assert_int_equal(dynshape_model_open(NULL, NULL, findings, &model), DYNSHAPE_MISUSE);
    assert_null(model);
    assert_int_equal(dynshape_model_open("examples/positions.onnx", NULL, findings, NULL),
                     DYNSHAPE_MISUSE);

    model = open_or_fail("examples/positions.onnx");
    const char *const no_name[] = {NULL};
    const size_t size = sizeof(dynshape_verify_options);
    const struct {
        dynshape_model *model;
        const dynshape_spec *spec;
        dynshape_verify_options options;
    } calls[] = {{NULL, spec, {.size = size}},
                 {model, NULL, {.size = size}},
                 {model, spec, {.size = 0}},
                 {model, spec, {.size = size, .name_count = 1}},
                 {model, spec, {.size = size, .names = no_name, .name_count = 1}}};
    for (size_t i = 0; i < sizeof calls / sizeof calls[0]; i++) {
        dynshape_proof *proof = (void *)state;
        assert_int_equal(
            dynshape_verify(calls[i].model, calls[i].spec, &calls[i].options, findings, &proof),
            DYNSHAPE_MISUSE);
        assert_null(proof);
    }
    assert_int_equal(dynshape_verify(model, spec, NULL, findings, NULL), DYNSHAPE_MISUSE);
    assert_null(dynshape_proof_output(NULL, 0));
    assert_int_equal(dynshape_findings_count(findings), 0);
    dynshape_proof_free(NULL);
    dynshape_model_free(NULL);
    dynshape_model_free(model);
    dynshape_spec_free(spec);
    dynshape_findings_free(findings);
}

static void a_missing_file_leaves_errno(void **state) {
    dynshape_model *model = (void *)state;
    assert_int_equal(dynshape_model_open("examples/none.onnx", NULL, NULL, &model),
                     DYNSHAPE_IO_ERROR);
    assert_int_equal(errno, ENOENT);
    assert_null(model);
}

static void a_model_serves_many_proofs_which_outlive_it(void **state) {
    (void)state;
    dynshape_model *model = open_or_fail("examples/positions.onnx");
    dynshape_spec *wide = spec_or_fail(SPEC("[[1, 'n']]", DIM("n", 1, 600, "")));
    dynshape_spec *narrow = spec_or_fail(SPEC("[[1, 'n']]", DIM("n", 1, 512, "")));
    dynshape_proof *failed = NULL;
    dynshape_proof *held = NULL;
    assert_int_equal(dynshape_verify(model, wide, NULL, NULL, &failed), DYNSHAPE_INVALID);
    assert_int_equal(dynshape_verify(model, narrow, NULL, NULL, &held), DYNSHAPE_OK);
    dynshape_model_free(model);
    dynshape_spec_free(wide);
    dynshape_spec_free(narrow);
    assert_string_equal(failed->counterexample, "[[1, 513]]");
    assert_string_equal(failed->node_name, "/positions/Gather");
    assert_int_equal(held->verdict, DYNSHAPE_PROOF_HOLDS);
    assert_string_equal(dynshape_proof_output(held, 0)->shape, "[1, \"n\", 2]");
    assert_null(dynshape_proof_output(held, 1));
    dynshape_proof_free(failed);
    dynshape_proof_free(held);
}

static void a_hinted_axis_takes_a_size_that_earlier_layers_accept(void **state) {
    (void)state;
    dynshape_proof *proof =
        proof_of_text("x = [m]; y = [n, 1]; Reshape(x, {5}), Squeeze(y, {0})",
                      SPEC("{'x': ['_DimHint.DYNAMIC'], 'y': ['n', 1]}", DIM("n", 1, 4, "")), NULL);
    assert_string_equal(proof->counterexample, "{\"x\": [5], \"y\": [2, 1]}");
    assert_string_equal(proof->node_op, "Squeeze");
    dynshape_proof_free(proof);
}

static void conditions_past_a_full_list_draw_a_finding(void **state) {
    (void)state;
    struct buffer graph = {0};
    dynshape_findings *findings = findings_or_fail();
    buffer_format(&graph, "x = [4]; x");
    for (int i = 0; i < 103; i++) {
        buffer_format(&graph, ", Unknown%d(x)", i);
    }
    dynshape_proof *proof = proof_of_text(graph.bytes, SPEC("[[4]]", ""), findings);
    assert_int_equal(proof->verdict, DYNSHAPE_PROOF_UNDECIDED);
    assert_non_null(strstr(finding_or_fail(findings, 100)->message, "3 more conditions"));
    dynshape_proof_free(proof);
    dynshape_findings_free(findings);
    free(graph.bytes);
}

/* Reshape copies an axis where it is asked for 0, which makes each size a choice. */
static void an_output_has_no_case_for_a_zero_that_is_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"x = [n, m]; Reshape(x, Gather(Shape(x), {1, 0})), Gather(x, 0, axis=1)", "[\"m\", "},
        {"x = [n, m]; Reshape(x, Gather(Shape(x), {1, 0})), Gather(x, 0)", "[\"n if m == 0"}};
    for (size_t i = 0; i < 2; i++) {
        dynshape_proof *proof = proof_of_text(
            cases[i][0], SPEC("[['n', 'm']]", DIM("n", 0, 4, "") "," DIM("m", 0, 4, "")), NULL);
        const char *shape = dynshape_proof_output(proof, 0)->shape;
        assert_int_equal(proof->verdict, DYNSHAPE_PROOF_FAILS);
        REQUIRE(strstr(shape, cases[i][1]) == shape, "the shape is %s", shape);
        dynshape_proof_free(proof);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(misuse_clears_the_result_and_reports_nothing),
        cmocka_unit_test(a_missing_file_leaves_errno),
        cmocka_unit_test(a_model_serves_many_proofs_which_outlive_it),
        cmocka_unit_test(a_hinted_axis_takes_a_size_that_earlier_layers_accept),
        cmocka_unit_test(an_output_has_no_case_for_a_zero_that_is_refused),
        cmocka_unit_test(conditions_past_a_full_list_draw_a_finding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
