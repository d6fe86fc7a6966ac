/* The spec's "outputs", through all that reads or writes a spec. */
#include "support/random_spec.h"
#include "support/specs.h"
#include "support/unit.h"

#include <dynshape/dynshape.h>

#define DIM(name, min, max, derived)                                                               \
    "'" name "': {'min': " #min ", 'max': " #max ", 'derived': [" derived "]}"
#define STATING(axes, dims, outputs)                                                               \
    "{'dynamic_shapes': {'x': [" axes "]}, 'dims': {" dims "}, 'outputs': " outputs "}"
#define WITH(outputs) STATING("'b', 'n'", DIM("b", 2, 8, "") "," DIM("n", 2, 64, ""), outputs)
#define AXIS(axis) WITH("{'y': [" axis "]}")

static void names_each_fault_at_its_place(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {WITH("3"), "wrong-type", "/outputs"},
        {WITH("null"), "wrong-type", "/outputs"},
        {WITH("['b', 3]"), "wrong-type", "/outputs/0"},
        {WITH("{'y': {'0': 'b', '1': 'n'}}"), "wrong-type", "/outputs/y/0"},
        {AXIS("1, -1"), "bad-axis", "/outputs/y/1"},
        {AXIS("1.5"), "bad-axis", "/outputs/y/0"},
        {AXIS("'-7 // 8'"), "bad-axis", "/outputs/y/0"},
        {AXIS("'_DimHint.AUTO'"), "bad-axis", "/outputs/y/0"},
        {AXIS("'m // 2'"), "unknown-dim", "/outputs/y/0"},
        {AXIS("'n //'"), "expression-syntax", "/outputs/y/0"},
        {AXIS("'n / 2'"), "non-linear-expression", "/outputs/y/0"},
        {AXIS("'n % 2'"), "non-linear-expression", "/outputs/y/0"},
        {AXIS("'b*n // (n - n)'"), "expression-out-of-range", "/outputs/y/0"},
        {AXIS("'n // 99999999999999999999'"), "expression-out-of-range", "/outputs/y/0"},
        {STATING("3", DIM("n", 2, 64, ""), "[['n']]"), "unknown-dim", "/outputs/0/0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = outcome_of(cases[i][0]);
        const size_t count = dynshape_findings_count(outcome.findings);
        const dynshape_finding *last = finding_or_fail(outcome.findings, count - 1);
        assert_null(outcome.spec);
        assert_int_equal(count, strcmp(cases[i][2], "/outputs") ? 2 : 1);
        assert_string_equal(last->rule->name, cases[i][1]);
        assert_string_equal(last->pointer, cases[i][2]);
        outcome_free(&outcome);
    }
}

static void spells_each_axis_in_one_way(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {AXIS("'1+n*2'"), "2*n + 1"},       {AXIS("'( n-1 )//2 * b'"), "(n - 1) // 2*b"},
        {AXIS("'-(-n//2)'"), "-(-n // 2)"}, {AXIS("'n // (b*n)'"), "n // (b*n)"},
        {AXIS("'b*n - b'"), "b*n - b"},     {AXIS("'64-n'"), "64 - n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        dynshape_spec *spec = spec_or_fail(cases[i][0]);
        const dynshape_axis *axis =
            dynshape_node_axis(dynshape_node_child(dynshape_spec_outputs(spec), 0), 0);
        assert_int_equal(dynshape_axis_kind_of(axis), DYNSHAPE_AXIS_FORMULA);
        assert_string_equal(dynshape_axis_text(axis), cases[i][1]);
        dynshape_spec_free(spec);
    }
}

static void a_builder_states_outputs(void **state) {
    (void)state;
    dynshape_builder *builder = NULL;
    dynshape_spec *spec = NULL;
    assert_int_equal(dynshape_builder_new(&builder), DYNSHAPE_OK);
    dynshape_add_dim(builder, "n", 2, 64);
    dynshape_begin_dict(builder, NULL);
    dynshape_begin_tensor(builder, "x");
    dynshape_add_axis(builder, "n");
    dynshape_end(builder);
    dynshape_end(builder);
    dynshape_start_outputs(builder);
    dynshape_begin_list(builder, NULL);
    dynshape_add_null(builder, NULL);
    dynshape_begin_tensor(builder, NULL);
    dynshape_add_axis(builder, "n//2");
    dynshape_add_null(builder, NULL);
    dynshape_end(builder);
    dynshape_end(builder);
    assert_int_equal(dynshape_builder_finish(builder, NULL, &spec), DYNSHAPE_OK);
    assert_spec_is(spec, STATING("'n'", DIM("n", 2, 64, ""), "[null, ['n // 2', null]]"));
    dynshape_spec_free(spec);
    dynshape_builder_free(builder);
}

static void a_draft_keeps_them(void **state) {
    (void)state;
    char *draft = with_double_quotes(
        "{'dynamic_shapes': {'x': {'0': 'b', '1': 'n'}}, 'dims': {'b': "
        "{'min': 2, 'max': 8}, 'n': {'min': 2, 'max': 64}}, 'outputs': {'y': ['b*n']}}");
    dynshape_inputs *example = inputs_or_fail("{'x': [2, 4]}");
    dynshape_spec *spec = NULL;
    assert_int_equal(dynshape_complete_draft(draft, strlen(draft), NULL, example, 0, NULL, &spec),
                     DYNSHAPE_OK);
    assert_spec_is(spec, AXIS("'b*n'"));
    dynshape_spec_free(spec);
    dynshape_inputs_free(example);
    free(draft);
}

