/* What the constraints leave of each range. */
#ifndef SPEC_EFFECTIVE_H
#define SPEC_EFFECTIVE_H

#include "spec/constraint.h"

/* Lowers each root's `greatest` to what the constraints allow. `minima` is as from least_point, and
 * ends as it began. */
void find_greatest_sizes(dynshape_spec *spec, int64_t *minima);

static inline bool dim_is_bounded(const struct dim *dim) {
    return dim->has_max || dim->greatest < INT64_MAX;
}

#endif
