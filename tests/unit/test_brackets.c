/* Counting brackets a word at a time, held against doing it byte by byte. */
#include "support/prng.h"
#include "support/unit.h"

#include "json/brackets.h"

enum { SEEDS = 50000, LONGEST = 48 };

static struct bracket_count count_slowly(const char *text, size_t length) {
    struct bracket_count count = {0};
    for (size_t i = 0; i < length; i++) {
        count.depth_change +=
            (text[i] == '{' || text[i] == '[') - (text[i] == '}' || text[i] == ']');
        if (text[i] == '"') {
            for (i++; i < length && text[i] != '"'; i++) {
                i += text[i] == '\\';
            }
            count.ends_in_string = i >= length;
        }
    }
    return count;
}

static void agrees_on_random_bytes(void **state) {
    (void)state;
    static const char common[] = "[]{}\"\" 1";
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct prng prng = {seed};
        char text[LONGEST];
        const size_t length = prng_below(&prng, LONGEST + 1);
        for (size_t i = 0; i < length; i++) {
            text[i] = common[prng_below(&prng, sizeof common)];
            if (prng_one_in(&prng, 4)) {
                text[i] = (char)(prng_one_in(&prng, 8) ? '\\' : prng_below(&prng, 256));
            }
        }
        const struct bracket_count fast = count_brackets(text, length);
        const struct bracket_count slow = count_slowly(text, length);
        REQUIRE(fast.depth_change == slow.depth_change &&
                    fast.ends_in_string == slow.ends_in_string,
                "the counts differ for seed %u", (unsigned)seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_on_random_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
