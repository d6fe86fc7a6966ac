/* Results whose elements are those of an input, along strides. */
#ifndef OPS_TORCH_VIEWS_H
#define OPS_TORCH_VIEWS_H

#include "ops/torch/stored.h"

/* The position on one axis of the source is `start`, plus `step` times that on the result's `axis`.
 * NULL stands for 0. */
struct stride {
    const struct expr *start;
    const struct expr *step;
    size_t axis;
};

/* One for each axis of `x`, in step with the same axis of the result. */
struct stride *plain_strides(struct step *step, const struct tensor *x);

/* Gives an output that views the first input. */
struct tensor *give_view(struct step *step, size_t index, const struct shape *shape,
                         const struct stride *strides);

#endif
