/* Specs of two tensors over tiny ranges, kept as numbers too, so that a test can work out what they
 * accept without the library. */
#ifndef SUPPORT_SMALL_SPEC_H
#define SUPPORT_SMALL_SPEC_H

#include "support/prng.h"

#include <dynshape/dynshape.h>

enum { SMALL_ROOTS = 3, SMALL_AXES = 4, SMALL_MOST_POINTS = 64 };

struct small_spec {
    int64_t min[SMALL_ROOTS], max[SMALL_ROOTS];
    int64_t coefficients[SMALL_AXES][SMALL_ROOTS];
    int64_t constants[SMALL_AXES];
};

struct small_sizes {
    int64_t of_axis[SMALL_AXES]; /* two to a tensor */
};

/* Every size is at least `base`, which may be close to 2^63. */
struct small_spec random_small_spec(struct prng *prng, int64_t base);

/* Changes one thing, which may or may not change what the spec accepts. */
void mutate_small_spec(struct prng *prng, struct small_spec *small);

/* NULL if the numbers make no sound spec. */
dynshape_spec *build_small_spec(const struct small_spec *small);

/* Lists all that a sound spec accepts, and returns how many there are. */
size_t enumerate_small_spec(const struct small_spec *small,
                            struct small_sizes points[SMALL_MOST_POINTS]);

bool small_spec_accepts(const struct small_spec *small, const struct small_sizes *sizes);

#endif
