/* For the rules that run a graph of their own. */
#ifndef OPS_SUBGRAPH_H
#define OPS_SUBGRAPH_H

#include "ops/rule.h"
#include "ops/sequence.h"

/* A tensor of one known value that belongs to no node. */
const struct tensor *scalar_tensor(struct step *step, enum element_type type,
                                   const struct expr *value);

/* The tensor, which must be of this kind, else the step gives up. */
const struct tensor *of_kind(struct step *step, const struct tensor *tensor, enum tensor_kind kind);

/* Runs the graph where `condition` holds, and returns the tensors of its outputs. Its inputs get
 * `inputs`, in which NULL is one that is left out. */
const struct tensor **run_subgraph(struct step *step, const struct graph *graph,
                                   const struct tensor *const *inputs, size_t input_count,
                                   const struct expr *condition);

/* The rule of a node that calls one of the model's functions. */
void call_function(struct step *step);

#endif
