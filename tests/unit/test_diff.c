#include "base/buffer.h"
#include "support/small_spec.h"
#include "support/specs.h"
#include "support/unit.h"

#include <stdio.h>

#define N(min, max) DIM("n", min, max, "")
#define DYNAMIC "'_DimHint.DYNAMIC'"
#define STATIC "'_DimHint.STATIC'"
#define AUTO "'_DimHint.AUTO'"

static dynshape_status check_json(const dynshape_spec *spec, const char *json) {
    dynshape_inputs *inputs = NULL;
    assert_int_equal(dynshape_inputs_load(json, strlen(json), NULL, NULL, &inputs), DYNSHAPE_OK);
    const dynshape_status status = dynshape_check(spec, inputs, 0, NULL, NULL);
    dynshape_inputs_free(inputs);
    return status;
}

/* Returns how many changes were listed. */
static size_t assert_diff(const dynshape_spec *old, const dynshape_spec *new,
                          dynshape_verdict verdict, bool has_counterexample, const char *label) {
    dynshape_difference *difference = NULL;
    assert_int_equal(dynshape_diff(old, new, &difference), DYNSHAPE_OK);
    const char *counterexample = dynshape_difference_counterexample(difference);
    REQUIRE(dynshape_difference_verdict(difference) == verdict &&
                (counterexample != NULL) == has_counterexample,
            "%s: verdict %d", label, dynshape_difference_verdict(difference));
    REQUIRE(!counterexample || (check_json(old, counterexample) == DYNSHAPE_OK &&
                                check_json(new, counterexample) == DYNSHAPE_INVALID),
            "%s: %s is no counterexample", label, counterexample);
    size_t changes = 0;
    while (dynshape_difference_change(difference, changes)) {
        changes++;
    }
    dynshape_difference_free(difference);
    return changes;
}

static void assert_pairs(const char *const (*pairs)[2], size_t count, dynshape_verdict verdict,
                         bool has_counterexample) {
    for (size_t i = 0; i < count; i++) {
        dynshape_spec *old = spec_or_fail(pairs[i][0]);
        dynshape_spec *new = spec_or_fail(pairs[i][1]);
        assert_diff(old, new, verdict, has_counterexample, pairs[i][1]);
        assert_int_equal(assert_diff(old, old, DYNSHAPE_COMPATIBLE, false, pairs[i][0]), 0);
        dynshape_spec_free(old);
        dynshape_spec_free(new);
    }
}

static void these_are_compatible(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {SPEC("[['n']]", N(0, null)), SPEC("[['n']]", N(0, 9223372036854775807))},
        {SPEC("[['n']]", N(0, null)), SPEC("[['n - 5']]", DIM("n", 5, null, "'n - 5'"))},
        {SPEC("[['4*n']]", DIM("n", 0, null, "'4*n'")), SPEC("[['n']]", N(0, 9223372036854775804))},
        {SPEC("[['_DimHint.DYNAMIC(min=2, max=8)']]", ""), SPEC("[['n']]", N(1, 8))},
        {SPEC("[[3, null]]", ""), SPEC("[[3, " STATIC "]]", "")},
        {SPEC("[[" STATIC ", " STATIC "]]", ""), SPEC("[[null, null]]", "")},
        {SPEC("[[3], [4]]", ""), SPEC("{'x': [3], 'y': [4]}", "")},
        {SPEC("[{'a': [3], 'b': [4]}]", ""), SPEC("[{'b': [4], 'a': [3]}]", "")}};
    assert_pairs(pairs, COUNT_OF(pairs), DYNSHAPE_COMPATIBLE, false);
}

static void these_are_undecided(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {SPEC("[['n']]", N(0, 9)), SPEC("[[" DYNAMIC "]]", "")},
        {SPEC("[[" AUTO "]]", ""), SPEC("[['n']]", N(0, 9))},
        {SPEC("[[" AUTO "]]", ""), SPEC("[[" STATIC "]]", "")},
        {SPEC("[[3]]", ""), SPEC("[[" STATIC "]]", "")},
        {SPEC("[[3]]", ""), SPEC("[null]", "")},
        {SPEC("null", ""), SPEC("[[3]]", "")},
        {SPEC("[[null, null]]", ""), SPEC("[[[3], [4]]]", "")},
        {SPEC("[[null, null]]", ""), SPEC("[[" STATIC ", " STATIC "]]", "")},
        {SPEC("[[null, null]]", ""), SPEC("[[null, " STATIC "]]", "")},
        {SPEC("[{'kv': [[null], [null]]}]", ""), SPEC("[{'kv': [[null], [" STATIC "]]}]", "")},
        {SPEC("[[" DYNAMIC ", null]]", ""), SPEC("[['n', null]]", N(0, null))},
        {SPEC("[[[3], [4]]]", ""), SPEC("[[null, null]]", "")},
        {SPEC("{'x': [3], 'y': [4]}", ""), SPEC("{'y': [4], 'x': [3]}", "")}};
    assert_pairs(pairs, COUNT_OF(pairs), DYNSHAPE_UNDECIDED, false);
}

