/* Random numbers that are the same on every machine, so that a seed reproduces a failure. */
#ifndef SUPPORT_PRNG_H
#define SUPPORT_PRNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start from {seed}; any seed will do. */
struct prng {
    uint64_t state;
};

uint64_t prng_next(struct prng *prng);
size_t prng_below(struct prng *prng, size_t count);
bool prng_one_in(struct prng *prng, size_t count);

/* Both ends are included. */
int64_t prng_between(struct prng *prng, int64_t min, int64_t max);

#endif
