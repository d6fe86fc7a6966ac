/* The part of a spec that is left, while it is narrowed. It knows nothing of models. */
#ifndef ANALYSIS_INFER_REGION_H
#define ANALYSIS_INFER_REGION_H

#include "spec/spec.h"
#include "symbolic/expr.h"

enum { NO_VALUE = -1 };

/* A dim of the given spec, and the root that has its name now, if any does. */
struct region_dim {
    const struct expr *symbol; /* the root; its own bounds are every size */
    const struct expr *given;  /* the given spec's dim, as a form over the roots */
    const struct expr *tried;  /* likewise for the root of the latest region_spec */
    size_t appearance;         /* the place of its first axis among all of them */
    bool is_root;
    bool has_max;
    struct interval range;
    int64_t *values; /* or NULL */
    size_t value_count;
    int64_t opt;     /* this and the next may be NO_VALUE */
    int64_t example; /* which the range goes on holding */
};

/* Start with region_start and end with region_free. It must not move. */
struct region {
    struct arena arena; /* a failure shows here */
    struct algebra algebra;
    const dynshape_spec *spec;
    struct region_dim *dims;
    const struct expr **constraints; /* polynomials over the roots, each at most 0 */
    size_t constraint_count;
    bool is_void; /* a change left no shape, or overflowed */
};

/* region_spec.c */
bool region_start(struct region *region, const dynshape_spec *spec);
void region_free(struct region *region);

/* `name` is the spec's file name for findings. */
dynshape_status region_spec(struct region *region, const char *name, dynshape_spec **spec);

/* These spell as a spec does. */
void write_polynomial(struct buffer *out, const struct expr *polynomial);
void write_constraint(struct buffer *out, const struct expr *excess);

/* region.c */
struct region_dim *region_dim_named(const struct region *region, const char *name);

/* An expression over the dims of the latest region_spec, in the region's terms. */
const struct expr *region_translate(struct region *region, const struct expr *e);

/* Keeps the values of a root that lie in `sizes`, in steps of `stride` from its low end. A high end
 * of NO_UPPER_BOUND sets no max. */
void region_narrow(struct region *region, struct region_dim *dim, struct interval sizes,
                   int64_t stride);

/* These keep the shapes at which a polynomial is 0, and at most 0. They return false, having
 * changed nothing, if no spec can say that. */
bool region_equate(struct region *region, const struct expr *difference);
bool region_constrain(struct region *region, const struct expr *excess);

/* Whether it is a constant plus positive multiples of products of up to `degree` symbols. */
bool is_rising_polynomial(const struct expr *e, size_t degree);

/* False if the ranges imply it, or another constraint on the same sum does. */
bool is_constraint_needed(const struct region *region, size_t index);

/* Its bounds over the ranges of the roots. */
struct interval region_bounds(const struct region *region, const struct expr *polynomial);

#endif
