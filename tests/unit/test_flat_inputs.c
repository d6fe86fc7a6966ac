/* Flat names for the slots of a nested spec. tests/cli/flat-names.md has whole requests. */
#include "support/specs.h"
#include "support/unit.h"

#include <pthread.h>

static const char nested[] =
    SPEC("{'Ids': [1], 'kv': [{'K': [2], 'v': [3]}], 'a': {'b_c': [4], 'b': {'c': [5]}, 'd': [6]},"
         " 'a_d': [[7]]}",
         "");

enum { NONE = 99 };

static size_t slot_of(const dynshape_spec *spec, const char *name) {
    size_t slot = NONE;
    return dynshape_slot_find(spec, name, &slot) ? slot : NONE;
}

static void slots_are_found_by_flat_names(void **state) {
    (void)state;
    static const struct {
        const char *name;
        size_t slot;
    } cases[] = {{"ids", 0},       {"kv_0_K", 1}, {"kv.0.K", 1},    {"kv_0_k", 1},
                 {"kv_0_v", 2},    {"a.b_c", 3},  {"a.b.c", 4},     {"a_d_0", 6},
                 {"a_b_c", NONE},  {"a_d", NONE}, {"kv_0", NONE},   {"kv_1_v", NONE},
                 {"kv.0_v", NONE}, {"", NONE},    {"kv_00_v", NONE}};
    dynshape_spec *spec = spec_or_fail(nested);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (slot_of(spec, cases[i].name) != cases[i].slot) {
            fail_msg("wrong slot for \"%s\"", cases[i].name);
        }
    }
    dynshape_spec_free(spec);
}

static void *find_in_thread(void *spec) {
    return slot_of(spec, "kv_0_v") == 2 ? NULL : spec;
}

static void threads_may_be_the_first_to_ask(void **state) {
    (void)state;
    for (int round = 0; round < 20; round++) {
        dynshape_spec *spec = spec_or_fail(nested);
        pthread_t threads[4];
        for (size_t i = 0; i < COUNT_OF(threads); i++) {
            assert_int_equal(pthread_create(&threads[i], NULL, find_in_thread, spec), 0);
        }
        for (size_t i = 0; i < COUNT_OF(threads); i++) {
            void *failure = NULL;
            assert_int_equal(pthread_join(threads[i], &failure), 0);
            assert_null(failure);
        }
        dynshape_spec_free(spec);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(slots_are_found_by_flat_names),
                                       cmocka_unit_test(threads_may_be_the_first_to_ask)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
