/* An array of hints and nulls, given a list in place of a shape. */
#include "support/specs.h"
#include "support/unit.h"

#define LIST_SPEC SPEC("{'x': ['_DimHint.DYNAMIC(min=2, max=3)', null, '_DimHint.AUTO']}", "")

static dynshape_findings *findings_of(const char *quoted, dynshape_status expected) {
    dynshape_spec *spec = spec_or_fail(LIST_SPEC);
    dynshape_inputs *inputs = inputs_or_fail(quoted);
    dynshape_findings *findings = findings_or_fail();
    assert_int_equal(dynshape_check(spec, inputs, 0, findings, NULL), expected);
    dynshape_inputs_free(inputs);
    dynshape_spec_free(spec);
    return findings;
}

static void an_integer_outside_the_bounds_is_refused(void **state) {
    (void)state;
    static const char *const cases[] = {"{'x': [9, null, 1]}", "{'x': [1, 'text', 1]}",
                                        "{'x': [4, [], null]}"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        dynshape_findings *findings = findings_of(cases[i], DYNSHAPE_INVALID);
        assert_rules(findings, "out-of-range", cases[i]);
        assert_string_equal(finding_or_fail(findings, 0)->pointer, "/x/0");
        dynshape_findings_free(findings);
    }
}

static void other_items_are_accepted(void **state) {
    (void)state;
    static const char *const cases[] = {"{'x': [2, null, 0]}", "{'x': [3, null, -1]}",
                                        "{'x': [null, 9, null]}"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        dynshape_findings *findings = findings_of(cases[i], DYNSHAPE_OK);
        assert_rules(findings, "", cases[i]);
        dynshape_findings_free(findings);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_integer_outside_the_bounds_is_refused),
                                       cmocka_unit_test(other_items_are_accepted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
