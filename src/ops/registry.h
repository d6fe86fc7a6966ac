/* The one table of operators: for each its rule, and the names of its inputs and outputs. */
#ifndef OPS_REGISTRY_H
#define OPS_REGISTRY_H

#include "ops/rule.h"

/* Each family in turn; NULL past the last. */
const struct op_family *op_family_get(size_t index);

/* Enters every operator under its name. A failure shows in the arena. */
void index_ops(struct map *ops, struct arena *arena);

#endif
