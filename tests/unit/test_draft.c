/* Completing a draft from example inputs. */
#include "support/specs.h"
#include "support/unit.h"

#define N_DRAFT "'n': {'min': 2, 'max': 9}"
#define N_DIM DIM("n", 2, 9, "")

struct row {
    const char *draft;
    const char *inputs;
    const char *wanted;
};

static struct outcome complete(const struct row *row, unsigned flags) {
    char *json = with_double_quotes(row->draft);
    dynshape_inputs *example = inputs_or_fail(row->inputs);
    struct outcome outcome = {.findings = findings_or_fail()};
    outcome.status = dynshape_complete_draft(json, strlen(json), "draft.json", example, flags,
                                             outcome.findings, &outcome.spec);
    dynshape_inputs_free(example);
    free(json);
    assert_all_or_nothing(&outcome, row->draft);
    return outcome;
}

/* `wanted` is a spec. */
static void assert_completions(const struct row *rows, size_t count, unsigned flags) {
    for (size_t i = 0; i < count; i++) {
        struct outcome outcome = complete(&rows[i], flags);
        REQUIRE(outcome.spec, "%s\ndraws %s", rows[i].draft, joined_rule_names(outcome.findings));
        assert_spec_is(outcome.spec, rows[i].wanted);
        outcome_free(&outcome);
    }
}

/* `wanted` is a list of rules. */
static void assert_findings(const struct row *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct outcome outcome = complete(&rows[i], 0);
        assert_rules(outcome.findings, rows[i].wanted, rows[i].draft);
        outcome_free(&outcome);
    }
}

static void takes_what_the_draft_leaves_open_from_the_example(void **state) {
    (void)state;
    static const struct row rows[] = {
        {SPEC("[{'1': 'n'}]", N_DRAFT), "[[3, 4, 5]]", SPEC("[[3, 'n', 5]]", N_DIM)},
        {SPEC("[{'-1': 'n', '-3': null}]", N_DRAFT), "[[3, 4, 5]]", SPEC("[[3, 4, 'n']]", N_DIM)},
        {SPEC("[['n', null]]", N_DRAFT), "[[3, 4]]", SPEC("[['n', 4]]", N_DIM)},
        {SPEC("[{}, [null], null, {}]", ""), "[[2, 3], [4], [5, 6], []]",
         SPEC("[[2, 3], [4], [5, 6], []]", "")},
        {SPEC("null", ""), "{'x': [2], 'y': [[3], 'sum']}",
         SPEC("{'x': [2], 'y': [[3], null]}", "")},
        {SPEC("{'y': ['n']}", N_DRAFT), "{'x': [7], 'y': [3]}",
         SPEC("{'x': [7], 'y': ['n']}", N_DIM)},
        {SPEC("[null, null, null]", ""), "['sum', 4, true]", SPEC("[null, null, null]", "")},
        {SPEC("[{'kv': [{'0': 'n'}, null]}]", N_DRAFT), "[{'kv': [[3, 8], [4, 8]]}]",
         SPEC("[{'kv': [['n', 8], [4, 8]]}]", N_DIM)}};
    assert_completions(rows, COUNT_OF(rows), 0);
}

static void fills_in_dims_and_drops_unused_ones(void **state) {
    (void)state;
    static const struct row rows[] = {
        {SPEC("[['n']]", "'n': {}"), "[[3]]", SPEC("[['n']]", DIM("n", 0, null, ""))},
        {SPEC("[['n']]", N_DRAFT ", 'spare': {}"), "[[3]]", SPEC("[['n']]", N_DIM)},
        {SPEC("[['n']]", DIM("n", 2, 9, "'2*n'")), "[[3]]", SPEC("[['n']]", N_DIM)},
        {SPEC("[['1+n*2']]", N_DRAFT), "[[7]]", SPEC("[['2*n + 1']]", DIM("n", 2, 9, "'2*n + 1'"))},
        {SPEC("[['n+m', 'n', 'm']]", N_DRAFT ", 'm': {'max': 5}"), "[[7, 3, 4]]",
         SPEC_WITH_SUMS("[['m + n', 'n', 'm']]", N_DIM "," DIM("m", 0, 5, ""), "'m + n'")}};
    assert_completions(rows, COUNT_OF(rows), 0);
}

static void keeps_hints_in_either_spelling(void **state) {
    (void)state;
    static const struct row rows[] = {
        {SPEC("[['Dim.AUTO', 'Dim.STATIC', '_DimHint.DYNAMIC']]", ""), "[[2, 3, 4]]",
         SPEC("[['_DimHint.AUTO', '_DimHint.STATIC', '_DimHint.DYNAMIC']]", "")},
        {SPEC("[{'0': 'Dim.DYNAMIC(min=4, max=77)'}]", ""), "[[5, 3]]",
         SPEC("[['_DimHint.DYNAMIC(min=4, max=77)', 3]]", "")},
        {SPEC("{'steps': 'Dim.DYNAMIC'}", ""), "{'steps': 20}",
         SPEC("{'steps': '_DimHint.DYNAMIC'}", "")}};
    assert_completions(rows, COUNT_OF(rows), 0);
}

