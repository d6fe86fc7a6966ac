/* Pooling, for the operators that quantize it or move its channels. */
#ifndef OPS_ONNX_POOLING_H
#define OPS_ONNX_POOLING_H

#include "ops/onnx/window.h"

/* Each states the conditions of the standard operator, with the node's attributes, and gives the
 * shape of its result. */
struct shape pooling_shape(struct step *step, const struct tensor *image, enum layout layout);
struct shape global_pooling_shape(struct step *step, const struct tensor *image,
                                  enum layout layout);

#endif
