/* The shapes that a spec accepts, as the image of its variables under affine forms. */
#ifndef ANALYSIS_DIFF_REGION_H
#define ANALYSIS_DIFF_REGION_H

#include "analysis/domain/search.h"

/* The variables are the roots, then one for each DYNAMIC hint that stands for its bounds. */
struct region {
    const dynshape_spec *spec;
    /* Narrowed so that moving one variable keeps to the constraints, and sizes within int64_t. */
    struct interval *ranges;
    int64_t *point;               /* at the low ends, except during a trial */
    const struct affine ***forms; /* by slot and axis; NULL where the size is not recorded */
    size_t variable_count;
    bool is_searched; /* the rest is set, by region_restrict */
    struct domain domain;
    struct domain_search search;
};

/* Returns false if memory runs out. */
bool region_of(struct region *region, const dynshape_spec *spec, bool counts_dynamic,
               struct arena *arena);

/* Takes in `values` and `constraints`. The region must not move after this. Returns false if memory
 * runs out. */
bool region_restrict(struct region *region, struct arena *arena);

/* The variable's next value above the point's, which is below the end of its range. */
int64_t region_next(const struct region *region, size_t variable);

static inline const struct affine *region_form(const struct region *region,
                                               const dynshape_node *leaf, size_t axis) {
    return region->forms[leaf->slot][axis];
}

/* Moves the point until the form just exceeds `limit`. Returns false if it cannot. Only for
 * a region that is not searched. */
bool region_raise_above(struct region *region, const struct affine *form, int64_t limit);

/* Puts the form's variables back. */
void region_reset(struct region *region, const struct affine *form);

/* Appends the inputs at the point. Returns false if a size there exceeds int64_t. */
bool region_write_point(const struct region *region, struct buffer *out);

#endif
