/* Specs with `values`, `opt` and `constraints`, small enough to enumerate. Each has one tensor, by
 * position, and the roots a, b and c. */
#ifndef SUPPORT_RESTRICTED_SPEC_H
#define SUPPORT_RESTRICTED_SPEC_H

#include "support/prng.h"

#include <dynshape/dynshape.h>

enum { ROOTS = 3, RANK = 4, WIDEST = 9, MOST_CONSTRAINTS = 2, MOST_TERMS = 3 };

struct restricted_root {
    int64_t min;
    unsigned taken; /* bit i: whether it takes min + i */
    int opt;        /* as a bit of `taken`, or -1 */
};

struct restricted_axis {
    int64_t coefficients[ROOTS];
    int64_t constant;
};

struct restricted_constraint {
    struct {
        int64_t coefficient; /* 0 if the term is not there */
        int powers[ROOTS];
    } terms[MOST_TERMS];
    int64_t bound; /* -1 if the constraint is not there */
};

struct restricted_spec {
    struct restricted_root roots[ROOTS];
    struct restricted_axis axes[RANK];
    struct restricted_constraint constraints[MOST_CONSTRAINTS];
};

struct restricted_point {
    int64_t roots[ROOTS];
    int64_t sizes[RANK];
};

/* By `seed`, the roots are small, or some are so large that sizes or products near 2^63. */
struct restricted_spec random_restricted(struct prng *prng, uint64_t seed);
void change_restricted(struct prng *prng, struct restricted_spec *model);

/* NULL if the spec does not load, as when a size would overflow. The text is the caller's. */
dynshape_spec *load_restricted(const struct restricted_spec *model, char **text);

bool restricted_takes(const struct restricted_root *root, int64_t value);

/* A bit for each constraint that the roots break. */
unsigned restricted_breaks(const struct restricted_spec *model, const int64_t *roots);

/* Steps through every point that the roots take, constraints aside. `position` starts at 0. */
bool next_restricted_point(const struct restricted_spec *model, size_t *position,
                           struct restricted_point *point);

#endif
