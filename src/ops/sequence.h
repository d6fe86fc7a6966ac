/* Sequences of tensors, whose length may be symbolic, and tensors that stand for every turn of a
 * loop. None of these stops a step; each gives NULL if memory runs out. */
#ifndef OPS_SEQUENCE_H
#define OPS_SEQUENCE_H

#include "ops/elements.h"

/* Called only for an index that may be below the length. */
typedef const struct tensor *item_rule(const struct sequence *sequence, const struct expr *index);

struct sequence {
    const struct expr *length;
    item_rule *item;
    const void *context;
    size_t depth; /* of the sequences that `item` asks in turn */
};

/* TENSOR_UNKNOWN if the items that it may be differ in rank, and TENSOR_UNREACHED if there is none.
 */
const struct tensor *item_at(const struct tensor *sequence, const struct expr *index);

struct tensor *new_sequence(struct run *run, enum element_type type, struct sequence sequence);

/* `items` is not copied. */
struct tensor *listed_sequence(struct run *run, enum element_type type,
                               const struct tensor *const *items, size_t count);

/* The items of a sequence made by listed_sequence, else NULL. */
const struct tensor *const *listed_items(const struct tensor *sequence);

/* A symbol that goes through 0..count-1, where it is below `count`. */
const struct expr *turn_symbol(struct run *run, const struct expr *count);

/* What a subgraph gave when it was run once for all turns. */
struct turn_result {
    const struct tensor *tensor;
    const struct expr *turn;
    uint32_t first_inner_id; /* symbols from here on were made within, and differ at each turn */
};

const struct expr *expr_at_turn(const struct turn_result *result, const struct expr *e,
                                const struct expr *turn);

/* With its shape only. */
struct tensor *tensor_at_turn(const struct turn_result *result, const struct expr *turn);

/* The tensor that is `then` where the condition holds and `otherwise` elsewhere. It is
 * TENSOR_UNKNOWN if they differ in rank or kind. */
const struct tensor *either_tensor(const struct expr *condition, const struct tensor *then,
                                   const struct tensor *otherwise);

#endif
