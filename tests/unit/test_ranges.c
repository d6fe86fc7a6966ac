/* Giving a spec's dims other ranges. */
#include "support/allocations.h"
#include "support/random_spec.h"
#include "support/specs.h"
#include "support/unit.h"

#define LISTED(fields) SPEC("[['n']]", "'n': {" fields ", 'derived': []}")
#define BUDGETED(tree, dims, more) "{'dynamic_shapes': " tree ", 'dims': {" dims "}, " more "}"

static const char listed[] = LISTED("'min': 2, 'max': 8, 'values': [2, 4, 8], 'opt': 8");
static const char decoder[] =
    BUDGETED("[['b', 'p + s'], ['p', '2*s - 1']]",
             DIM("b", 1, 64, "") ", " DIM("p", 0, 90, "") ", " DIM("s", 1, 50, "'2*s - 1'"),
             "'sums': ['p + s'], 'constraints': ['b*s <= 400', 'p + s <= 100'], "
             "'outputs': [['b*s', 's // 2', 'p + s']]");

static const struct example {
    const char *spec;
    dynshape_range_setting setting;
    const char *rules;
    const char *result;
} examples[] = {
    {LISTED("'min': 2, 'max': 8, 'opt': 4"),
     {"n", {0, DYNSHAPE_UNBOUNDED}},
     "",
     LISTED("'min': 0, 'max': null, 'opt': 4")},
    {LISTED("'min': 2, 'max': 8, 'opt': 4"),
     {"n", {20, 30}},
     "lossy-conversion",
     LISTED("'min': 20, 'max': 30")},
    {LISTED("'min': 2, 'max': 8"),
     {"n", {INT64_MAX, INT64_MAX}},
     "",
     SPEC("[[9223372036854775807]]", "")},
    {listed,
     {"n", {1, 7}},
     "lossy-conversion lossy-conversion",
     LISTED("'min': 2, 'max': 4, 'values': [2, 4]")},
    {listed, {"n", {5, DYNSHAPE_UNBOUNDED}}, "lossy-conversion", SPEC("[[8]]", "")},
    {listed, {"n", {4, 4}}, "", SPEC("[[4]]", "")},
    {listed, {"n", {5, 7}}, "bad-option", NULL},
    {listed, {"n", {20, 30}}, "bad-option", NULL},
    {listed, {"n", {-2, 7}}, "bad-option", NULL},
    {listed, {"m", {2, 4}}, "bad-option", NULL},
    {decoder,
     {"s", {10, 10}},
     "",
     BUDGETED("[['b', 'p + 10'], ['p', 19]]", DIM("b", 1, 64, "") ", " DIM("p", 0, 90, "'p + 10'"),
              "'constraints': ['10*b <= 400', 'p <= 90'], 'outputs': [['10*b', 5, 'p + 10']]")},
    {decoder, {"s", {0, 0}}, "bad-option", NULL},
    {decoder, {"s", {0, 9}}, "bad-option", NULL},
    {decoder, {"p", {101, 101}}, "bad-option", NULL},
    {decoder, {"b", {401, 500}}, "bad-option", NULL},
    {decoder, {"s", {INT64_MAX, INT64_MAX}}, "bad-option bad-option", NULL}};

static void each_example_gives_its_result(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        dynshape_spec *spec = spec_or_fail(examples[i].spec);
        struct outcome outcome = {.findings = findings_or_fail()};
        outcome.status = dynshape_spec_with_ranges(spec, &examples[i].setting, 1, outcome.findings,
                                                   &outcome.spec);
        dynshape_spec_free(spec);
        assert_outcome(&outcome, examples[i].rules, examples[i].spec);
        if (examples[i].result) {
            assert_spec_is(outcome.spec, examples[i].result);
        }
        outcome_free(&outcome);
    }
}

static void a_pinned_spec_lies_within_the_first(void **state) {
    (void)state;
    size_t compared = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        char *json = random_spec_json(seed, (struct random_spec_options){.no_hints = true});
        dynshape_spec *spec = spec_or_fail(json);
        if (dynshape_dim_count(spec)) {
            const size_t dim = seed % dynshape_dim_count(spec);
            const int64_t size = dynshape_dim_range(spec, dim).min;
            const dynshape_range_setting setting = {dynshape_dim_name(spec, dim), {size, size}};
            dynshape_spec *pinned = NULL;
            dynshape_difference *difference = NULL;
            REQUIRE(dynshape_spec_with_ranges(spec, &setting, 1, NULL, &pinned) == DYNSHAPE_OK,
                    "%s", json);
            assert_true(dynshape_dim_count(pinned) < dynshape_dim_count(spec));
            assert_int_equal(dynshape_diff(pinned, spec, &difference), DYNSHAPE_OK);
            REQUIRE(dynshape_difference_verdict(difference) == DYNSHAPE_COMPATIBLE, "%s", json);
            compared++;
            dynshape_difference_free(difference);
            dynshape_spec_free(pinned);
        }
        dynshape_spec_free(spec);
        free(json);
    }
    assert_true(compared > 100);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    dynshape_spec *spec = spec_or_fail(decoder);
    const dynshape_range_setting setting = {"s", {10, 10}};
    for (size_t failing = 1, attempts = 1; failing <= attempts + 1; failing++) {
        dynshape_spec *result = NULL;
        watch_allocations(failing);
        const dynshape_status status = dynshape_spec_with_ranges(spec, &setting, 1, NULL, &result);
        dynshape_spec_free(result);
        const struct allocation_counts counts = stop_watching_allocations();
        attempts = counts.attempts;
        assert_int_equal(counts.live, 0);
        assert_int_equal(status, failing <= attempts ? DYNSHAPE_NO_MEMORY : DYNSHAPE_OK);
    }
    dynshape_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_example_gives_its_result),
                                       cmocka_unit_test(a_pinned_spec_lies_within_the_first),
                                       cmocka_unit_test(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
