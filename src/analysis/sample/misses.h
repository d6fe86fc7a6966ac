/* Near misses: each changes one thing in inputs that fit, so that `check` is sure to refuse them.
 */
#ifndef ANALYSIS_SAMPLE_MISSES_H
#define ANALYSIS_SAMPLE_MISSES_H

#include "analysis/sample/space.h"

enum miss_kind {
    MISS_BELOW_MIN, /* of a root, on every axis that has it, or of one hint */
    MISS_ABOVE_MAX,
    MISS_BETWEEN_MULTIPLES, /* on every axis with the same form */
    MISS_BROKEN_EQUALITY,
    MISS_BROKEN_SUM,
    MISS_WRONG_SIZE,
    MISS_BETWEEN_VALUES, /* from here on, each size follows from the roots */
    MISS_PAST_CONSTRAINT,
    MISS_EXTRA_AXIS,
    MISS_MISSING_AXIS,
    MISS_MISSING_ARGUMENT,
    MISS_EXTRA_ARGUMENT, /* only for a spec with no arguments, which has no other miss */
    MISS_KIND_COUNT
};

struct miss {
    enum miss_kind kind;
    const dynshape_node *node; /* a leaf, or the argument that is left out */
    size_t axis;
    struct variables roots; /* those that a miss of `values` or a constraint sets */
    const int64_t *sizes;   /* one for each of them */
};

/* The kinds take turns, so that a short run is varied. A failure shows in `arena`. */
struct miss *list_misses(struct sample_space *space, struct arena *arena, size_t *count);

/* If the miss steps over an end of a root, puts the root at that end. Sets its `roots`. */
void miss_prepare(const struct miss *miss, const struct sample_space *space, int64_t *values);

/* What the miss makes of an axis whose size would be `size`, after miss_prepare. */
int64_t miss_size(const struct miss *miss, const dynshape_spec *spec, const dynshape_axis *axis,
                  int64_t size);

#endif
