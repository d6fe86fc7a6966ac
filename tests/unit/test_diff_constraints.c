/* `diff` on specs with `values`, `opt` and `constraints`. */
#include "support/restricted_spec.h"
#include "support/specs.h"
#include "support/unit.h"

#define LIMITED(axes, dims, constraints)                                                           \
    "{'dynamic_shapes': [[" axes "]], 'dims': {" dims "}, 'constraints': [" constraints "]}"
#define LISTED(name, min, max, ...)                                                                \
    "'" name "': {'min': " #min ", 'max': " #max ", 'derived': [], 'values': [" #min               \
    ", " #__VA_ARGS__ ", " #max "]}"
#define OPEN(name) DIM(name, 1, null, "")
#define PAIR(constraints) LIMITED("'a', 'b'", OPEN("a") "," OPEN("b"), constraints)
#define SUMMED(last, dims, rest)                                                                   \
    "{'dynamic_shapes': [['a', 'b', " last "]], 'dims': {" dims "}" rest "}"
#define SUM ", 'sums': ['a + b']"

struct outcome_of_diff {
    dynshape_verdict verdict;
    size_t change_count;
};

static dynshape_status check_json(const dynshape_spec *spec, const char *json) {
    dynshape_inputs *inputs = inputs_or_fail(json);
    const dynshape_status status = dynshape_check(spec, inputs, 0, NULL, NULL);
    dynshape_inputs_free(inputs);
    return status;
}

/* Holds a break to its counterexample. */
static struct outcome_of_diff diff_of(const dynshape_spec *old, const dynshape_spec *new) {
    dynshape_difference *difference = NULL;
    assert_int_equal(dynshape_diff(old, new, &difference), DYNSHAPE_OK);
    struct outcome_of_diff outcome = {dynshape_difference_verdict(difference), 0};
    const char *counterexample = dynshape_difference_counterexample(difference);
    assert_int_equal(counterexample != NULL, outcome.verdict == DYNSHAPE_BREAKING);
    REQUIRE(!counterexample || (check_json(old, counterexample) == DYNSHAPE_OK &&
                                check_json(new, counterexample) == DYNSHAPE_INVALID),
            "%s is no counterexample to %s%s", counterexample, dump_or_fail(old),
            dump_or_fail(new));
    while (dynshape_difference_change(difference, outcome.change_count)) {
        outcome.change_count++;
    }
    dynshape_difference_free(difference);
    return outcome;
}

static struct outcome_of_diff diff_of_texts(const char *old_text, const char *new_text) {
    dynshape_spec *old = spec_or_fail(old_text);
    dynshape_spec *new = spec_or_fail(new_text);
    const struct outcome_of_diff outcome = diff_of(old, new);
    dynshape_spec_free(old);
    dynshape_spec_free(new);
    return outcome;
}

static void the_same_set_is_no_change(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {SPEC("[['n']]", LISTED("n", 2, 6, 4)), SPEC("[['2*n']]", DIM("n", 1, 3, "'2*n'"))},
        {SPEC("[['n']]", "'n': {'min': 1, 'max': 8, 'derived': [], 'opt': 4}"),
         SPEC("[['n']]", DIM("n", 1, 8, ""))},
        {LIMITED("'n'", DIM("n", 1, 8, ""), "'n*n <= 64'"), SPEC("[['n']]", DIM("n", 1, 8, ""))},
        {LIMITED("'n'", OPEN("n"), "'n*n <= 9223372036854775807'"),
         SPEC("[['n']]", DIM("n", 1, 3037000499, ""))},
        {LIMITED("'n', 'n'", OPEN("n"), "'n <= 1'"), SPEC("[[1, 1]]", "")},
        {PAIR("'a*b <= 8192'"),
         LIMITED("'a', 'b'", DIM("a", 1, 8192, "") "," OPEN("b"), "'2*a*b <= 16385'")},
        {PAIR("'a*b <= 9223372036854775807'"), PAIR("'a*b <= 9223372036854775807'")},
        {PAIR("'a*b <= 1000000000000000000'"),
         LIMITED("'y', 'x'", OPEN("x") "," OPEN("y"), "'x*y <= 1000000000000000000'")},
        {PAIR("'a + b <= 4000000000000000000'"),
         LIMITED("'x + 1', 'b'", DIM("x", 0, null, "'x + 1'") "," OPEN("b"),
                 "'b + x <= 3999999999999999999'")},
        {LIMITED("'a', 'b'", LISTED("a", 2, 6, 4) "," OPEN("b"), "'a*b <= 2000000000000'"),
         LIMITED("'2*a', 'b'", DIM("a", 1, 3, "'2*a'") "," OPEN("b"), "'a*b <= 1000000000000'")},
        {"{'dynamic_shapes': [['n']], 'dims': {" LISTED("n", 2, 8,
                                                        4) "}, 'outputs': [['n // 2*2']]}",
         "{'dynamic_shapes': [['n']], 'dims': {" LISTED("n", 2, 8, 4) "}, 'outputs': [['n']]}"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        REQUIRE(diff_of_texts(pairs[i][0], pairs[i][1]).change_count == 0, "%s", pairs[i][1]);
        REQUIRE(diff_of_texts(pairs[i][1], pairs[i][0]).change_count == 0, "%s", pairs[i][0]);
    }
}

