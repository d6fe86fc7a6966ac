/* Samples fit and near misses do not, with dynshape_check as the judge. */
#include "base/buffer.h"
#include "support/random_spec.h"
#include "support/specs.h"
#include "support/unit.h"

#include <dynshape/sample.h>

static dynshape_sampler *sampler_or_fail(const dynshape_spec *spec, unsigned flags, uint64_t seed,
                                         const dynshape_inputs *example) {
    const dynshape_sample_options options = {
        .size = sizeof options, .flags = flags, .seed = seed, .example = example};
    dynshape_sampler *sampler = NULL;
    assert_int_equal(dynshape_sampler_new(spec, &options, NULL, &sampler), DYNSHAPE_OK);
    return sampler;
}

static const char *next_or_fail(dynshape_sampler *sampler) {
    const char *json = NULL;
    assert_int_equal(dynshape_sampler_next(sampler, &json), DYNSHAPE_OK);
    return json;
}

static void assert_verdicts(const dynshape_spec *spec, dynshape_sampler *sampler, unsigned flags,
                            const char *label) {
    const size_t count = 2 * dynshape_sampler_boundary_count(sampler) + 8;
    for (size_t i = 0; i < count; i++) {
        const char *json = next_or_fail(sampler);
        dynshape_inputs *inputs = NULL;
        REQUIRE(dynshape_inputs_load(json, strlen(json), "sample", NULL, &inputs) == DYNSHAPE_OK,
                "%s does not load, from %s", json, label);
        REQUIRE(dynshape_check(spec, inputs, 0, NULL, NULL) ==
                    (flags ? DYNSHAPE_INVALID : DYNSHAPE_OK),
                "%s %s %s", json, flags ? "fits" : "does not fit", label);
        dynshape_inputs_free(inputs);
    }
}

/* `expected` has the boundary samples, each followed by a space. */
static void assert_boundary(const char *quoted, const char *quoted_example, unsigned flags,
                            const char *expected) {
    dynshape_spec *spec = spec_or_fail(quoted);
    dynshape_inputs *example = quoted_example ? inputs_or_fail(quoted_example) : NULL;
    dynshape_sampler *sampler = sampler_or_fail(spec, flags, 0, example);
    dynshape_inputs_free(example);
    struct buffer all = {0};
    for (size_t i = 0; i < dynshape_sampler_boundary_count(sampler); i++) {
        buffer_format(&all, "%s ", next_or_fail(sampler));
    }
    char *wanted = with_double_quotes(expected);
    assert_string_equal(buffer_text(&all), wanted);
    assert_verdicts(spec, sampler, flags, quoted);
    free(wanted);
    buffer_free(&all);
    dynshape_sampler_free(sampler);
    dynshape_spec_free(spec);
}

static void boundary_samples_do_not_repeat(void **state) {
    (void)state;
    assert_boundary(SPEC("null", ""), NULL, 0, "[] ");
    assert_boundary(SPEC("[[3], [], null, [null]]", DIM("unused", 1, 2, "")), NULL, 0,
                    "[[3], [], null, [null]] ");
    assert_boundary(SPEC("[['a']]", DIM("a", 2, null, "")), NULL, 0, "[[2]] [[1026]] ");
    assert_boundary(SPEC("[['a'], '_DimHint.DYNAMIC(min=4, max=7)']", DIM("a", 1, 2, "")), NULL, 0,
                    "[[1], 4] [[2], 7] [[2], 4] [[1], 7] ");
}

static void the_example_fills_what_is_unrecorded(void **state) {
    (void)state;
    assert_boundary(SPEC("{'x': ['a', '_DimHint.AUTO', null], 'y': null}", DIM("a", 1, 2, "")),
                    "{'y': {'mode': 'a, b', 'w': [[4], 1.5]}, 'x': [2, 8, 9]}", 0,
                    "{'x': [1, 8, 9], 'y': {'mode': 'a, b', 'w': [[4], 1.5]}} "
                    "{'x': [2, 8, 9], 'y': {'mode': 'a, b', 'w': [[4], 1.5]}} ");
    assert_boundary(SPEC("null", ""), "{'x': [5]}", 0, "{'x': [5]} ");
    assert_boundary(SPEC("['_DimHint.STATIC', [null, '_DimHint.AUTO']]", ""), "[7, [[2], true]]", 0,
                    "[7, [[2], true]] ");
}

