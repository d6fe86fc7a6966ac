/* The values of one node, given those of its operands. On single values this is evaluation. */
#ifndef SYMBOLIC_EXTENT_H
#define SYMBOLIC_EXTENT_H

#include "symbolic/expr.h"

#include <math.h>

union extent extent_of(const struct expr *e, const union extent *operands);

/* What two extents of `e` both allow. For integers that may be nothing. */
union extent extent_intersect(const struct expr *e, union extent a, union extent b);
union extent extent_hull(const struct expr *e, union extent a, union extent b);

static inline bool extent_is_finite(union extent real) {
    return isfinite(real.low) && isfinite(real.high);
}

#endif
