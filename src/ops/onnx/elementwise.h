/* What the elementwise operators offer to those that read their results. */
#ifndef OPS_ONNX_ELEMENTWISE_H
#define OPS_ONNX_ELEMENTWISE_H

#include "ops/rule.h"

/* As element_at, for a caller that goes on to take the floor or the ceiling. It also knows
 * `n ** 0.5`, whose last digit is in doubt but which lies between the same whole numbers. */
const struct expr *element_to_round(const struct tensor *tensor,
                                    const struct expr *const *position);

#endif
