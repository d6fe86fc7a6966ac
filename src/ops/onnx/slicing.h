/* Joining tensors, for the operators that quantize it. */
#ifndef OPS_ONNX_SLICING_H
#define OPS_ONNX_SLICING_H

#include "ops/rule.h"

/* States Concat's conditions on one or more parts, and gives the shape of its result. */
struct shape joined_shape(struct step *step, const struct tensor *const *parts, size_t count,
                          size_t axis);

#endif
