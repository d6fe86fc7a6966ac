/* For the operators that work along an axis. */
#ifndef OPS_ONNX_REDUCTION_H
#define OPS_ONNX_REDUCTION_H

#include "ops/rule.h"

/* Returns only if `x` has the axis. Where `x` is empty the kernel does not look, and whether the
 * model loads depends on what the runtime infers: the verdict there is undecided. */
void require_axis_unless_empty(struct step *step, int64_t axis, const struct tensor *x);

#endif