static void matches_by_name_and_writes_in_the_order_of_the_inputs(void **state) {
    (void)state;
    static const struct row rows[] = {
        {SPEC("{'a': ['n'], 'b': null}", N_DRAFT), "{'b': [20], 'a': [3]}",
         SPEC("{'b': [20], 'a': ['n']}", N_DIM)},
        {SPEC("[{'k': ['n'], 'v': null}]", N_DRAFT), "[{'v': [20], 'k': [3]}]",
         SPEC("[{'v': [20], 'k': ['n']}]", N_DIM)}};
    assert_completions(rows, COUNT_OF(rows), 0);
}

static void torch_exact_has_the_layout_of_pytorch(void **state) {
    (void)state;
    static const struct row rows[] = {
        {SPEC("{'a': {'0': 'n'}, 'b': null, 'mode': null}", N_DRAFT),
         "{'b': [2, 3], 'a': [3, 8], 'mode': 'sum'}",
         SPEC("[['_DimHint.STATIC', '_DimHint.STATIC'], ['n', 8], null]", N_DIM)},
        {SPEC("{'batch': {'x': ['n']}}", N_DRAFT), "{'batch': {'x': [3]}}",
         SPEC("[{'x': ['n']}]", N_DIM)},
        {SPEC("[{}, [null], null]", ""), "[[2], [3], []]", SPEC("[[2], [3], []]", "")}};
    assert_completions(rows, COUNT_OF(rows), DYNSHAPE_TORCH_EXACT);
}

static void refuses_an_unsound_draft(void **state) {
    (void)state;
    static const struct row rows[] = {
        {SPEC("[{'0': 'n'}]", ""), "[[3]]", "unknown-dim"},
        {SPEC("[{'0': 'n'}]", "'n': {'min': 9, 'max': 2}"), "[[3]]", "bad-range"},
        {SPEC("[{'0': 'n//2'}]", N_DRAFT), "[[3]]", "non-linear-expression"},
        {SPEC("[{'0': 'Dim.MAYBE'}]", ""), "[[3]]", "bad-axis"},
        {SPEC("[{0: 'n'}]", N_DRAFT), "[[3]]", "json-syntax"}};
    assert_findings(rows, COUNT_OF(rows));
}

static void refuses_an_example_that_does_not_fit(void **state) {
    (void)state;
    static const struct row rows[] = {
        {SPEC("[{'0': 'n'}]", N_DRAFT), "[[10]]", "out-of-range"},
        {SPEC("[{'0': '2*n'}]", N_DRAFT), "[[7]]", "not-a-multiple"},
        {SPEC("[['n', 'n']]", N_DRAFT), "[[3, 4]]", "size-mismatch"},
        {SPEC("[{'0': 5}]", ""), "[[4]]", "size-mismatch"},
        {SPEC("[['n', null]]", N_DRAFT), "[[3]]", "rank-mismatch"},
        {SPEC("[{'2': 'n'}]", N_DRAFT), "[[3, 3]]", "rank-mismatch"},
        {SPEC("[{'-3': 'n'}]", N_DRAFT), "[[3, 3]]", "rank-mismatch"},
        {SPEC("[['n']]", N_DRAFT), "['sum']", "structure-mismatch"},
        {SPEC("[['n'], null]", N_DRAFT), "[[3]]", "structure-mismatch"},
        {SPEC("{'x': null, 'y': ['n']}", N_DRAFT), "{'x': [3]}", "structure-mismatch"}};
    assert_findings(rows, COUNT_OF(rows));
}

static void warns_of_an_example_that_pytorch_would_specialize(void **state) {
    (void)state;
    static const struct row rows[] = {
        {SPEC("[['n']]", "'n': {'max': 9}"), "[[1]]", "specialized-example"},
        {SPEC("[['16*n']]", "'n': {'max': 9}"), "[[16]]", "specialized-example"},
        {SPEC("[['n', null]]", "'n': {'max': 9}"), "[[2, 1]]", ""}};
    assert_findings(rows, COUNT_OF(rows));
}

static void needs_an_example(void **state) {
    (void)state;
    dynshape_spec *spec = NULL;
    assert_int_equal(dynshape_complete_draft("{}", 2, NULL, NULL, 0, NULL, &spec), DYNSHAPE_MISUSE);
    assert_null(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_what_the_draft_leaves_open_from_the_example),
        cmocka_unit_test(fills_in_dims_and_drops_unused_ones),
        cmocka_unit_test(keeps_hints_in_either_spelling),
        cmocka_unit_test(matches_by_name_and_writes_in_the_order_of_the_inputs),
        cmocka_unit_test(torch_exact_has_the_layout_of_pytorch),
        cmocka_unit_test(refuses_an_unsound_draft),
        cmocka_unit_test(refuses_an_example_that_does_not_fit),
        cmocka_unit_test(warns_of_an_example_that_pytorch_would_specialize),
        cmocka_unit_test(needs_an_example),
    };
    return cmocka_run_group_tests_name("draft", tests, NULL, NULL);
}
