/* Each kind of change that infer makes, and what follows it in a spec. */
#include "support/onnx_text.h"
#include "support/specs.h"
#include "support/unit.h"

#include <stdlib.h>

struct example {
    const char *graph;
    const char *spec;
    const char *inferred; /* NULL if there is none */
    const char *rules;
    const char *inputs;
};

static void check(struct example example) {
    struct buffer names = {0};
    const char *cursor = example.graph;
    dynshape_model *model = model_of_graph(onnx_graph_from_text(&cursor, &names), 19, NULL);
    dynshape_spec *spec = spec_or_fail(example.spec);
    dynshape_inputs *inputs = example.inputs ? inputs_or_fail(example.inputs) : NULL;
    const dynshape_infer_options options = {sizeof options, NULL, inputs};
    struct outcome outcome = {.findings = findings_or_fail()};
    outcome.status =
        dynshape_infer(model, spec, &options, outcome.findings, &outcome.spec, NULL, NULL);
    assert_outcome(&outcome, example.rules, example.graph);
    assert_int_equal(outcome.spec != NULL, example.inferred != NULL);
    if (example.inferred) {
        assert_spec_is(outcome.spec, example.inferred);
    }
    outcome_free(&outcome);
    dynshape_inputs_free(inputs);
    dynshape_spec_free(spec);
    dynshape_model_free(model);
    free(names.bytes);
}

#define CHECK(graph, spec, inferred, rules)                                                        \
    check((struct example){graph, spec, inferred, rules, NULL})
#define CHECK_KEEPING(inputs, graph, spec, inferred, rules)                                        \
    check((struct example){graph, spec, inferred, rules, inputs})
#define WITH(tree, dims, rest) "{'dynamic_shapes': " tree ", 'dims': {" dims "}, " rest "}"
#define LOSSY "lossy-conversion"
#define ANY(name) DIM(name, 1, null, "")
#define ANY_N SPEC("[['n']]", ANY("n"))
#define ANY_TWO SPEC("[['n'], ['m']]", ANY("m") ", " ANY("n"))
#define FOURTHS "x = [n]; Reshape(x, {-1, 4})"
#define ROUNDED_UP "x = [n]; Reshape(ConstantOfShape(Div(Add(Shape(x), {2}), {3})), {-1, 4})"
#define JOINED "x = [n]; y = [m]; z = [k]; Reshape(Concat(x, y, axis=0), Shape(z))"
#define MASKED "x = [n]; y = [m]; z = [k]; Gather(z, Range(0, Add(Size(x), Size(y)), 1))"
#define THREE "[['n'], ['m'], ['k']]"
#define ANY_THREE SPEC(THREE, ANY("k") ", " ANY("m") ", " ANY("n"))

static void ranges_and_steps(void **state) {
    (void)state;
    CHECK(FOURTHS, ANY_N, SPEC("[['4*n']]", DIM("n", 1, null, "'4*n'")), "");
    CHECK(FOURTHS, SPEC("[['2*n + 2']]", DIM("n", 0, 4000000000000, "'2*n + 2'")),
          SPEC("[['4*n + 4']]", DIM("n", 0, 1999999999999, "'4*n + 4'")), "");
    CHECK(FOURTHS, SPEC("[['n']]", DIM("n", 5, 11, "")), SPEC("[[8]]", ""), "");
    CHECK("x = [n]; Gather(@[1000000], Range(0, Size(x), 1))", ANY_N,
          SPEC("[['n']]", DIM("n", 1, 1000000, "")), "");
    CHECK("x = [n]; Gather(@[1048570], Range(0, Size(x), 1))", ANY_N,
          SPEC("[['n']]", DIM("n", 1, 1048570, "")), "");
    CHECK(FOURTHS, SPEC("[['n']]", DIM("n", 5, 7, "")), NULL, "layer-fails cannot-infer");
}

