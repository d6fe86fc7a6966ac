#include "support/prng.h"

/* SplitMix64, whose neighbouring seeds give unrelated streams. */
uint64_t prng_next(struct prng *prng) {
    prng->state += UINT64_C(0x9E3779B97F4A7C15);
    uint64_t bits = prng->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

size_t prng_below(struct prng *prng, size_t count) {
    return count ? (size_t)(prng_next(prng) % count) : 0;
}

bool prng_one_in(struct prng *prng, size_t count) {
    return prng_below(prng, count) == 0;
}

int64_t prng_between(struct prng *prng, int64_t min, int64_t max) {
    return min + (int64_t)(prng_next(prng) % ((uint64_t)(max - min) + 1));
}
