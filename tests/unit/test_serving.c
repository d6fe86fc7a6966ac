#include "support/allocations.h"
#include "support/small_spec.h"
#include "support/specs.h"
#include "support/unit.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

#define SHAPE(...)                                                                                 \
    { (const int64_t[]){__VA_ARGS__}, sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t) }

enum { IDS, MASK, KEYS, VALUES, MODE, SCALE, TOP_K, NULLS, SLOTS };
enum { B, P, S, UNUSED, DIMS };

static const char decoder[] = SPEC_WITH_SUMS(
    "{'ids': ['b', 's'], 'mask': ['b', 'p + s'], 'kv': [{'k': ['b', 'p', 8], 'k.v': ['b', 'p', "
    "8]}],"
    " 'mode': null, 'scale': [], 'top_k': '_DimHint.DYNAMIC(max=9)', 'nulls': [null, null]}",
    DIM("b", 1, 8, "") "," DIM("p", 0, 99, "") "," DIM("s", 1, 50, "") "," DIM("u", 1, 2, ""),
    "'p + s'");

static const dynshape_shape request[SLOTS] = {SHAPE(2, 3), SHAPE(2, 8), SHAPE(2, 5, 8),
                                              SHAPE(2, 5, 8)};

static void slots_are_found_by_their_paths(void **state) {
    (void)state;
    static const char *const strangers[] = {"",         "id",     "kv",    "kv[1].k",
                                            "kv[-1].k", "kv[0]k", "ids[0]"};
    dynshape_spec *spec = spec_or_fail(decoder);
    assert_int_equal(dynshape_slot_count(spec), SLOTS);
    assert_null(dynshape_slot_node(spec, SLOTS));
    for (size_t slot = 0; slot < SLOTS; slot++) {
        char *path = NULL;
        size_t found = SLOTS;
        assert_int_equal(dynshape_node_path(dynshape_slot_node(spec, slot), &path), DYNSHAPE_OK);
        assert_true(dynshape_slot_find(spec, path, &found));
        assert_int_equal(found, slot);
        dynshape_free(path);
    }
    assert_true(dynshape_slot_find(spec, "kv[0].k.v", NULL));
    for (size_t i = 0; i < COUNT_OF(strangers); i++) {
        assert_false(dynshape_slot_find(spec, strangers[i], NULL));
    }
    dynshape_spec_free(spec);
}

static void each_slot_is_judged_without_allocating(void **state) {
    (void)state;
    const struct {
        size_t slot;
        dynshape_shape shape;
        const char *rules;
    } cases[] = {{MODE, SHAPE(7, 7), ""},
                 {TOP_K, SHAPE(9), ""},
                 {NULLS, SHAPE(4, 0), ""},
                 {IDS, SHAPE(9, 3), "out-of-range"},
                 {IDS, SHAPE(INT64_MIN, 3), "out-of-range"},
                 {IDS, {NULL, 0}, "rank-mismatch"},
                 {MASK, SHAPE(2, 6), "size-mismatch"},
                 {VALUES, SHAPE(2, 5, 7), "size-mismatch"},
                 {VALUES, SHAPE(2, 5), "rank-mismatch"},
                 {SCALE, SHAPE(1), "rank-mismatch"},
                 {TOP_K, SHAPE(10), "out-of-range"},
                 {NULLS, SHAPE(4), "rank-mismatch"},
                 {NULLS, SHAPE(4, -1), "out-of-range"}};
    dynshape_spec *spec = spec_or_fail(decoder);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        dynshape_shape shapes[SLOTS];
        int64_t bindings[DIMS];
        memcpy(shapes, request, sizeof shapes);
        shapes[cases[i].slot] = cases[i].shape;
        watch_allocations(0);
        const bool fits = dynshape_fits(spec, shapes, bindings);
        assert_int_equal(stop_watching_allocations().attempts, 0);
        assert_int_equal(fits, *cases[i].rules == '\0');
        if (fits) {
            assert_memory_equal(bindings, ((int64_t[]){2, 5, 3, DYNSHAPE_UNBOUND}),
                                sizeof bindings);
        }

        dynshape_findings *findings = findings_or_fail();
        watch_allocations(0);
        assert_int_equal(dynshape_explain_shapes(spec, shapes, findings) == DYNSHAPE_OK, fits);
        assert_true(stop_watching_allocations().attempts > 0); /* so the counter does count */
        assert_rules(findings, cases[i].rules, cases[i].rules);
        dynshape_findings_free(findings);
    }
    dynshape_spec_free(spec);
}