static void the_natural_part(void **state) {
    (void)state;
    CHECK(ROUNDED_UP, ANY_N, SPEC("[['12*n']]", DIM("n", 1, null, "'12*n'")), LOSSY);
    CHECK("x = [n]; Add(x, @[7])", ANY_N, SPEC("[[7]]", ""), LOSSY);
    CHECK("x = [n]; y = [m]; Add(x, y)", ANY_TWO, SPEC("[['n'], ['n']]", ANY("n")), LOSSY);
    CHECK(MASKED, ANY_THREE,
          SPEC_WITH_SUMS("[['n'], ['m'], ['m + n']]", ANY("m") ", " ANY("n"), "'m + n'"), LOSSY);
    CHECK("x = [n, m]; Reshape(x, {-1, 6})", SPEC("[['n', 'm']]", ANY("m") ", " ANY("n")),
          SPEC("[['n', '6*m']]", DIM("m", 1, null, "'6*m'") ", " ANY("n")), LOSSY);
    CHECK("x = [n, m]; Reshape(x, {36})", SPEC("[['n', 'm']]", ANY("m") ", " ANY("n")),
          SPEC("[[6, 6]]", ""), LOSSY);
}

static void ties_and_sums(void **state) {
    (void)state;
    CHECK("x = [h, w]; y = [a, b]; Reshape(x, Shape(y))",
          SPEC("[['h', 'w'], ['a', 'b']]", ANY("a") ", " ANY("b") ", " ANY("h") ", " ANY("w")),
          SPEC("[['h', 'w'], ['h', 'w']]", ANY("h") ", " ANY("w")), LOSSY);
    CHECK("x = [n]; y = [m]; Reshape(Concat(x, x, axis=0), Shape(y))", ANY_TWO,
          SPEC("[['n'], ['2*n']]", DIM("n", 1, null, "'2*n'")), "");
    CHECK("x = [n]; y = [m]; Reshape(Concat(y, @[1], axis=0), Shape(x))",
          SPEC("[['n'], ['m']]", ANY("m") ", " DIM("n", 5, 9, "")),
          SPEC("[['m + 1'], ['m']]", DIM("m", 4, 8, "'m + 1'")), "");
    CHECK("x = [n]; y = [m]; Reshape(Concat(x, x, axis=0), Mul(Shape(y), {3}))", ANY_TWO,
          SPEC("[['3*n'], ['2*n']]", DIM("n", 1, null, "'2*n', '3*n'")), "");
    CHECK(JOINED, SPEC(THREE, DIM("k", 2, 64, "") ", " DIM("m", 1, 60, "") ", " DIM("n", 1, 8, "")),
          WITH("[['n'], ['m'], ['m + n']]", DIM("m", 1, 60, "") ", " DIM("n", 1, 8, ""),
               "'sums': ['m + n'], 'constraints': ['m + n <= 64']"),
          "");
    CHECK(JOINED, SPEC(THREE, DIM("k", 8, 99, "") ", " DIM("m", 1, 60, "") ", " DIM("n", 1, 2, "")),
          SPEC_WITH_SUMS("[['n'], ['m'], ['m + n']]", DIM("m", 7, 60, "") ", " DIM("n", 1, 2, ""),
                         "'m + n'"),
          LOSSY);
}

static void the_strictest_layer_is_named(void **state) {
    (void)state;
    struct buffer names = {0};
    const char *cursor =
        "x = [1, 1, n]; first = Conv(x, @[1, 1, 3]); last = Conv(first, @[1, 1, 5]); last";
    dynshape_model *model = model_of_graph(onnx_graph_from_text(&cursor, &names), 19, NULL);
    dynshape_spec *spec = spec_or_fail(SPEC("[[1, 1, 'n']]", ANY("n")));
    dynshape_spec *inferred = NULL;
    char *changes = NULL;
    assert_int_equal(dynshape_infer(model, spec, NULL, NULL, &inferred, NULL, &changes),
                     DYNSHAPE_OK);
    assert_string_equal(changes, "n: was 1.., now 7.., because of Conv \"last\"\n");
    dynshape_free(changes);
    dynshape_spec_free(inferred);
    dynshape_spec_free(spec);
    dynshape_model_free(model);
    free(names.bytes);
}

