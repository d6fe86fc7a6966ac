/* Scales and zero points, for the operators that take them. */
#ifndef OPS_ONNX_QUANTIZATION_H
#define OPS_ONNX_QUANTIZATION_H

#include "ops/rule.h"

/* Whether it is a scalar or a vector of one element. */
const struct expr *is_one_value(const struct tensor *tensor);
void require_one_value(struct step *step, const struct tensor *tensor); /* may be NULL */

/* The rules of QuantizeLinear and DequantizeLinear. */
void quantize_linear(struct step *step);
void dequantize_linear(struct step *step);

#endif
