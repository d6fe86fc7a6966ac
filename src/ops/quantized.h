/* What the registry knows of an operator's weights, and of how it is quantized. Operators are given
 * by their full names, and need not have a rule: aten::addmm has none. */
#ifndef OPS_QUANTIZED_H
#define OPS_QUANTIZED_H

#include "ops/registry.h"

#define NO_POSITION SIZE_MAX

/* Among a node's inputs, from 0. */
struct weight_positions {
    size_t weight; /* the first, where there are several */
    size_t bias;
};

/* `op` is the rule for `name`, or NULL. */
struct weight_positions weight_positions(const char *name, const struct op *op);

struct quantization {
    bool is_quantizable; /* in some form: as another operator, as itself, or between QDQ pairs */
    bool is_simulated;   /* around a weight, in training or calibration */
    const char *forms;   /* the operators that it becomes, parted by spaces; never NULL */
};

struct quantization quantization_of(const char *name);

/* Whether it computes on quantized data or holds a quantized weight, whatever its inputs' types. */
bool is_quantized_form(const char *name);

/* Those that open and close a QDQ pair. A quantized weight is input 0 of the second. */
bool is_quantize(const char *name);
bool is_dequantize(const char *name);

#endif