static void refining_substitutes_in_them(void **state) {
    (void)state;
    const char *log = "Suggested fixes:\n  b = 4\n  _n = Dim('_n', min=1, max=32)\n  n = 2*_n\n";
    dynshape_spec *spec = spec_or_fail(AXIS("'b', 'b*n', '64 // n', null"));
    dynshape_spec *refined = NULL;
    assert_int_equal(dynshape_refine(spec, log, strlen(log), NULL, NULL, &refined, NULL),
                     DYNSHAPE_OK);
    assert_spec_is(refined, STATING("4, '2*_n'", DIM("_n", 1, 32, "'2*_n'"),
                                    "{'y': [4, '8*_n', '64 // (2*_n)', null]}"));
    dynshape_spec_free(refined);
    dynshape_spec_free(spec);
}

static dynshape_verdict verdict_of(const dynshape_spec *old, const dynshape_spec *new) {
    dynshape_difference *difference = NULL;
    assert_int_equal(dynshape_diff(old, new, &difference), DYNSHAPE_OK);
    const dynshape_verdict verdict = dynshape_difference_verdict(difference);
    dynshape_difference_free(difference);
    return verdict;
}

static void a_change_beyond_renaming_is_undecided(void **state) {
    (void)state;
    static const struct {
        const char *new;
        dynshape_verdict verdict;
    } cases[] = {
        {STATING("'n', 'b'", DIM("n", 2, 8, "") "," DIM("b", 2, 64, ""), "{'y': ['n*(b // 2)']}"),
         DYNSHAPE_COMPATIBLE},
        {STATING("'b', 'k + 2'", DIM("b", 2, 8, "") "," DIM("k", 0, 62, "'k + 2'"),
                 "{'y': ['(k // 2 + 1)*b']}"),
         DYNSHAPE_COMPATIBLE},
        {STATING("'n', 'b'", DIM("n", 2, 8, "") "," DIM("b", 2, 64, ""), "{'y': ['b*(n // 2)']}"),
         DYNSHAPE_UNDECIDED},
        {AXIS("'b*n // 2'"), DYNSHAPE_UNDECIDED},
        {AXIS("null"), DYNSHAPE_UNDECIDED},
        {WITH("{'z': ['b*(n // 2)']}"), DYNSHAPE_UNDECIDED}};
    dynshape_spec *old = spec_or_fail(AXIS("'b*(n // 2)'"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        dynshape_spec *new = spec_or_fail(cases[i].new);
        assert_int_equal(verdict_of(old, new), cases[i].verdict);
        dynshape_spec_free(new);
    }
    dynshape_spec_free(old);
}

static void assert_same_outputs(const dynshape_spec *a, const dynshape_spec *b) {
    char *left = dump_or_fail(a);
    char *right = dump_or_fail(b);
    assert_non_null(strstr(left, "\n  \"outputs\""));
    assert_non_null(strstr(right, "\n  \"outputs\""));
    assert_string_equal(strstr(left, "\n  \"outputs\""), strstr(right, "\n  \"outputs\""));
    dynshape_free(left);
    dynshape_free(right);
}

static void random_outputs_survive_dumping_fixing_and_refining(void **state) {
    (void)state;
    const char *log = "Suggested fixes:\n  pinned = 3\n";
    for (uint64_t seed = 0; seed < 300; seed++) {
        char *json =
            random_spec_json(seed, (struct random_spec_options){.outputs = true, .spelling = seed});
        dynshape_spec *spec = spec_or_fail(json);
        char *dumped = dump_or_fail(spec);
        char *fixed = NULL;
        assert_spec_is(spec, dumped);
        assert_int_equal(dynshape_fix(json, strlen(json), NULL, NULL, &fixed, NULL), DYNSHAPE_OK);
        dynshape_spec *mended = spec_or_fail(fixed ? fixed : json);
        assert_same_outputs(spec, mended);
        assert_int_equal(verdict_of(spec, mended), DYNSHAPE_COMPATIBLE);

        dynshape_spec *refined = NULL;
        assert_int_equal(dynshape_refine(spec, log, strlen(log), NULL, NULL, &refined, NULL),
                         DYNSHAPE_OK);
        const dynshape_node *outputs = dynshape_spec_outputs(refined);
        const dynshape_node *first = dynshape_node_child(outputs, 0);
        assert_int_equal(dynshape_node_child_count(outputs),
                         dynshape_node_child_count(dynshape_spec_outputs(spec)));
        assert_int_equal(dynshape_axis_constant(dynshape_node_axis(first, 0)), 3 * 3 / 2);
        dynshape_spec_free(refined);
        dynshape_spec_free(mended);
        dynshape_free(fixed);
        dynshape_free(dumped);
        dynshape_spec_free(spec);
        free(json);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_each_fault_at_its_place),
        cmocka_unit_test(spells_each_axis_in_one_way),
        cmocka_unit_test(a_builder_states_outputs),
        cmocka_unit_test(a_draft_keeps_them),
        cmocka_unit_test(refining_substitutes_in_them),
        cmocka_unit_test(a_change_beyond_renaming_is_undecided),
        cmocka_unit_test(random_outputs_survive_dumping_fixing_and_refining),
    };
    return cmocka_run_group_tests_name("outputs", tests, NULL, NULL);
}
