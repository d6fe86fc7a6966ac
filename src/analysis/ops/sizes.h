/* Checks the sizes of one declared rule, and works out where each name binds. */
#ifndef ANALYSIS_OPS_SIZES_H
#define ANALYSIS_OPS_SIZES_H

#include "ops/declared.h"
#include "json/value.h"

/* `rule` is the JSON from which the tensors of `op` were read without a fault. Fills in `binds` and
 * `order`, or reports why not. A failure shows in `arena`. */
void resolve_sizes(struct reporter *reporter, struct arena *arena, const json_value *rule,
                   struct declared_op *op);

#endif
