#include "support/random_spec.h"
#include "support/specs.h"
#include "support/unit.h"

static void assert_same_meaning(const dynshape_spec *a, const dynshape_spec *b) {
    dynshape_difference *difference = NULL;
    assert_int_equal(dynshape_diff(a, b, &difference), DYNSHAPE_OK);
    assert_null(dynshape_difference_change(difference, 0));
    dynshape_difference_free(difference);
}

/* Blanks out what every `derived` list holds, which leaves each derived axis undeclared. */
static void empty_derived_lists(char *json) {
    while ((json = strstr(json, "\"derived\""))) {
        json = strchr(json, '[') + 1;
        memset(json, ' ', strcspn(json, "]"));
    }
}

static void fixes_keep_the_meaning_and_leave_nothing_to_fix(void **state) {
    (void)state;
    size_t mended = 0;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        char *json = random_spec_json(seed, (struct random_spec_options){.spelling = seed});
        dynshape_spec *original = spec_or_fail(json);
        if (seed % 2) {
            empty_derived_lists(json);
        }
        char *fixed = NULL;
        char *again = NULL;
        size_t count = 0;
        assert_int_equal(dynshape_fix(json, strlen(json), NULL, NULL, &fixed, &count), DYNSHAPE_OK);
        assert_int_equal(fixed != NULL, count > 0);
        if (fixed) {
            dynshape_spec *spec = spec_or_fail(fixed);
            assert_same_meaning(original, spec);
            assert_int_equal(dynshape_fix(fixed, strlen(fixed), NULL, NULL, &again, NULL),
                             DYNSHAPE_OK);
            assert_null(again);
            dynshape_spec_free(spec);
            mended++;
        }
        dynshape_free(fixed);
        dynshape_spec_free(original);
        free(json);
    }
    assert_true(mended > 300);
}

static void a_fault_with_no_one_answer_is_left(void **state) {
    (void)state;
    static const char *const texts[] = {
        "\xEF\xBB\xBF{'dynamic_shapes': [[4.0]],}",
        SPEC("[[4.5, -1, -4.0, 1e19, 1e999, 4.0000000000000000001]]", ""),
        SPEC("[['n']]", "'n': {'min': '-1', 'max': '4x', 'derivd': []}"),
        SPEC("[['typo']]", DIM("n", 1, 2, "'2*n', '2*n'"))};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        char *json = with_double_quotes(texts[i]);
        char *fixed = NULL;
        dynshape_findings *findings = findings_or_fail();
        assert_int_equal(dynshape_fix(json, strlen(json), NULL, findings, &fixed, NULL),
                         DYNSHAPE_INVALID);
        assert_null(fixed);
        for (size_t j = 0; j < dynshape_findings_count(findings); j++) {
            assert_false(finding_or_fail(findings, j)->fixable);
        }
        dynshape_findings_free(findings);
        free(json);
    }
}

static void whole_numbers_are_read_exactly(void **state) {
    (void)state;
    char *json = with_double_quotes(SPEC("[[9007199254740993.0, 1.5E+3, 2500e-2, 0.0]]", ""));
    char *fixed = NULL;
    assert_int_equal(dynshape_fix(json, strlen(json), NULL, NULL, &fixed, NULL), DYNSHAPE_OK);
    assert_non_null(strstr(fixed, "[[9007199254740993, 1500, 25, 0]]"));
    dynshape_free(fixed);
    free(json);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixes_keep_the_meaning_and_leave_nothing_to_fix),
        cmocka_unit_test(a_fault_with_no_one_answer_is_left),
        cmocka_unit_test(whole_numbers_are_read_exactly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
