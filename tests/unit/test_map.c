/* The hash map, on keys that are easy to confuse: they differ in length or in one byte. */
#include "base/map.h"
#include "support/prng.h"
#include "support/unit.h"

enum { SEEDS = 50, STEPS = 4000, STEMS = 8, ENDINGS = 256, KEYS = STEMS * ENDINGS };

static void agrees_with_a_list_of_what_was_added(void **state) {
    (void)state;
    /* A stem is a run of "a", so keys are also prefixes of each other, and one is empty. */
    static char keys[KEYS][STEMS + 1];
    for (size_t i = 0; i < KEYS; i++) {
        memset(keys[i], 'a', i / ENDINGS);
        keys[i][i / ENDINGS] = (char)(i % ENDINGS);
    }
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct prng prng = {seed};
        struct arena arena = {0};
        struct map map = {0};
        const char *added[KEYS] = {0};
        for (size_t step = 0; step < STEPS; step++) {
            size_t i = prng_below(&prng, KEYS);
            i = i % ENDINGS ? i : 0; /* ending in NUL, it would equal a shorter key */
            assert_ptr_equal(map_get(&map, keys[i]), added[i]);
            assert_ptr_equal(map_add(&map, &arena, keys[i], keys[i]), added[i]);
            added[i] = keys[i];
        }
        assert_false(arena.failed);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_a_list_of_what_was_added)};
    return cmocka_run_group_tests_name("map", tests, NULL, NULL);
}
