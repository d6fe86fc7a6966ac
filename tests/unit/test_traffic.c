/* Specs made from requests. */
#include "support/allocations.h"
#include "support/prng.h"
#include "support/random_spec.h"
#include "support/specs.h"
#include "support/unit.h"

#include <inttypes.h>
#include <stdio.h>

enum { LINE_BYTES = 1024, MOST_REQUESTS = 40 };

static dynshape_traffic *new_traffic(void) {
    dynshape_traffic *traffic = NULL;
    assert_int_equal(dynshape_traffic_new(&traffic), DYNSHAPE_OK);
    return traffic;
}

static void add(dynshape_traffic *traffic, const char *quoted) {
    dynshape_inputs *request = inputs_or_fail(quoted);
    assert_int_equal(dynshape_traffic_add(traffic, request, 1, NULL), DYNSHAPE_OK);
    dynshape_inputs_free(request);
}

static dynshape_spec *finish(dynshape_traffic *traffic) {
    dynshape_spec *spec = NULL;
    assert_int_equal(dynshape_traffic_spec(traffic, NULL, &spec), DYNSHAPE_OK);
    dynshape_traffic_free(traffic);
    return spec;
}

/* The spec of a log that ends in NULL, which must accept all of it and load again. */
static dynshape_spec *infer(const char *const *log) {
    dynshape_traffic *traffic = new_traffic();
    for (size_t i = 0; log[i]; i++) {
        add(traffic, log[i]);
    }
    dynshape_spec *made = finish(traffic);
    char *json = dump_or_fail(made);
    dynshape_spec *spec = spec_or_fail(json);
    for (size_t i = 0; log[i]; i++) {
        dynshape_inputs *request = inputs_or_fail(log[i]);
        REQUIRE(dynshape_check(spec, request, 0, NULL, NULL) == DYNSHAPE_OK, "%s refuses %s", json,
                log[i]);
        dynshape_inputs_free(request);
    }
    dynshape_free(json);
    dynshape_spec_free(made);
    return spec;
}

#define ASSERT_LOG_GIVES(expected, ...)                                                            \
    do {                                                                                           \
        dynshape_spec *spec = infer((const char *const[]){__VA_ARGS__, NULL});                     \
        assert_spec_is(spec, expected);                                                            \
        dynshape_spec_free(spec);                                                                  \
    } while (0)

static void three_requests_show_no_structure(void **state) {
    (void)state;
    ASSERT_LOG_GIVES(SPEC("{'x': ['x_dim0'], 'y': ['y_dim0'], 'z': ['z_dim0']}",
                          DIM("x_dim0", 16, 64, "") ", " DIM("y_dim0", 16, 64,
                                                             "") ", " DIM("z_dim0", 17, 65, "")),
                     "{'x': [16], 'y': [16], 'z': [17]}", "{'x': [32], 'y': [32], 'z': [33]}",
                     "{'x': [64], 'y': [64], 'z': [65]}");
}

static void four_show_steps_and_derived_dims_in_any_key_order(void **state) {
    (void)state;
    ASSERT_LOG_GIVES(SPEC("{'x': ['16*x_dim0', 3], 'z': ['16*x_dim0 + 1']}",
                          DIM("x_dim0", 1, 7, "'16*x_dim0', '16*x_dim0 + 1'")),
                     "{'x': [16, 3], 'z': [17]}", "{'z': [33], 'x': [32, 3]}",
                     "{'x': [64, 3], 'z': [65]}", "{'z': [113], 'x': [112, 3]}");
}

static void four_even_sizes_are_luck(void **state) {
    (void)state;
    ASSERT_LOG_GIVES(SPEC("[['arg0_dim0']]", DIM("arg0_dim0", 2, 16, "")), "[[2]]", "[[4]]",
                     "[[8]]", "[[16]]");
}

static void non_tensors_stay_open(void **state) {
    (void)state;
    ASSERT_LOG_GIVES(SPEC("{'k': '_DimHint.DYNAMIC(min=1, max=5)', 't': null, 'n': null, "
                          "'l': [null, null], 'd': {'0': null}, 'e': []}",
                          ""),
                     "{'k': 1, 't': 1, 'n': -1, 'l': [1, 'a'], 'd': {'0': 1}, 'e': []}",
                     "{'k': 5, 't': 0.5, 'n': 7, 'l': [2, 'b'], 'd': {'0': 2}, 'e': []}");
}

