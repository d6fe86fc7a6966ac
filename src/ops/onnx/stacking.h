/* The outputs of Loop and Scan that stack what each turn gives, along a new first axis. */
#ifndef OPS_ONNX_STACKING_H
#define OPS_ONNX_STACKING_H

#include "ops/subgraph.h"

/* `count` is at least 1. */
void stack_items(struct step *step, size_t output, const struct tensor *const *items, size_t count);

/* `declared` is the body's output, from which the runtime takes the shape if there is no turn. */
void stack_nothing(struct step *step, size_t output, const struct value *declared);
void stack_turns(struct step *step, size_t output, const struct turn_result *result,
                 const struct expr *turns, const struct value *declared);

/* Asks that every turn gives the shape of the first, which is returned. */
const struct tensor *first_of_turns(struct step *step, const struct turn_result *result,
                                    const struct expr *turns);

#endif
