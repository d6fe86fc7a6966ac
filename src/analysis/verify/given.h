/* The sizes that a spec gives to a model's inputs, in the terms of a run. */
#ifndef ANALYSIS_VERIFY_GIVEN_H
#define ANALYSIS_VERIFY_GIVEN_H

#include "analysis/verify/pairing/pairing.h"
#include "ops/run.h"

/* An unbounded root is proved up to its minimum plus this. */
enum { UNBOUNDED_REACH = 1 << 20 };

/* One axis of an input, or the value of an integer. */
struct given_axis {
    const struct argument *argument;
    const dynshape_node *node;
    const dynshape_axis *stated; /* one of the node's; NULL under a null */
    size_t index;                /* among the input's axes */
    bool is_integer;
    struct stored_axis stored;
    const struct expr *size; /* always one that the spec allows */
    bool binds;              /* a symbol of the model was solved from it */

    /* Another axis that gave the one symbol of this one, and that the two sizes agree on it, be it
     * a whole number or not. Else NULL. */
    const struct given_axis *source;
    const struct expr *agrees;
};

/* Neighbours among the given axes. */
struct given_shape {
    size_t first;
    size_t rank;
    bool is_known;
    bool is_integer;
    const struct given_shape *items; /* of a sequence that the spec lists, else NULL */
};

struct given_inputs {
    struct input_pairing pairing;
    struct given_axis *axes;
    size_t axis_count;
    struct given_shape *by_value; /* all of these are empty unless the two sides pair */
    struct given_shape *by_slot;
    struct given_axis *fixed; /* for the run's first requirements, which are of size-mismatch */
    size_t fixed_count;
};

static inline struct interval within_reach(struct interval range) {
    if (range.low == NO_LOWER_BOUND) {
        range.low = interval_add(interval_point(range.high < 0 ? range.high : 0),
                                 interval_point(-UNBOUNDED_REACH))
                        .low;
    }
    if (range.high >= AFFINE_MAX) {
        range.high = interval_add(interval_point(range.low < 0 ? 0 : range.low),
                                  interval_point(UNBOUNDED_REACH))
                         .high;
    }
    return range;
}

/* bind_symbols.c: binds the model's symbols from the axes that have a size, and gives one to each
 * of the others. */
void bind_model_symbols(struct run *run, struct given_axis *axes, size_t count);

/* input_conditions.c: what the model asks of the given sizes by its declaration alone. */
void require_declared_sizes(struct run *run, struct given_inputs *given);

#endif
