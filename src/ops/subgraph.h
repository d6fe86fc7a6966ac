/* For the rules that run a graph of their own, and join what several ways through it give. */
#ifndef OPS_SUBGRAPH_H
#define OPS_SUBGRAPH_H

#include "ops/rule.h"

/* Runs the graph where `condition` holds, and returns the tensors of its outputs. Its inputs get
 * `inputs`, in which NULL is one that is left out. */
const struct tensor **run_subgraph(struct step *step, const struct graph *graph,
                                   const struct tensor *const *inputs, size_t input_count,
                                   const struct expr *condition);

/* The tensor that is `then` where the condition holds and `otherwise` elsewhere. It is
 * TENSOR_UNKNOWN if they differ in rank or kind, and NULL if memory runs out. */
const struct tensor *either_tensor(const struct expr *condition, const struct tensor *then,
                                   const struct tensor *otherwise);

/* The rule of a node that calls one of the model's functions. */
void call_function(struct step *step);

#endif
