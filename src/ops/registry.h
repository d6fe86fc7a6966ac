/* The one table of operators: for each its rule, and the names of its inputs and outputs. */
#ifndef OPS_REGISTRY_H
#define OPS_REGISTRY_H

#include "ops/rule.h"

/* Each family in turn; NULL past the last. */
const struct op_family *op_family_get(size_t index);

/* Enters every operator under its name. A failure shows in the arena. */
void index_ops(struct map *ops, struct arena *arena);

/* One of an operator's `inputs` or `outputs`, without its marks. */
struct port {
    const char *name; /* not terminated */
    size_t length;
    bool is_weight;
    bool is_optional;
    bool repeats;
};

/* Takes the first of `*names`; false if none is left. */
bool next_port(const char **names, struct port *port);

#endif
