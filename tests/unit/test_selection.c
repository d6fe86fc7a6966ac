/* Ignoring and keeping warnings by the beginning of their names. */
#include "base/findings.h"
#include "base/text.h"
#include "support/specs.h"
#include "support/unit.h"

enum { LOSSY = 1, MINIMUM = 2, OTHER = 4 };

static int ignored_by(const dynshape_findings *list) {
    int ignored = 0;
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        if (rule_set_has(&list->ignored, rule)) {
            ignored |= rule == RULE_LOSSY_CONVERSION           ? LOSSY
                       : rule == RULE_LOSSY_CONVERSION_MINIMUM ? MINIMUM
                                                               : OTHER;
        }
    }
    return ignored;
}

static void a_name_covers_the_longer_ones(void **state) {
    (void)state;
    dynshape_findings list = {0};
    assert_int_equal(dynshape_findings_ignore(&list, "lossy-conversion-minimum"), DYNSHAPE_OK);
    assert_int_equal(ignored_by(&list), MINIMUM);
    assert_int_equal(dynshape_findings_keep(&list, "lossy"), DYNSHAPE_OK);
    assert_int_equal(ignored_by(&list), 0);
    assert_int_equal(dynshape_findings_ignore(&list, "lossy-conversion"), DYNSHAPE_OK);
    assert_int_equal(ignored_by(&list), LOSSY | MINIMUM);
    assert_int_equal(dynshape_findings_keep(&list, "lossy-conversion-minimum"), DYNSHAPE_OK);
    assert_int_equal(ignored_by(&list), LOSSY);
}

static void a_prefix_never_hides_an_error(void **state) {
    (void)state;
    static const char text[] = "{\"dynamic_shapes\": [[\"n\"]], \"dims\": {}}";
    dynshape_findings *findings = findings_or_fail();
    dynshape_spec *spec = NULL;
    assert_int_equal(dynshape_findings_ignore(findings, "un"), DYNSHAPE_OK);
    assert_int_equal(dynshape_spec_load(text, strlen(text), NULL, findings, &spec),
                     DYNSHAPE_INVALID);
    assert_rules(findings, "unknown-dim", text);
    dynshape_findings_free(findings);
}

static void a_prefix_of_no_warning_is_misuse(void **state) {
    (void)state;
    static const char *const prefixes[] = {NULL, "", "json-", "lossy-conversions"};
    dynshape_findings list = {.ignored = rule_set_of(RULE_LOSSY_CONVERSION)};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        assert_int_equal(dynshape_findings_ignore(&list, prefixes[i]), DYNSHAPE_MISUSE);
        assert_int_equal(dynshape_findings_keep(&list, prefixes[i]), DYNSHAPE_MISUSE);
    }
    assert_int_equal(ignored_by(&list), LOSSY);
    assert_int_equal(dynshape_findings_keep(NULL, "lossy"), DYNSHAPE_MISUSE);
}

/* The tool's --select relies on this order. */
static void no_name_begins_an_earlier_one(void **state) {
    (void)state;
    for (size_t later = 0; later < RULE_COUNT; later++) {
        const char *name = dynshape_rule_get(later)->name;
        for (size_t earlier = 0; earlier < later; earlier++) {
            REQUIRE(!starts_with(dynshape_rule_get(earlier)->name, name), "%s comes too late",
                    name);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_name_covers_the_longer_ones),
                                       cmocka_unit_test(a_prefix_never_hides_an_error),
                                       cmocka_unit_test(a_prefix_of_no_warning_is_misuse),
                                       cmocka_unit_test(no_name_begins_an_earlier_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