static void another_structure_is_refused_and_not_counted(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"{'x': [9, 9], 'l': [[1]]}", "rank-mismatch"},
                                           {"{'x': null, 'l': [[1]]}", "structure-mismatch"},
                                           {"{'x': [9], 'l': [[1], [1]]}", "structure-mismatch"},
                                           {"{'x': [9]}", "structure-mismatch"},
                                           {"{'x': [9], 'l': [[1]], 'y': 1}", "structure-mismatch"},
                                           {"[[9], [[1]]]", "structure-mismatch"}};
    dynshape_traffic *traffic = new_traffic();
    add(traffic, "{'x': [2], 'l': [[1]]}");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        dynshape_findings *findings = findings_or_fail();
        dynshape_inputs *request = inputs_or_fail(cases[i][0]);
        assert_int_equal(dynshape_traffic_add(traffic, request, 7, findings), DYNSHAPE_INVALID);
        assert_rules(findings, cases[i][1], cases[i][0]);
        assert_non_null(strstr(finding_or_fail(findings, 0)->message, "line 1"));
        assert_non_null(strstr(finding_or_fail(findings, 0)->message, "line 7"));
        dynshape_inputs_free(request);
        dynshape_findings_free(findings);
    }
    dynshape_spec *spec = finish(traffic);
    assert_spec_is(spec, SPEC("{'x': [2], 'l': [[1]]}", ""));
    dynshape_spec_free(spec);
}

/* The log is the samples in reverse, so that the boundaries come last. */
static dynshape_spec *infer_from_samples(const dynshape_spec *spec, uint64_t seed, size_t count) {
    dynshape_sampler *sampler = NULL;
    const dynshape_sample_options options = {.size = sizeof options, .seed = seed};
    assert_int_equal(dynshape_sampler_new(spec, &options, NULL, &sampler), DYNSHAPE_OK);
    char **log = calloc(count + 1, sizeof *log);
    REQUIRE(log, "no memory");
    for (size_t i = 0; i < count; i++) {
        const char *json = NULL;
        assert_int_equal(dynshape_sampler_next(sampler, &json), DYNSHAPE_OK);
        log[seed % 2 ? i : count - 1 - i] = with_double_quotes(json);
    }
    dynshape_spec *inferred = infer((const char *const *)log);
    for (size_t i = 0; i < count; i++) {
        free(log[i]);
    }
    free(log);
    dynshape_sampler_free(sampler);
    return inferred;
}

static void assert_contains(const dynshape_spec *outer, const dynshape_spec *inner) {
    dynshape_difference *difference = NULL;
    assert_int_equal(dynshape_diff(inner, outer, &difference), DYNSHAPE_OK);
    REQUIRE(dynshape_difference_verdict(difference) == DYNSHAPE_COMPATIBLE,
            "%s does not contain %s", dump_or_fail(outer), dump_or_fail(inner));
    dynshape_difference_free(difference);
}

static void realistic_specs_come_back_from_their_samples(void **state) {
    (void)state;
    static const char *const specs[] = {
        SPEC("{'image': ['b', 3, '32*h', '32*w'], 'mask': ['b', '4*h', '4*w']}",
             DIM("b", 1, 64, "") ", " DIM("h", 2, 32, "'32*h', '4*h'") ", " DIM("w", 2, 40,
                                                                                "'32*w', '4*w'")),
        SPEC("[['n', 'n + 1'], ['2*m - 1', '3*m']]",
             DIM("n", 0, 100, "'n + 1'") ", " DIM("m", 1, 6, "'2*m - 1', '3*m'")),
        SPEC("{'audio': ['b', '2*t']}", DIM("b", 1, 2, "") ", " DIM("t", 1, 5, "'2*t'")),
        SPEC_WITH_SUMS(
            "{'mask': ['b', 'past + seq'], 'ids': ['b', 'seq'], "
            "'kv': [[['b', 8, 'past', 64], ['b', 8, 'past', 64]]]}",
            DIM("b", 1, 32, "") ", " DIM("past", 0, 4096, "") ", " DIM("seq", 1, 512, ""),
            "'past + seq'"),
        SPEC_WITH_SUMS("[['a + b', 'b + c', 'a + c', '4*a + b + c - 1'], ['a', 'b', '8*c']]",
                       DIM("a", 1, 90, "") ", " DIM("b", 1, 50, "") ", " DIM("c", 0, 70, "'8*c'"),
                       "'a + b', 'b + c', 'a + c', '4*a + b + c - 1'"),
        SPEC_WITH_SUMS("[['a + b - 1000'], ['a', 'b']]",
                       DIM("a", 500, 600, "") ", " DIM("b", 500, 700, ""), "'a + b - 1000'"),
        SPEC_WITH_SUMS(
            "[['a + 2*b'], ['a', 'b']]",
            DIM("a", 0, 3000000000000000000, "") ", " DIM("b", 1, 3000000000000000000, ""),
            "'a + 2*b'")};
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        dynshape_spec *spec = spec_or_fail(specs[i]);
        for (uint64_t seed = 0; seed < 10; seed++) {
            dynshape_spec *inferred = infer_from_samples(spec, seed, 200);
            assert_contains(spec, inferred);
            assert_contains(inferred, spec);
            dynshape_spec_free(inferred);
        }
        dynshape_spec_free(spec);
    }
}