static void constraints(void **state) {
    (void)state;
    CHECK("x = [n]; y = [m]; Gather(@[1024], Range(Size(x), Add(Size(x), Size(y)), 1))", ANY_TWO,
          WITH("[['n'], ['m']]", DIM("m", 1, 1023, "") ", " DIM("n", 1, 1023, ""),
               "'constraints': ['m + n <= 1024']"),
          "");
    CHECK("x = [n, m]; Gather(@[4096], Range(0, Size(x), 1))",
          SPEC("[['n', 'm']]", DIM("m", 1, 512, "") ", " DIM("n", 1, 64, "")),
          WITH("[['n', 'm']]", DIM("m", 1, 512, "") ", " DIM("n", 1, 64, ""),
               "'constraints': ['m*n <= 4096']"),
          "");
}

static void the_rest_of_a_spec_follows(void **state) {
    (void)state;
    CHECK("x = [n]; y = [m]; Reshape(x, {-1, 4}), y",
          WITH("[['n'], ['m']]",
               DIM("m", 1, 64, "") ", 'n': {'min': 1, 'max': 64, 'derived': [], 'opt': 32}",
               "'constraints': ['m*n <= 256'], 'outputs': [['n // 4', 4], ['m']]"),
          WITH("[['4*n'], ['m']]",
               DIM("m", 1, 64, "") ", 'n': {'min': 1, 'max': 16, 'derived': ['4*n'], 'opt': 8}",
               "'constraints': ['4*m*n <= 256'], 'outputs': [['n', 4], ['m']]"),
          "");
    CHECK(ROUNDED_UP,
          SPEC("[['n']]",
               "'n': {'min': 9, 'max': 30, 'derived': [], 'values': [9, 11, 12, 13, 22, 30]}"),
          SPEC("[['n']]", "'n': {'min': 11, 'max': 22, 'derived': [], 'values': [11, 12, 22]}"),
          "");
    CHECK("x = [n]; y = [m]; Reshape(Concat(x, x, axis=0), Shape(y))",
          SPEC("[['n'], ['m']]", ANY("n") ", 'm': {'min': 4, 'max': 30, 'derived': [], 'values': "
                                          "[4, 7, 8, 30], 'opt': 8}"),
          SPEC("[['n'], ['2*n']]",
               "'n': {'min': 2, 'max': 15, 'derived': ['2*n'], 'values': [2, 4, 15], 'opt': 4}"),
          "");
    CHECK("x = [n, m]; y = [k]; Reshape(y, {-1, 4}), x",
          WITH("[['_DimHint.AUTO', '_DimHint.DYNAMIC(max=9)'], ['n']]", ANY("n"), "'$schema': 's'"),
          WITH("[['_DimHint.AUTO', '_DimHint.DYNAMIC(max=9)'], ['4*n']]",
               DIM("n", 1, null, "'4*n'"), "'$schema': 's'"),
          "");
}

static void an_example_is_kept(void **state) {
    (void)state;
    CHECK_KEEPING("[[22]]", ROUNDED_UP, ANY_N,
                  SPEC("[['12*n + 10']]", DIM("n", 0, null, "'12*n + 10'")), LOSSY);
    CHECK_KEEPING("[[1]]", "x = [n]; Add(x, @[7])", ANY_N, SPEC("[[1]]", ""), LOSSY);
    CHECK_KEEPING(
        "[[2], [3], [9]]", MASKED, ANY_THREE,
        SPEC_WITH_SUMS("[['n'], ['m'], ['m + n + 4']]", ANY("m") ", " ANY("n"), "'m + n + 4'"),
        LOSSY);
    CHECK_KEEPING("[[6]]", FOURTHS, ANY_N, NULL, "layer-fails cannot-infer");
    CHECK_KEEPING("[[0]]", FOURTHS, ANY_N, NULL, "out-of-range");
}

static void what_is_known_is_applied_under_a_doubt(void **state) {
    (void)state;
    CHECK("x = [n]; acme::Unknown(Reshape(x, {-1, 4}))", ANY_N,
          SPEC("[['4*n']]", DIM("n", 1, null, "'4*n'")), "undecided-layer");
}

