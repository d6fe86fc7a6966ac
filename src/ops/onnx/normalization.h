/* Normalizations, for the operators that contain one. */
#ifndef OPS_ONNX_NORMALIZATION_H
#define OPS_ONNX_NORMALIZATION_H

#include "ops/rule.h"

/* States the conditions of LayerNormalization from the node's "axis" on, and gives the shape of its
 * mean. `bias` may be NULL. */
struct shape normalize_layer(struct step *step, const struct tensor *x, const struct tensor *scale,
                             const struct tensor *bias);

#endif
