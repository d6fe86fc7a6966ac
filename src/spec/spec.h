/* The inside of a spec. */
#ifndef SPEC_SPEC_H
#define SPEC_SPEC_H

#include "spec/plan.h"
#include "spec/tree.h"

#define TREE_KEY "dynamic_shapes"

struct dim {
    const char *name;
    struct interval range;
    bool has_max;       /* tells a max of 2^63-1 from null, which takes the same sizes */
    dynshape_term self; /* the one term of the dim as a form; `self.dim` is its index */
    origin_t origin;
    origin_t max_origin;
    const char **derived; /* canonical, sorted, without repeats */
    size_t derived_count;
    const int64_t
        *values; /* if there are any, the only sizes: ascending, from the min to the max */
    size_t value_count;
    int64_t greatest; /* of a finished spec: the max, or less if the constraints allow no more */
    bool has_opt;
    int64_t opt; /* a size that the root takes by itself; with others it may break a constraint */
};

struct dynshape_spec {
    struct arena arena; /* holds all of the spec, this struct too */
    struct source source;
    bool has_set_ranges; /* so it is no longer what its source says */
    const char *schema;  /* or NULL */
    dynshape_node *tree;
    struct dim *dims; /* sorted by name */
    size_t dim_count;
    const char **sums; /* canonical, sorted, without repeats */
    size_t sum_count;
    struct constraint *constraints; /* sorted by text, without repeats */
    size_t constraint_count;
    dynshape_node *outputs;      /* or NULL; its axes are sizes, formulas and nulls */
    const dynshape_node **slots; /* the leaves in document order */
    size_t slot_count;
    struct plan plan;
    struct flat_index *_Atomic flat_index; /* only through spec_flat_index */
};

/* An empty spec, or NULL. */
dynshape_spec *spec_new(void);

/* Gives the spec to the caller if `status` is DYNSHAPE_OK, and frees it if not. */
dynshape_status spec_hand_over(dynshape_spec *spec, dynshape_status status, dynshape_spec **result);

/* The flat names of a spec whose tree is a dict, or NULL if memory runs out. Few callers need them,
 * so they are indexed on first use; any number of threads may ask at once. */
const struct flat_index *spec_flat_index(const dynshape_spec *spec);

/* The index of the dim that `length` bytes name, which the spec must have. */
size_t spec_dim_named(const dynshape_spec *spec, const char *name, size_t length);

/* A form's least and greatest value; false if that exceeds INT64_MAX. */
bool form_min(const dynshape_spec *spec, const struct affine *form, int64_t *min);
bool form_max(const dynshape_spec *spec, const struct affine *form, int64_t *max);

bool form_is_unbounded(const dynshape_spec *spec, const struct affine *form);

/* The least and greatest size of an axis of a finished spec. */
struct interval axis_sizes(const dynshape_spec *spec, const dynshape_axis *axis);

/* Appends the canonical spelling. */
void form_write(struct buffer *out, const dynshape_spec *spec, const struct affine *form);

/* "2..64", or "2.." if unbounded. */
struct quoted range_text(dynshape_range range);

static inline dynshape_range dim_range(const struct dim *dim) {
    return range_as_stated(dim->range, dim->has_max);
}

/* Sets the pointer of the next finding to a dim, or to its `field` if that is not NULL. */
void point_to_dim(struct reporter *reporter, const char *name, const char *field);

/* These do so too, and return the place of the dim's name and of its max. */
struct place at_dim(struct reporter *reporter, const struct dim *dim);
struct place at_dim_max(struct reporter *reporter, const struct dim *dim);

#endif
