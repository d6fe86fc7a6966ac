/* The dims of a spec while fixes are applied to them. */
#ifndef ANALYSIS_REFINEMENT_H
#define ANALYSIS_REFINEMENT_H

#include "analysis/fix_log.h"
#include "model/spec.h"

/* a*dim + b, or the size b if `dim` is NULL and `a` is 0. */
struct relation {
    struct refined_dim *dim;
    int64_t a;
    int64_t b;
};

struct refined_dim {
    const char *name;
    struct relation value; /* 1*itself + 0 while it is a root */
    const struct fix *fix; /* the latest to change it, or NULL */
    dynshape_range range;  /* of a root */
    bool is_new;           /* the spec does not have it */
    bool is_needed;        /* it is on the right side of a fix */
    bool has_min;          /* a fix has set this bound */
    bool has_max;
};

struct refinement {
    const dynshape_spec *spec;
    struct reporter *reporter;
    struct arena *arena;
    struct fix_list fixes;
    struct refined_dim *dims; /* the spec's by index, then the new roots */
    size_t dim_count;
    struct map names;
    struct refined_dim **chain; /* scratch, with room for every dim */
};

static inline bool is_root(const struct refined_dim *dim) {
    return dim->value.dim == dim;
}

/* Makes `value` into a*value + b. Returns false, and leaves it, on overflow. */
bool relation_scale(struct relation *value, int64_t a, int64_t b);

static inline bool is_well(const struct refinement *refinement) {
    return !refinement->reporter->errors && !refinement->arena->failed;
}

/* Reports "the fix ... `cause`". */
void refuse_fix(struct refinement *refinement, const struct fix *fix, const char *cause);

/* NULL for a size or an unknown name. */
struct refined_dim *dim_of_side(const struct refinement *refinement, const struct fix_side *side);

/* A side of `fix` in terms of a root. Returns false, having reported it, on overflow. */
bool resolve_side(struct refinement *refinement, const struct fix *fix, const struct fix_side *side,
                  struct relation *value);

/* Rewrites the value of `dim`, and of all on the way, in terms of a root. Returns as above. */
bool shorten_chain(struct refinement *refinement, struct refined_dim *dim);

#endif