static void these_break_with_a_counterexample(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {SPEC("[['n']]", N(0, null)), SPEC("[['n']]", N(0, 9223372036854775806))},
        {SPEC("[['4*n']]", DIM("n", 0, null, "'4*n'")), SPEC("[['n']]", N(0, 9223372036854775803))},
        {SPEC("[[" DYNAMIC ", " DYNAMIC "]]", ""), SPEC("[['n', 'n']]", N(0, null))},
        {SPEC("[['n']]", N(0, 9)), SPEC("[['_DimHint.AUTO(max=8)']]", "")},
        {SPEC("[" DYNAMIC "]", ""), SPEC("['_DimHint.DYNAMIC(min=1)']", "")},
        {SPEC("[[" AUTO ", 'n']]", N(0, 9)), SPEC("[['n', 'n']]", N(0, 8))},
        {SPEC("[[3, " AUTO "], null]", ""), SPEC("[[3], null]", "")},
        {SPEC("[" DYNAMIC "]", ""), SPEC("[[" DYNAMIC "]]", "")},
        {SPEC("[[3]]", ""), SPEC("[[3], [3]]", "")},
        {SPEC("[[null, null]]", ""), SPEC("[[null]]", "")},
        {SPEC("[[null]]", ""), SPEC("[[]]", "")},
        {SPEC("[[null]]", ""), SPEC("[{'0': null}]", "")},
        {SPEC("[[[3], [4]]]", ""), SPEC("[[null, " STATIC "]]", "")},
        {SPEC("[[[3]]]", ""), SPEC("[{'0': [3]}]", "")},
        {SPEC("{'x': [3]}", ""), SPEC("{'y': [3]}", "")}};
    assert_pairs(pairs, COUNT_OF(pairs), DYNSHAPE_BREAKING, true);
}

static void becoming_static_breaks_without_one(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {SPEC("[['n']]", N(0, 9)), SPEC("[[" STATIC "]]", "")},
        {SPEC("[[" DYNAMIC ", 3]]", ""), SPEC("[[null, 3]]", "")}};
    assert_pairs(pairs, COUNT_OF(pairs), DYNSHAPE_BREAKING, false);
}

static bool is_subset(const struct small_spec *inner, const struct small_spec *outer) {
    struct small_sizes points[SMALL_MOST_POINTS];
    for (size_t i = enumerate_small_spec(inner, points); i > 0; i--) {
        if (!small_spec_accepts(outer, &points[i - 1])) {
            return false;
        }
    }
    return true;
}

static void hold_against_enumeration(int64_t base) {
    size_t tried[2] = {0, 0};
    for (uint64_t seed = 0; seed < 6000; seed++) {
        struct prng prng = {seed};
        const struct small_spec before = random_small_spec(&prng, base);
        struct small_spec after = before;
        for (size_t edits = 1 + prng_below(&prng, 3); edits; edits--) {
            mutate_small_spec(&prng, &after);
        }
        dynshape_spec *old = build_small_spec(&before);
        dynshape_spec *new = build_small_spec(&after);
        if (old && new) {
            char label[32];
            (void)snprintf(label, sizeof label, "seed %u", (unsigned)seed);
            const bool breaks = !is_subset(&before, &after);
            const size_t changes = assert_diff(
                old, new, breaks ? DYNSHAPE_BREAKING : DYNSHAPE_COMPATIBLE, breaks, label);
            REQUIRE((changes == 0) == (!breaks && is_subset(&after, &before)), "%s", label);
            tried[breaks]++;
        }
        dynshape_spec_free(old);
        dynshape_spec_free(new);
    }
    assert_true(tried[0] > 300 && tried[1] > 300);
}

