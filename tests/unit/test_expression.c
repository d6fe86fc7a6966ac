/* dynshape_parse_derived, always against the root "d". */
#include "base/buffer.h"
#include "support/prng.h"
#include "support/specs.h"
#include "support/unit.h"

#include <inttypes.h>

#define MAX_TEXT "9223372036854775807"

struct fault {
    const char *text;
    const char *rule;
    size_t column;
};

static void assert_parses(const char *text, int64_t wanted_a, int64_t wanted_b) {
    dynshape_findings *findings = findings_or_fail();
    int64_t a = 0;
    int64_t b = 0;
    const dynshape_status status = dynshape_parse_derived(text, "d", findings, &a, &b);
    assert_rules(findings, "", text);
    assert_int_equal(status, DYNSHAPE_OK);
    REQUIRE(a == wanted_a && b == wanted_b, "%s reads as %" PRId64 "*d + %" PRId64, text, a, b);
    dynshape_findings_free(findings);
}

/* Returns the column of the one finding. */
static size_t assert_refused(const char *text, const char *rule) {
    dynshape_findings *findings = findings_or_fail();
    int64_t a = 0;
    int64_t b = 0;
    const dynshape_status status = dynshape_parse_derived(text, "d", findings, &a, &b);
    assert_rules(findings, rule, text);
    assert_int_equal(status, DYNSHAPE_INVALID);
    const size_t column = finding_or_fail(findings, 0)->column;
    dynshape_findings_free(findings);
    return column;
}

static void assert_faults(const struct fault *faults, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const size_t column = assert_refused(faults[i].text, faults[i].rule);
        REQUIRE(column == faults[i].column, "%s has its fault at column %zu", faults[i].text,
                column);
    }
}

static void reduces_any_spelling_to_a_and_b(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int64_t a, b;
    } cases[] = {{"d", 1, 0},
                 {"d + 0", 1, 0},
                 {"1+d", 1, 1},
                 {"2*d - 1", 2, -1},
                 {"  d * 16 ", 16, 0},
                 {"2*(d + 3)", 2, 6},
                 {"2 + 3*d", 3, 2},
                 {"d - 1 - 2", 1, -3},
                 {"d - (1 - 2)", 1, 1},
                 {"--d", 1, 0},
                 {"+d", 1, 0},
                 {"-2*-d", 2, 0},
                 {"3*d - d", 2, 0},
                 {"(1 + 1)*d*3", 6, 0},
                 {MAX_TEXT "*d", INT64_MAX, 0},
                 {"d + " MAX_TEXT, 1, INT64_MAX},
                 {"d - " MAX_TEXT, 1, -INT64_MAX}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_parses(cases[i].text, cases[i].a, cases[i].b);
    }
}

static void points_at_the_offending_token(void **state) {
    (void)state;
    static const struct fault faults[] = {{"", "expression-syntax", 1},
                                          {"2d", "expression-syntax", 2},
                                          {"d +", "expression-syntax", 4},
                                          {"d + * 2", "expression-syntax", 5},
                                          {"2*(d + 1", "expression-syntax", 3},
                                          {"d + 1)", "expression-syntax", 6},
                                          {"1.5*d", "expression-syntax", 2},
                                          {"d + 01", "expression-syntax", 5},
                                          {"abs(d)", "expression-syntax", 4},
                                          {"δδ $", "expression-syntax", 4},
                                          {"d + e", "foreign-symbol", 5},
                                          {"2*dd", "foreign-symbol", 3},
                                          {"D", "foreign-symbol", 1},
                                          {"d + e - e", "foreign-symbol", 5},
                                          {"d/2", "non-linear-expression", 2},
                                          {"d // 2", "non-linear-expression", 3},
                                          {"d % 2", "non-linear-expression", 3},
                                          {"d**1", "non-linear-expression", 2},
                                          {"d^2", "non-linear-expression", 2},
                                          {"(d + 1)*d", "non-linear-expression", 8},
                                          {"4", "non-increasing-expression", 1},
                                          {"0*d", "non-increasing-expression", 1},
                                          {"d - d", "non-increasing-expression", 1},
                                          {"10 - d", "non-increasing-expression", 4}};
    assert_faults(faults, COUNT_OF(faults));
}

static void refuses_one_past_the_largest_integer(void **state) {
    (void)state;
    static const struct fault faults[] = {{"d + 9223372036854775808", "expression-out-of-range", 5},
                                          {"18446744073709551617*d", "expression-out-of-range", 1},
                                          {"4294967296*2147483648*d", "expression-out-of-range", 1},
                                          {"d + " MAX_TEXT " + 1", "expression-out-of-range", 25},
                                          {"d - " MAX_TEXT " - 2", "expression-out-of-range", 25},
                                          {MAX_TEXT "*d + d", "expression-out-of-range", 23}};
    assert_faults(faults, COUNT_OF(faults));
}