static void a_failure_beside_a_hint_or_a_value(void **state) {
    (void)state;
    CHECK("x = [n]; y = [m]; Reshape(x, Shape(y))",
          SPEC("[['n'], ['_DimHint.DYNAMIC(min=1, max=3)']]", ANY("n")),
          SPEC("[['n'], ['_DimHint.DYNAMIC(min=1, max=3)']]", DIM("n", 1, 3, "")),
          "undecided-layer");
    CHECK("x = [n]; c = bool[]; If(c, then_branch=graph { Reshape(x, {-1, 4}) }, "
          "else_branch=graph { Reshape(x, {4, -1}) })",
          SPEC("[['n'], []]", ANY("n")), SPEC("[['4*n'], []]", DIM("n", 1, null, "'4*n'")), "");
    CHECK("x = [n]; c = bool[]; If(c, then_branch=graph { Gather(x, 4) }, "
          "else_branch=graph { Gather(x, 9) })",
          SPEC("[['n'], []]", ANY("n")), SPEC("[['n'], []]", DIM("n", 5, null, "")),
          "undecided-layer");
}

/* A decoder's cache, where each tensor was exported with a name of its own. */
static void more_dims_than_an_expression_has_terms(void **state) {
    (void)state;
    enum { COUNT = 80 };
    struct buffer graph = {0};
    struct buffer names = {0};
    struct outcome outcome = {.findings = findings_or_fail()};
    dynshape_spec *spec = NULL;
    for (int i = 0; i < COUNT; i++) {
        buffer_format(&graph, "x%d = [n%d]; r%d = Reshape(x%d, Shape(x%d)); ", i, i, i, i,
                      i ? i - 1 : 0);
    }
    buffer_format(&graph, "r%d", COUNT - 1);
    const char *cursor = graph.bytes;
    dynshape_model *model = model_of_graph(onnx_graph_from_text(&cursor, &names), 19, NULL);
    assert_int_equal(dynshape_model_spec(model, NULL, &spec), DYNSHAPE_OK);
    assert_int_equal(dynshape_dim_count(spec), COUNT);
    outcome.status = dynshape_infer(model, spec, NULL, outcome.findings, &outcome.spec, NULL, NULL);
    assert_outcome(&outcome, "", "a chain of ties");
    assert_int_equal(dynshape_dim_count(outcome.spec), 1);
    assert_string_equal(dynshape_dim_name(outcome.spec, 0), "n0");
    outcome_free(&outcome);
    dynshape_spec_free(spec);
    dynshape_model_free(model);
    free(graph.bytes);
    free(names.bytes);
}

static void misuse(void **state) {
    (void)state;
    dynshape_model *model = NULL;
    dynshape_spec *spec = spec_or_fail(ANY_N);
    dynshape_spec *inferred = spec;
    const dynshape_infer_options too_short = {1, NULL, NULL};
    assert_int_equal(dynshape_model_open("examples/custom.onnx", NULL, NULL, &model), DYNSHAPE_OK);
    assert_int_equal(dynshape_infer(NULL, spec, NULL, NULL, &inferred, NULL, NULL),
                     DYNSHAPE_MISUSE);
    assert_null(inferred);
    assert_int_equal(dynshape_infer(model, NULL, NULL, NULL, &inferred, NULL, NULL),
                     DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_infer(model, spec, NULL, NULL, NULL, NULL, NULL), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_infer(model, spec, &too_short, NULL, &inferred, NULL, NULL),
                     DYNSHAPE_MISUSE);
    dynshape_spec_free(spec);
    dynshape_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ranges_and_steps),
                                       cmocka_unit_test(the_natural_part),
                                       cmocka_unit_test(ties_and_sums),
                                       cmocka_unit_test(the_strictest_layer_is_named),
                                       cmocka_unit_test(constraints),
                                       cmocka_unit_test(the_rest_of_a_spec_follows),
                                       cmocka_unit_test(an_example_is_kept),
                                       cmocka_unit_test(what_is_known_is_applied_under_a_doubt),
                                       cmocka_unit_test(a_failure_beside_a_hint_or_a_value),
                                       cmocka_unit_test(more_dims_than_an_expression_has_terms),
                                       cmocka_unit_test(misuse)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