static void assert_every_check_says(const dynshape_spec *spec, const int64_t *sizes, bool fits) {
    const dynshape_shape shapes[] = {{sizes, 2}, {sizes + 2, 2}};
    int64_t by_slot[SMALL_ROOTS];
    int64_t by_document[SMALL_ROOTS];
    char json[128];
    (void)snprintf(json, sizeof json, "[[%" PRId64 ", %" PRId64 "], [%" PRId64 ", %" PRId64 "]]",
                   sizes[0], sizes[1], sizes[2], sizes[3]);
    dynshape_inputs *inputs = inputs_or_fail(json);
    REQUIRE(dynshape_fits(spec, shapes, by_slot) == fits &&
                (dynshape_explain_shapes(spec, shapes, NULL) == DYNSHAPE_OK) == fits &&
                (dynshape_check(spec, inputs, 0, NULL, by_document) == DYNSHAPE_OK) == fits,
            "%s against %s", json, dump_or_fail(spec));
    if (fits) {
        assert_memory_equal(by_slot, by_document, sizeof by_slot);
    }
    dynshape_inputs_free(inputs);
}

static void verdicts_agree_with_enumeration(void **state) {
    (void)state;
    size_t tried[2] = {0, 0};
    for (uint64_t seed = 0; seed < 2000; seed++) {
        struct prng prng = {seed};
        const struct small_spec small = random_small_spec(&prng, seed % 2 ? INT64_MAX - 20 : 0);
        dynshape_spec *spec = build_small_spec(&small);
        struct small_sizes points[SMALL_MOST_POINTS];
        const size_t count = spec ? enumerate_small_spec(&small, points) : 0;
        for (size_t i = 0; i < count; i += 3) {
            int64_t *size = &points[i].of_axis[prng_below(&prng, SMALL_AXES)];
            *size += prng_between(&prng, *size ? -1 : 0, 1);
            const bool fits = small_spec_accepts(&small, &points[i]);
            assert_every_check_says(spec, points[i].of_axis, fits);
            tried[fits]++;
        }
        dynshape_spec_free(spec);
    }
    assert_true(tried[0] > 1000 && tried[1] > 1000);
}

/* Returns NULL if every verdict was right. `make test-threads` runs this under ThreadSanitizer. */
static void *serve(void *spec) {
    const dynshape_shape bad_request[SLOTS] = {SHAPE(2, 3), SHAPE(2, 9), SHAPE(2, 5, 8),
                                               SHAPE(2, 5, 8)};
    dynshape_findings *findings = NULL;
    bool is_right = dynshape_findings_new(&findings) == DYNSHAPE_OK;
    for (int round = 0; round < 500 && is_right; round++) {
        int64_t bindings[DIMS];
        is_right = dynshape_fits(spec, request, bindings) && bindings[P] == 5 &&
                   !dynshape_fits(spec, bad_request, bindings) &&
                   dynshape_explain_shapes(spec, bad_request, findings) == DYNSHAPE_INVALID;
        dynshape_findings_clear(findings);
    }
    dynshape_findings_free(findings);
    return is_right ? NULL : spec;
}

static void threads_share_one_spec(void **state) {
    (void)state;
    dynshape_spec *spec = spec_or_fail(decoder);
    pthread_t threads[8];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, serve, spec), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *failure = NULL;
        assert_int_equal(pthread_join(threads[i], &failure), 0);
        assert_null(failure);
    }
    dynshape_spec_free(spec);
}

struct race {
    pthread_barrier_t start;
    dynshape_spec *spec;
    dynshape_inputs *inputs;
};

static void *use_flat_names(void *context) {
    struct race *race = context;
    size_t slot = SLOTS;
    pthread_barrier_wait(&race->start);
    const bool is_right = dynshape_slot_find(race->spec, "kv_0_k", &slot) && slot == 0 &&
                          dynshape_check(race->spec, race->inputs, 0, NULL, NULL) == DYNSHAPE_OK;
    return is_right ? NULL : race;
}

/* A spec indexes its flat names at their first use, so each round has a new one. */
static void threads_race_to_the_first_flat_name(void **state) {
    (void)state;
    pthread_t threads[4];
    struct race race = {.inputs = inputs_or_fail("{'kv_0_k': [2, 8], 'kv.0.v': [2, 4]}")};
    assert_int_equal(pthread_barrier_init(&race.start, NULL, COUNT_OF(threads)), 0);
    for (int round = 0; round < 100; round++) {
        race.spec =
            spec_or_fail(SPEC("{'kv': [{'k': ['b', 8], 'v': ['b', 4]}]}", DIM("b", 1, 8, "")));
        for (size_t i = 0; i < COUNT_OF(threads); i++) {
            assert_int_equal(pthread_create(&threads[i], NULL, use_flat_names, &race), 0);
        }
        for (size_t i = 0; i < COUNT_OF(threads); i++) {
            void *failure = NULL;
            assert_int_equal(pthread_join(threads[i], &failure), 0);
            assert_null(failure);
        }
        dynshape_spec_free(race.spec);
    }
    pthread_barrier_destroy(&race.start);
    dynshape_inputs_free(race.inputs);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(slots_are_found_by_their_paths),
                                       cmocka_unit_test(each_slot_is_judged_without_allocating),
                                       cmocka_unit_test(verdicts_agree_with_enumeration),
                                       cmocka_unit_test(threads_share_one_spec),
                                       cmocka_unit_test(threads_race_to_the_first_flat_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