static void samples_of_any_spec_are_accepted(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 400; seed++) {
        char *json = random_spec_json(
            seed, (struct random_spec_options){.no_hints = true, .small_ranges = seed % 3 == 0});
        dynshape_spec *spec = spec_or_fail(json);
        dynshape_spec_free(infer_from_samples(spec, seed, 1 + seed % MOST_REQUESTS));
        dynshape_spec_free(spec);
        free(json);
    }
}

/* Relations that mostly hold, at either end of the sizes. */
static void any_log_is_accepted(void **state) {
    (void)state;
    static char lines[MOST_REQUESTS][LINE_BYTES];
    for (uint64_t seed = 0; seed < 1500; seed++) {
        struct prng prng = {seed};
        const int64_t scale = prng_one_in(&prng, 2) ? 1 : INT64_MAX / prng_between(&prng, 64, 66);
        const int64_t slope = prng_between(&prng, 1, 3);
        const size_t count = 1 + prng_below(&prng, MOST_REQUESTS);
        const char *log[MOST_REQUESTS + 1] = {0};
        for (size_t i = 0; i < count; i++) {
            const int64_t a = prng_between(&prng, 0, 15);
            const int64_t b = prng_between(&prng, 0, 15);
            int64_t sizes[] = {(slope * a + b) * scale,    a * scale,     b,
                               INT64_MAX - 45 + slope * a, INT64_MAX - b, a * scale + b};
            if (prng_one_in(&prng, 30)) {
                sizes[prng_below(&prng, COUNT_OF(sizes))] = prng_between(&prng, 0, 9) * scale;
            }
            (void)snprintf(lines[i], LINE_BYTES,
                           "[[%" PRId64 ", %" PRId64 ", %" PRId64 "], [%" PRId64 ", %" PRId64
                           ", %" PRId64 "]]",
                           sizes[0], sizes[1], sizes[2], sizes[3], sizes[4], sizes[5]);
            log[i] = lines[i];
        }
        dynshape_spec_free(infer(log));
    }
}

static void add_size(dynshape_traffic *traffic, int size) {
    char line[LINE_BYTES];
    (void)snprintf(line, sizeof line, "[[%d]]", size);
    add(traffic, line);
}

static void the_commonest_size_is_found_among_many(void **state) {
    (void)state;
    dynshape_traffic *traffic = new_traffic();
    for (int size = 0; size < 20000; size++) {
        add_size(traffic, size > 10000 && size % 100 == 0 ? 77777 : size);
    }
    dynshape_spec *spec = finish(traffic);
    int64_t opt = 0;
    assert_true(dynshape_dim_opt(spec, 0, &opt));
    assert_int_equal(opt, 77777);
    dynshape_spec_free(spec);
}

static void counts_follow_an_axis_that_parts_from_another(void **state) {
    (void)state;
    ASSERT_LOG_GIVES(SPEC("{'x': ['batch', 'x_dim1']}",
                          "'batch': {'min': 1, 'max': 3, 'derived': [], 'opt': 2}, "
                          "'x_dim1': {'min': 5, 'max': 9, 'derived': [], 'opt': 8}"),
                     "{'x': [1, 5]}", "{'x': [2, 8]}", "{'x': [2, 8]}", "{'x': [3, 9]}");
}