/* Each row drops the last fault of the row above, so the order cannot come from position. */
static void reports_only_the_fault_that_ranks_first(void **state) {
    (void)state;
    static const struct fault faults[] = {
        {"9223372036854775808 - d + 4/2 + e + $", "expression-syntax", 37},
        {"9223372036854775808 - d + 4/2 + e", "foreign-symbol", 33},
        {"9223372036854775808 - d + 4/2", "non-linear-expression", 28},
        {"9223372036854775808 - d", "non-increasing-expression", 21}};
    assert_faults(faults, COUNT_OF(faults));
}

static void nests_as_deeply_as_the_length_limit_allows(void **state) {
    (void)state;
    struct buffer text = {0};
    buffer_repeat(&text, '(', 511);
    buffer_string(&text, "+d");
    buffer_repeat(&text, ')', 511);
    assert_parses(text.bytes, 1, 0);
    buffer_string(&text, " ");
    assert_refused(text.bytes, "limit-exceeded");
    buffer_free(&text);
}

static void refuses_a_bad_root_and_null_arguments(void **state) {
    (void)state;
    int64_t a = 0;
    int64_t b = 0;
    assert_int_equal(dynshape_parse_derived("d", "a b", NULL, &a, &b), DYNSHAPE_INVALID);
    assert_int_equal(dynshape_parse_derived(NULL, "d", NULL, &a, &b), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_parse_derived("d", NULL, NULL, &a, &b), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_parse_derived("d", "d", NULL, NULL, &b), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_parse_derived("d", "d", NULL, &a, NULL), DYNSHAPE_MISUSE);
}

/* The reference knows nothing of coefficients: it works out the value at d = 0 and at d = 1. */
struct values {
    int64_t at_0;
    int64_t at_1;
};

static struct values write_sum(struct prng *prng, struct buffer *text, int depth, bool may_name);

static struct values write_factor(struct prng *prng, struct buffer *text, int depth,
                                  bool may_name) {
    const size_t choice = prng_below(prng, depth ? 5 : 3);
    if (choice >= 3) {
        const int64_t sign = choice == 3 ? 1 : -1;
        buffer_format(text, "%s(", sign < 0 ? "-" : "");
        const struct values inner = write_sum(prng, text, depth - 1, may_name);
        buffer_string(text, ")");
        return (struct values){sign * inner.at_0, sign * inner.at_1};
    }
    if (choice && may_name) {
        buffer_string(text, "d");
        return (struct values){0, 1};
    }
    const int64_t number = prng_between(prng, -3, 9);
    buffer_format(text, "%" PRId64, number);
    return (struct values){number, number};
}

static struct values write_product(struct prng *prng, struct buffer *text, int depth,
                                   bool may_name) {
    if (prng_one_in(prng, 2)) {
        return write_factor(prng, text, depth, may_name);
    }
    const bool left_is_constant = prng_one_in(prng, 2);
    const struct values left = write_factor(prng, text, depth, may_name && !left_is_constant);
    buffer_string(text, "*");
    const struct values right = write_factor(prng, text, depth, may_name && left_is_constant);
    return (struct values){left.at_0 * right.at_0, left.at_1 * right.at_1};
}

static struct values write_sum(struct prng *prng, struct buffer *text, int depth, bool may_name) {
    struct values sum = write_product(prng, text, depth, may_name);
    for (size_t more = prng_below(prng, 3); more > 0; more--) {
        const int64_t sign = prng_one_in(prng, 3) ? -1 : 1;
        buffer_format(text, "%s", sign < 0 ? " - " : "+");
        const struct values term = write_product(prng, text, depth, may_name);
        sum = (struct values){sum.at_0 + sign * term.at_0, sum.at_1 + sign * term.at_1};
    }
    return sum;
}

static void agrees_with_plain_evaluation(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 5000; seed++) {
        struct prng prng = {seed};
        struct buffer text = {0};
        const struct values values = write_sum(&prng, &text, 2, true);
        if (values.at_1 > values.at_0) {
            assert_parses(text.bytes, values.at_1 - values.at_0, values.at_0);
        } else {
            assert_refused(text.bytes, "non-increasing-expression");
        }
        buffer_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reduces_any_spelling_to_a_and_b),
        cmocka_unit_test(points_at_the_offending_token),
        cmocka_unit_test(refuses_one_past_the_largest_integer),
        cmocka_unit_test(reports_only_the_fault_that_ranks_first),
        cmocka_unit_test(nests_as_deeply_as_the_length_limit_allows),
        cmocka_unit_test(refuses_a_bad_root_and_null_arguments),
        cmocka_unit_test(agrees_with_plain_evaluation),
    };
    return cmocka_run_group_tests_name("expression", tests, NULL, NULL);
}
