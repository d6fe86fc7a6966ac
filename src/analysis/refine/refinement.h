/* The dims of a spec while suggestions are applied to them. */
#ifndef ANALYSIS_REFINE_REFINEMENT_H
#define ANALYSIS_REFINE_REFINEMENT_H

#include "analysis/refine/suggestion_log.h"
#include "spec/spec.h"

/* scale*dim + offset, or the size `offset` if `dim` is NULL and `scale` is 0. */
struct relation {
    struct refined_dim *dim;
    int64_t scale;
    int64_t offset;
};

struct refined_dim {
    const char *name;
    struct relation value;                     /* 1*itself + 0 while it is a root */
    const struct torch_suggestion *changed_by; /* the latest to change it, or NULL */
    struct interval range;                     /* of a root */
    bool has_max;                              /* as for a dim of a spec */
    const int64_t *values;                     /* likewise */
    size_t value_count;
    bool is_new;          /* the spec does not have it */
    bool is_built_on;     /* it is on the right side of a suggestion */
    bool is_min_replaced; /* by a suggestion */
    bool is_max_replaced;
    int64_t largest_scale; /* that it has on a right side */
};

struct refinement {
    const dynshape_spec *spec;
    struct reporter *reporter;
    struct arena *arena;
    struct suggestion_list suggestions;
    struct refined_dim *dims; /* the spec's by index, then the new roots */
    size_t dim_count;
    struct map names;
    const struct torch_suggestion ***hint_replacements; /* by slot, then NULL or by axis */
    struct refined_dim **chain;                         /* scratch, with room for every dim */
};

static inline bool is_root(const struct refined_dim *dim) {
    return dim->value.dim == dim;
}

static inline dynshape_range refined_range(const struct refined_dim *root) {
    return range_as_stated(root->range, root->has_max);
}

/* Makes `value` into a*value + b. Returns false, and leaves it, on overflow. */
bool relation_scale(struct relation *value, int64_t a, int64_t b);

static inline bool has_no_fault(const struct refinement *refinement) {
    return !refinement->reporter->errors && !refinement->arena->failed;
}

/* Reports "the fix ... `cause`". */
void refuse_suggestion(struct refinement *refinement, const struct torch_suggestion *suggestion,
                       const char *cause);

/* NULL for a size or an unknown name. */
struct refined_dim *dim_of_side(const struct refinement *refinement,
                                const struct suggestion_side *side);

/* A side of `suggestion` in terms of a root. Returns false, having reported it, on overflow. */
bool resolve_side(struct refinement *refinement, const struct torch_suggestion *suggestion,
                  const struct suggestion_side *side, struct relation *value);

/* Rewrites the value of `dim`, and of all on the way, in terms of a root. Returns as above. */
bool shorten_chain(struct refinement *refinement, struct refined_dim *dim);

#endif
