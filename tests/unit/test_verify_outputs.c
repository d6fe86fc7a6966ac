/* `verify` holds an exported program to the spec's "outputs", however they nest. */
#include "support/specs.h"
#include "support/tiny_programs.h"
#include "support/unit.h"

struct example {
    const char *outputs;
    const char *words; /* in the one output-mismatch; NULL if the spec holds */
};

/* The program takes x and y, which the spec gives the shapes [6, n] and [m]. */
static void verify_all(struct tiny_program program, const struct example *examples, size_t count) {
    program.names = "'x', 'y'";
    program.positional = LEAF "," LEAF;
    program.inputs = USER_INPUT(TENSOR("x")) "," USER_INPUT(TENSOR("y"));
    program.tensors = SHAPED("y", SREPR(SYMBOL("s2")));
    program.guards = "";
    dynshape_model *model = open_tiny_program(program);
    for (const struct example *example = examples; example < examples + count; example++) {
        struct buffer text = {0};
        buffer_format(&text, "{'dynamic_shapes': [[6, 'n'], ['m']], 'dims': {%s}, 'outputs': %s}",
                      DIM("m", 2, 5, "") "," DIM("n", 3, 9, ""), example->outputs);
        dynshape_spec *spec = spec_or_fail(text.bytes);
        dynshape_findings *findings = findings_or_fail();
        dynshape_proof *proof = NULL;
        const dynshape_status status = dynshape_verify(model, spec, NULL, findings, &proof);
        assert_rules(findings, example->words ? "output-mismatch" : "", example->outputs);
        assert_int_equal(status, example->words ? DYNSHAPE_INVALID : DYNSHAPE_OK);
        REQUIRE(!example->words || strstr(finding_or_fail(findings, 0)->message, example->words),
                "%s: %s", example->outputs, finding_or_fail(findings, 0)->message);
        dynshape_proof_free(proof);
        dynshape_findings_free(findings);
        dynshape_spec_free(spec);
        free(text.bytes);
    }
    dynshape_model_free(model);
}

#define X USER_OUTPUT(TENSOR("x"))
#define Y USER_OUTPUT(TENSOR("y"))

static void a_lone_tensor_is_called_output(void **state) {
    (void)state;
    static const struct example examples[] = {
        {"{'output': [6, 'n']}", NULL},
        {"[[null, '2*n // 2']]", NULL},
        {"{'output': [6, 'n // 2*2']}",
         "axis 1 of the output \"output\" is 3, where the spec has 2"},
        {"{'output': [6]}", "has rank 2"},
        {"{'x': null}", "no output \"x\""}};
    verify_all((struct tiny_program){.outputs = X}, examples, COUNT_OF(examples));
}

static void a_tuple_goes_by_position_or_by_flat_name(void **state) {
    (void)state;
    static const struct example examples[] = {
        {"[[6, 'n'], ['m']]", NULL},
        {"{'output_1': ['m']}", NULL},
        {"{'output': [[6, 'n'], ['m']]}", NULL},
        {"[[6, 'n'], ['n']]", "axis 0 of the output \"output_1\""},
        {"[[6, 'n']]", "returns 2 outputs"}};
    verify_all((struct tiny_program){.outputs = X "," Y, .returned = TUPLE(LEAF "," LEAF)},
               examples, COUNT_OF(examples));
}

static void nested_names_pair_with_flat_ones(void **state) {
    (void)state;
    static const struct example examples[] = {
        {"{'logits': [6, 'n'], 'present': [[['m'], [6, 'n']]]}", NULL},
        {"{'present': [[null, [6, 'n']]]}", NULL},
        {"{'present_0_0': ['m']}", NULL},
        {"{'present_0': [['m'], null]}", NULL},
        {"{'present': [[['m'], [6, 'm']]]}", "axis 1 of the output \"present_0_1\""},
        {"{'present': [[['m'], [6, 'n'], [1]]]}", "no output \"present_0_2\""}};
    verify_all((struct tiny_program){.outputs = X "," Y "," X,
                                     .returned = DICT(KEY("logits") ", " KEY("present"),
                                                      LEAF "," TUPLE(TUPLE(LEAF "," LEAF)))},
               examples, COUNT_OF(examples));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_lone_tensor_is_called_output),
                                       cmocka_unit_test(a_tuple_goes_by_position_or_by_flat_name),
                                       cmocka_unit_test(nested_names_pair_with_flat_ones)};
    return cmocka_run_group_tests_name("verify outputs", tests, NULL, NULL);
}