static void near_misses_change_one_thing(void **state) {
    (void)state;
    assert_boundary(SPEC("[['4*a', 'a', 3]]", DIM("a", 2, 5, "'4*a'")), NULL,
                    DYNSHAPE_SAMPLE_INVALID,
                    "[[4, 1, 3]] [[24, 6, 3]] [[9, 2, 3]] [[8, 3, 3]] [[8, 2, 4]] "
                    "[[8, 2, 3, 1]] [[2, 3]] [] ");
    assert_boundary(SPEC("['_DimHint.DYNAMIC(min=4, max=7)']", ""), NULL, DYNSHAPE_SAMPLE_INVALID,
                    "[3] [8] [] ");
    assert_boundary(SPEC("{}", ""), NULL, DYNSHAPE_SAMPLE_INVALID, "{'extra': [1]} ");
}

static void nothing_overflows(void **state) {
    (void)state;
    static const char *const specs[] = {
        SPEC("[['a', 'a', 9223372036854775807]]", DIM("a", 0, 9223372036854775807, "")),
        SPEC("[['a', 'a']]", DIM("a", 9223372036854775806, null, "")),
        SPEC("[['4611686018427387904*a', '4611686018427387904*a']]",
             DIM("a", 1, null, "'4611686018427387904*a'")),
        SPEC("[['2*a - 9223372036854775806', 'a']]",
             DIM("a", 9223372036854775800, 9223372036854775806, "'2*a - 9223372036854775806'")),
        SPEC("[['_DimHint.DYNAMIC(min=9223372036854775807)']]", ""),
        SPEC_WITH_SUMS("[['3*a + b', 'a', 'b']]",
                       DIM("a", 0, 9223372036854775806, "") ", " DIM("b", 5, null, ""),
                       "'3*a + b'")};
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        dynshape_spec *spec = spec_or_fail(specs[i]);
        for (unsigned flags = 0; flags <= DYNSHAPE_SAMPLE_INVALID; flags++) {
            dynshape_sampler *sampler = sampler_or_fail(spec, flags, i, NULL);
            assert_verdicts(spec, sampler, flags, specs[i]);
            dynshape_sampler_free(sampler);
        }
        dynshape_spec_free(spec);
    }
}

static void check_agrees_on_random_specs(void **state) {
    (void)state;
    size_t sampled = 0;
    for (uint64_t seed = 0; seed < 600; seed++) {
        const struct random_spec_options kind = {.small_ranges = seed % 3 == 0,
                                                 .no_hints = seed % 2 == 0};
        char *json = random_spec_json(seed, kind);
        dynshape_spec *spec = spec_or_fail(json);
        for (unsigned flags = 0; flags <= DYNSHAPE_SAMPLE_INVALID; flags++) {
            const dynshape_sample_options options = {
                .size = sizeof options, .flags = flags, .seed = seed};
            dynshape_findings *findings = findings_or_fail();
            dynshape_sampler *sampler = NULL;
            if (dynshape_sampler_new(spec, &options, findings, &sampler) == DYNSHAPE_OK) {
                assert_verdicts(spec, sampler, flags, json);
                sampled++;
            } else {
                REQUIRE(flags || !kind.no_hints, "no samples of %s", json);
                assert_string_equal(finding_or_fail(findings, 0)->rule->name, "cannot-sample");
            }
            dynshape_sampler_free(sampler);
            dynshape_findings_free(findings);
        }
        dynshape_spec_free(spec);
        free(json);
    }
    assert_true(sampled >= 600);
}

static void misuse_is_refused(void **state) {
    (void)state;
    dynshape_spec *spec = spec_or_fail(SPEC("null", ""));
    dynshape_sampler *sampler = NULL;
    const char *json = "";
    const dynshape_sample_options unsized = {0};
    const dynshape_sample_options unknown_flag = {.size = sizeof unknown_flag, .flags = 2};
    assert_int_equal(dynshape_sampler_new(NULL, NULL, NULL, &sampler), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_sampler_new(spec, &unsized, NULL, &sampler), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_sampler_new(spec, &unknown_flag, NULL, &sampler), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_sampler_next(sampler, &json), DYNSHAPE_MISUSE);
    assert_null(json);
    assert_int_equal(dynshape_sampler_new(spec, NULL, NULL, &sampler), DYNSHAPE_OK);
    dynshape_sampler_free(sampler);
    dynshape_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(boundary_samples_do_not_repeat),
                                       cmocka_unit_test(the_example_fills_what_is_unrecorded),
                                       cmocka_unit_test(near_misses_change_one_thing),
                                       cmocka_unit_test(nothing_overflows),
                                       cmocka_unit_test(check_agrees_on_random_specs),
                                       cmocka_unit_test(misuse_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