static void verdicts_agree_with_enumeration(void **state) {
    (void)state;
    hold_against_enumeration(0);
}

static void they_agree_next_to_the_largest_size(void **state) {
    (void)state;
    hold_against_enumeration(INT64_MAX - 20);
}

/* Every argument that has up to two of these items, or is one of the first `bare` by itself. */
static size_t write_arguments(const char *const *items, size_t count, size_t bare,
                              struct buffer *arguments) {
    size_t written = 0;
    for (size_t i = 0; i < count; i++) {
        if (i < bare) {
            buffer_format(&arguments[written++], "[%s]", items[i]);
        }
        buffer_format(&arguments[written++], "[[%s]]", items[i]);
        for (size_t j = 0; j < count; j++) {
            buffer_format(&arguments[written++], "[[%s, %s]]", items[i], items[j]);
        }
    }
    return written;
}

enum { MOST_ARGUMENTS = 100 };

struct judged_spec {
    dynshape_spec *spec; /* NULL if the tree is unsound */
    bool accepts[MOST_ARGUMENTS];
};

static void hold_against_check(const struct judged_spec *old, const struct judged_spec *new,
                               const char *label, size_t *verdicts) {
    dynshape_difference *difference = NULL;
    assert_int_equal(dynshape_diff(old->spec, new->spec, &difference), DYNSHAPE_OK);
    const dynshape_verdict verdict = dynshape_difference_verdict(difference);
    dynshape_difference_free(difference);
    assert_diff(old->spec, new->spec, verdict, verdict == DYNSHAPE_BREAKING, label);
    for (size_t i = 0; verdict == DYNSHAPE_COMPATIBLE && i < MOST_ARGUMENTS; i++) {
        REQUIRE(!old->accepts[i] || new->accepts[i], "%s loses inputs %zu", label, i);
    }
    verdicts[verdict]++;
}

static void no_change_of_structure_that_loses_inputs_is_compatible(void **state) {
    (void)state;
    static const char *const in_specs[] = {
        "null", STATIC, AUTO, "[]", "{}", "[null]", "['_DimHint.STATIC']", "[3]", "3"};
    static const char *const in_inputs[] = {"null", "3", "4", "[]", "{}", "[3]", "[[3]]", "[null]"};
    struct buffer trees[MOST_ARGUMENTS] = {0};
    struct buffer inputs[MOST_ARGUMENTS] = {0};
    struct judged_spec specs[MOST_ARGUMENTS] = {0};
    const size_t tree_count = write_arguments(in_specs, COUNT_OF(in_specs), 5, trees);
    const size_t input_count = write_arguments(in_inputs, COUNT_OF(in_inputs), 5, inputs);
    for (size_t i = 0; i < tree_count; i++) {
        struct buffer text = {0};
        buffer_format(&text, SPEC("%s", ""), trees[i].bytes);
        const struct outcome outcome = outcome_of(text.bytes);
        specs[i].spec = outcome.spec;
        for (size_t j = 0; outcome.spec && j < input_count; j++) {
            specs[i].accepts[j] = check_json(outcome.spec, inputs[j].bytes) == DYNSHAPE_OK;
        }
        dynshape_findings_free(outcome.findings);
        buffer_free(&text);
    }
    size_t verdicts[3] = {0};
    for (size_t i = 0; i < tree_count; i++) {
        for (size_t j = 0; specs[i].spec && j < tree_count; j++) {
            char label[160];
            (void)snprintf(label, sizeof label, "%s to %s", trees[i].bytes, trees[j].bytes);
            if (specs[j].spec) {
                hold_against_check(&specs[i], &specs[j], label, verdicts);
            }
        }
    }
    assert_true(verdicts[0] > 50 && verdicts[1] > 50 && verdicts[2] > 50);
    for (size_t i = 0; i < MOST_ARGUMENTS; i++) {
        dynshape_spec_free(specs[i].spec);
        buffer_free(&trees[i]);
        buffer_free(&inputs[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(these_are_compatible),
        cmocka_unit_test(these_are_undecided),
        cmocka_unit_test(these_break_with_a_counterexample),
        cmocka_unit_test(becoming_static_breaks_without_one),
        cmocka_unit_test(no_change_of_structure_that_loses_inputs_is_compatible),
        cmocka_unit_test(verdicts_agree_with_enumeration),
        cmocka_unit_test(they_agree_next_to_the_largest_size)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
