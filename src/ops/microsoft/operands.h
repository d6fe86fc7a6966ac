/* What the rules for ONNX Runtime's own operators share. */
#ifndef OPS_MICROSOFT_OPERANDS_H
#define OPS_MICROSOFT_OPERANDS_H

#include "ops/rule.h"

#define MICROSOFT(name) "com.microsoft::" name

/* An attribute that must be there, and be from 1 to INT32_MAX. */
int64_t count_attribute(struct step *step, const char *name);

const struct expr *has_shape(const struct tensor *tensor, const struct shape *shape);

/* Each of these takes a NULL tensor, and then asks nothing. */
void require_vector(struct step *step, const struct tensor *vector, const struct expr *length);
void require_vector_along(struct step *step, const struct tensor *vector, struct tensor_axis axis);

/* Many kernels divide by the size of the batch, on axis 0. */
void require_batch(struct step *step, const struct tensor *x);

/* For what the kernel does not always check. */
void trust_shape(struct step *step, const struct tensor *tensor, const struct shape *shape);
void trust_count(struct step *step, const struct tensor *tensor, const struct expr *count);

/* The input of an operator that lists two which only go together; NULL if both are left out. */
const struct tensor *paired_input(struct step *step, size_t first);

/* A tensor as the kernel sees it once it is unpacked or transposed. */
const struct tensor *seen_as(struct step *step, const struct shape *shape);

static inline bool takes_output(const struct step *step, size_t index) {
    return index < step->output_count && step->node->outputs[index];
}

static inline struct tensor_axis last_axis(const struct tensor *tensor) {
    return axis_of(tensor, tensor->rank - 1);
}

static inline const struct expr *last_size(const struct tensor *tensor) {
    return tensor->sizes[tensor->rank - 1];
}

static inline const struct expr *is_multiple(const struct expr *size, int64_t factor) {
    return expr_is(expr_modulo(size, factor), 0);
}

#endif
