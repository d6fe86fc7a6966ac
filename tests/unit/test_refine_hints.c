/* Suggestions for an axis that has a hint. */
#include "support/specs.h"
#include "support/unit.h"

#include <dynshape/refine.h>

#define HEADING "Suggested fixes:\n  "
#define AND "\n  "
#define WITH_Z(z, dims) SPEC("{'x': ['n'], 'z': " z "}", dims)
#define N DIM("n", 0, 99, "")
#define HINTED WITH_Z("['_DimHint.DYNAMIC']", N)

static void assert_refines(const char *quoted, const char *log, const char *rules,
                           const char *expected, const char *expected_changes) {
    dynshape_spec *spec = spec_or_fail(quoted);
    struct outcome outcome = {.findings = findings_or_fail()};
    char *changes = NULL;
    outcome.status =
        dynshape_refine(spec, log, strlen(log), "log", outcome.findings, &outcome.spec, &changes);
    assert_outcome(&outcome, rules, log);
    if (expected) {
        assert_spec_is(outcome.spec, expected);
    }
    if (expected_changes) {
        assert_string_equal(changes, expected_changes);
    }
    dynshape_free(changes);
    outcome_free(&outcome);
    dynshape_spec_free(spec);
}

static void the_axis_becomes_the_dim(void **state) {
    (void)state;
    assert_refines(HINTED, HEADING "L['z'].size()[0] = n", "", WITH_Z("['n']", N),
                   "z axis 0: was _DimHint.DYNAMIC, now n\n");
    assert_refines(WITH_Z("{'a b': [{'key': [3, '_DimHint.AUTO']}]}", N),
                   HEADING "L['z']['a b'][0].key.size()[1] = n", "",
                   WITH_Z("{'a b': [{'key': [3, 'n']}]}", N), NULL);
}

static void the_other_suggestions_reach_it(void **state) {
    (void)state;
    assert_refines(HINTED, HEADING "L['z'].size()[0] = 2*n" AND "n = 8", "",
                   SPEC("{'x': [8], 'z': [16]}", ""),
                   "n: was 0..99, now fixed at 8\nz axis 0: was _DimHint.DYNAMIC, now 16\n");
    assert_refines(HINTED, HEADING "L['z'].size()[0] = 2*_k" AND "_k = Dim('_k', min=1, max=5)", "",
                   WITH_Z("['2*_k']", DIM("_k", 1, 5, "'2*_k'") "," N), NULL);
}

static void the_bounds_of_the_hint_are_kept(void **state) {
    (void)state;
    static const char bounded[] = WITH_Z("['_DimHint.DYNAMIC(min=4, max=22)']", N);
    assert_refines(bounded, HEADING "L['z'].size()[0] = 2*n + 1", "",
                   WITH_Z("['2*n + 1']", DIM("n", 2, 10, "'2*n + 1'")), NULL);
    assert_refines(HINTED, HEADING "L['z'].size()[0] = n - 3", "",
                   WITH_Z("['n - 3']", DIM("n", 3, 99, "'n - 3'")), NULL);
    assert_refines(bounded, HEADING "L['z'].size()[0] = n" AND "n = 23", "bad-fix", NULL, NULL);
}

static void what_cannot_be_placed_is_left_out(void **state) {
    (void)state;
    static const char *const logs[] = {
        HEADING "L['y'].size()[0] = n",    HEADING "L['z'].size()[1] = n",
        HEADING "L['z'][0].size()[0] = n", HEADING "L['x'].size()[0] = n",
        HEADING "L['z'].size()[0] = m",    HEADING "L['z'].size()[0] = 9 - n",
        HEADING "L['z'].size()[0] = n//2", HEADING "L['z'].stride()[0] = n"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        assert_refines(HINTED, logs[i], "skipped-fix", HINTED, "");
    }
    assert_refines(HINTED, HEADING "L['z'].size()[0] = n" AND "L['z'].size()[0] = n + 1",
                   "skipped-fix", WITH_Z("['n']", N), NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_axis_becomes_the_dim),
                                       cmocka_unit_test(the_other_suggestions_reach_it),
                                       cmocka_unit_test(the_bounds_of_the_hint_are_kept),
                                       cmocka_unit_test(what_cannot_be_placed_is_left_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
