/* A spec flattened into lists of comparisons, so that checking by slot is a few tight loops. */
#ifndef SPEC_PLAN_H
#define SPEC_PLAN_H

#include <dynshape/spec.h>

/* In the order in which they must run. */
enum step_kind {
    STEP_RANK,     /* the slot has the rank `value` */
    STEP_BIND,     /* the axis is the first to give its root a value */
    STEP_CONSTANT, /* the axis has the size `value` */
    STEP_SAME,     /* the axis equals the root of index `value` */
    STEP_COMPUTED, /* the axis equals its form, or lies within its hint's bounds */
    STEP_TWIN,     /* the slot has the same shape as the earlier slot `value` */
    STEP_OPTIONAL, /* the slot may be absent; if it is not, its rank and hints apply */
    STEP_LISTED,   /* the root of index `value` is one of its values */
    STEP_KINDS
};

/* The size limit of a document does not bind a builder, so plan_spec checks that these fit. */
struct plan_step {
    uint32_t slot;
    uint32_t axis;
    int64_t value;
};

/* The steps of kind k run from starts[k] to starts[k + 1]. */
struct plan {
    const struct plan_step *starts[STEP_KINDS + 1];
};

/* Fills in the plan of a spec whose slots are stored. A failure shows in the spec's arena. */
void plan_spec(dynshape_spec *spec);

/* Whether the spec gives no size for a slot, so that a caller may leave it out. */
bool slot_is_optional(const dynshape_node *leaf);

#endif
