/* Finds the axes at which one spec accepts sizes that another refuses. */
#ifndef ANALYSIS_DIFF_CONTAINMENT_H
#define ANALYSIS_DIFF_CONTAINMENT_H

#include "analysis/diff/region.h"

/* An axis that two specs have in common. */
struct shared_axis {
    const dynshape_node *leaves[2]; /* in the old spec and in the new */
    size_t index;
    bool is_described; /* a change has been listed for it */
};

enum side { SIDE_OLD, SIDE_NEW };

enum escape_kind {
    ESCAPE_RANGE,     /* the size is outside the other spec's range */
    ESCAPE_MULTIPLE,  /* it falls between the other spec's steps */
    ESCAPE_CONSTANT,  /* the other spec has another constant size */
    ESCAPE_RELATION,  /* the other spec computes another size from other axes */
    ESCAPE_VALUE,     /* it is not among the other spec's `values` */
    ESCAPE_CONSTRAINT /* the sizes together break a constraint of the other spec */
};

struct escape {
    struct shared_axis *axis; /* for a constraint, that of its first root that has one */
    enum escape_kind kind;
    int64_t size;
    const struct shared_axis *anchor; /* of a relation: the axis that gives its first root */
    const struct constraint *constraint;
    bool is_unsettled; /* it was neither found nor ruled out, so there is no size and no point */
};

/* Called while the region's point is at the inputs that escape. */
typedef void escape_handler(void *context, const struct escape *escape);

/* `region` is that of the spec on `side`, and `other` is the spec on the other side. Finds an
 * escape if there is any, and at most one an axis or a constraint. A failure shows in `arena`. */
void find_escapes(struct region *region, enum side side, const dynshape_spec *other,
                  struct shared_axis *axes, size_t axis_count, struct arena *arena,
                  escape_handler *handle, void *context);

#endif