static void a_smaller_set_breaks_and_a_larger_does_not(void **state) {
    (void)state;
    static const char *const smaller_and_larger[][2] = {
        {SPEC("[['n']]", LISTED("n", 224, 512, 384)),
         SPEC("[['32*n']]", DIM("n", 7, 16, "'32*n'"))},
        {SPEC("[['n']]", LISTED("n", 0, 9223372036854775807, 1)),
         SPEC("[['n']]", DIM("n", 0, null, ""))},
        {PAIR("'a*b <= 8191'"), PAIR("'a*b <= 8192'")},
        {PAIR("'a*b <= 9223372036854775806'"), PAIR("'a*b <= 9223372036854775807'")},
        {PAIR("'a*b <= 9223372036854775807'"), PAIR("")},
        {PAIR("'a + b <= 1024'"), PAIR("'a*b <= 262144'")},
        {PAIR("'a + b <= 1024', 'a*b <= 262143'"), PAIR("'a + b <= 1024'")},
        {PAIR("'a + 2*b <= 1000000000000000000'"), PAIR("'a + b <= 999999999999999999'")},
        {SUMMED("'a + b'", OPEN("a") "," OPEN("b"), SUM ", 'constraints': ['a + b <= 1024']"),
         SUMMED("'c'", OPEN("a") "," OPEN("b") "," DIM("c", 2, 1024, ""), "")},
        {SUMMED("'a + b'", LISTED("a", 10, 30, 20) "," LISTED("b", 10, 30, 20),
                SUM ", 'constraints': ['a + b <= 59']"),
         SUMMED("'c'", OPEN("a") "," OPEN("b") "," LISTED("c", 20, 50, 30, 40), "")}};
    for (size_t i = 0; i < COUNT_OF(smaller_and_larger); i++) {
        const char *const *pair = smaller_and_larger[i];
        REQUIRE(diff_of_texts(pair[0], pair[1]).verdict == DYNSHAPE_COMPATIBLE, "%s", pair[0]);
        REQUIRE(diff_of_texts(pair[1], pair[0]).verdict == DYNSHAPE_BREAKING, "%s", pair[0]);
    }
}

static void breaks_that_need_two_roots_are_found(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {SUMMED("'a + b'", LISTED("a", 10, 30, 20) "," LISTED("b", 10, 30, 20), SUM),
         SUMMED("'c'", OPEN("a") "," OPEN("b") "," LISTED("c", 20, 60, 30, 40), "")},
        {SUMMED("'a + b'", DIM("a", 1, 9, "") "," DIM("b", 1, 9, ""),
                SUM ", 'constraints': ['a*b <= 18']"),
         SUMMED("'c'", OPEN("a") "," OPEN("b") "," DIM("c", 2, 10, ""), "")},
        {SPEC("[['_DimHint.DYNAMIC(min=1, max=9)', '_DimHint.DYNAMIC(min=1, max=9)']]", ""),
         PAIR("'a*b <= 80'")},
        {SUMMED("'a + b'", OPEN("a") "," OPEN("b"), SUM),
         SUMMED("'a + b'", OPEN("a") "," OPEN("b"),
                SUM ", 'constraints': ['a*b <= 9223372036854775807']")}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        REQUIRE(diff_of_texts(pairs[i][0], pairs[i][1]).verdict == DYNSHAPE_BREAKING, "%s",
                pairs[i][1]);
    }
}

/* The two differ only at a prime, which takes factoring to tell. */
static void a_search_that_runs_out_is_undecided(void **state) {
    (void)state;
#define FACTORS(bound)                                                                             \
    LIMITED("'a', 'b'", DIM("a", 2, null, "") "," DIM("b", 2, null, ""), "'a*b <= " bound "'")
    assert_int_equal(
        diff_of_texts(FACTORS("2305843009213693951"), FACTORS("2305843009213693950")).verdict,
        DYNSHAPE_UNDECIDED);
}

static bool lies_within(const struct restricted_spec *model, const dynshape_spec *other) {
    struct restricted_point point;
    int64_t bindings[ROOTS];
    for (size_t position = 0; next_restricted_point(model, &position, &point);) {
        if (!restricted_breaks(model, point.roots) &&
            !dynshape_fits(other, &(dynshape_shape){point.sizes, RANK}, bindings)) {
            return false;
        }
    }
    return true;
}

static void verdicts_agree_with_enumeration(void **state) {
    (void)state;
    size_t counts[3] = {0}; /* equal, wider and breaking */
    for (uint64_t seed = 0; seed < 10000; seed++) {
        struct prng prng = {seed};
        struct restricted_spec models[2];
        char *texts[2];
        models[0] = models[1] = random_restricted(&prng, seed);
        do {
            change_restricted(&prng, &models[1]);
        } while (prng_one_in(&prng, 2));
        dynshape_spec *old = load_restricted(&models[0], &texts[0]);
        dynshape_spec *new = load_restricted(&models[1], &texts[1]);
        if (old && new) {
            const struct outcome_of_diff outcome = diff_of(old, new);
            const bool is_kept = lies_within(&models[0], new);
            const bool is_equal = is_kept && lies_within(&models[1], old);
            REQUIRE(outcome.verdict == (is_kept ? DYNSHAPE_COMPATIBLE : DYNSHAPE_BREAKING) &&
                        (outcome.change_count == 0) == is_equal,
                    "verdict %d with %zu changes:\n%s\n%s", outcome.verdict, outcome.change_count,
                    texts[0], texts[1]);
            counts[!is_equal + !is_kept]++;
        }
        dynshape_spec_free(old);
        dynshape_spec_free(new);
        free(texts[0]);
        free(texts[1]);
    }
    assert_true(counts[0] > 1000 && counts[1] > 1000 && counts[2] > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_same_set_is_no_change),
                                       cmocka_unit_test(a_smaller_set_breaks_and_a_larger_does_not),
                                       cmocka_unit_test(breaks_that_need_two_roots_are_found),
                                       cmocka_unit_test(a_search_that_runs_out_is_undecided),
                                       cmocka_unit_test(verdicts_agree_with_enumeration)};
    return cmocka_run_group_tests_name("diff with constraints", tests, NULL, NULL);
}
