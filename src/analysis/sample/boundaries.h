/* The samples that come before the random ones. Each is kept as the way to make it, since all of
 * their values together would take the square of the spec's size. */
#ifndef ANALYSIS_SAMPLE_BOUNDARIES_H
#define ANALYSIS_SAMPLE_BOUNDARIES_H

#include "analysis/sample/space.h"

enum boundary_kind {
    BOUNDARY_TOGETHER,   /* `variables` rise evenly until none can, but for `variable` */
    BOUNDARY_ALONE,      /* `variable` rises as near to `size` as it can */
    BOUNDARY_OVER_ZEROS, /* likewise, once those of `variables` that are 0 have taken a step */
    BOUNDARY_OPT         /* every root rises as near to its `opt` as it can */
};

struct boundary {
    enum boundary_kind kind;
    size_t variable; /* or SIZE_MAX */
    int64_t size;
    struct variables variables;
};

/* At least one. A failure shows in `arena`. */
struct boundary *list_boundaries(struct sample_space *space, struct arena *arena, size_t *count);

/* The values start lowest. */
void boundary_place(const struct boundary *boundary, struct sample_space *space, int64_t *values);

#endif