/* A prompt, then a token at a time, up to a limit on the two together. */
static void a_decoders_limit_becomes_a_constraint(void **state) {
    (void)state;
    dynshape_traffic *traffic = new_traffic();
    for (int prompt = 3; prompt <= 60; prompt++) {
        for (int past = 0, seq = prompt; past + seq <= 64; past += seq, seq = 1) {
            char line[LINE_BYTES];
            (void)snprintf(line, sizeof line, "{'mask': [1, %d], 'ids': [1, %d], 'kv': [%d, 8]}",
                           past + seq, seq, past);
            add(traffic, line);
        }
    }
    dynshape_spec *spec = finish(traffic);
    assert_spec_is(spec, "{'dynamic_shapes': {'mask': [1, 'ids_dim1 + kv_dim0'], "
                         "'ids': [1, 'ids_dim1'], 'kv': ['kv_dim0', 8]}, 'dims': {"
                         "'ids_dim1': {'min': 1, 'max': 60, 'derived': [], 'opt': 1}, "
                         "'kv_dim0': {'min': 0, 'max': 63, 'derived': [], 'opt': 0}}, "
                         "'sums': ['ids_dim1 + kv_dim0'], "
                         "'constraints': ['ids_dim1 + kv_dim0 <= 64']}");
    dynshape_spec_free(spec);
}

static void a_long_log_takes_no_more_memory(void **state) {
    (void)state;
    size_t attempts[2] = {0};
    dynshape_traffic *traffic = new_traffic();
    dynshape_inputs *request = NULL;
    for (int size = 0; size < 30000; size++) {
        char line[LINE_BYTES];
        (void)snprintf(line, sizeof line, size % 2 ? "{'x': [%d], 'y': 1}" : "{'y': 1, 'x': [%d]}",
                       size);
        request = inputs_or_fail(line);
        watch_allocations(0);
        const dynshape_status status = dynshape_traffic_add(traffic, request, 1, NULL);
        attempts[size >= 5000] += stop_watching_allocations().attempts;
        assert_int_equal(status, DYNSHAPE_OK);
        dynshape_inputs_free(request);
    }
    assert_int_not_equal(attempts[0], 0);
    assert_int_equal(attempts[1], 0);
    dynshape_traffic_free(traffic);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    static const char *const log[] = {"{'a': [1, 1, 2], 'b': [3]}", "{'b': [6], 'a': [2, 2, 4]}",
                                      "{'a': [2, 5, 7], 'b': [1]}"};
    dynshape_inputs *requests[COUNT_OF(log)];
    for (size_t i = 0; i < COUNT_OF(log); i++) {
        requests[i] = inputs_or_fail(log[i]);
    }
    for (size_t failing = 1, attempts = 1; failing <= attempts + 1; failing++) {
        dynshape_traffic *traffic = NULL;
        dynshape_spec *spec = NULL;
        watch_allocations(failing);
        dynshape_status status = dynshape_traffic_new(&traffic);
        for (size_t i = 0; status == DYNSHAPE_OK && i < COUNT_OF(log); i++) {
            status = dynshape_traffic_add(traffic, requests[i], i + 1, NULL);
        }
        status = status == DYNSHAPE_OK ? dynshape_traffic_spec(traffic, NULL, &spec) : status;
        dynshape_spec_free(spec);
        dynshape_traffic_free(traffic);
        const struct allocation_counts counts = stop_watching_allocations();
        attempts = counts.attempts;
        assert_int_equal(counts.live, 0);
        assert_int_equal(status, failing <= attempts ? DYNSHAPE_NO_MEMORY : DYNSHAPE_OK);
    }
    for (size_t i = 0; i < COUNT_OF(log); i++) {
        dynshape_inputs_free(requests[i]);
    }
}

static void no_request_is_misuse(void **state) {
    (void)state;
    dynshape_traffic *traffic = new_traffic();
    dynshape_spec *spec = NULL;
    assert_int_equal(dynshape_traffic_spec(traffic, NULL, &spec), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_traffic_add(traffic, NULL, 1, NULL), DYNSHAPE_MISUSE);
    add_size(traffic, 1);
    dynshape_spec_free(finish(traffic));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_requests_show_no_structure),
        cmocka_unit_test(four_show_steps_and_derived_dims_in_any_key_order),
        cmocka_unit_test(four_even_sizes_are_luck),
        cmocka_unit_test(non_tensors_stay_open),
        cmocka_unit_test(another_structure_is_refused_and_not_counted),
        cmocka_unit_test(realistic_specs_come_back_from_their_samples),
        cmocka_unit_test(samples_of_any_spec_are_accepted),
        cmocka_unit_test(any_log_is_accepted),
        cmocka_unit_test(the_commonest_size_is_found_among_many),
        cmocka_unit_test(counts_follow_an_axis_that_parts_from_another),
        cmocka_unit_test(a_decoders_limit_becomes_a_constraint),
        cmocka_unit_test(a_long_log_takes_no_more_memory),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(no_request_is_misuse)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
