/* Operators that turn floats into small integers, and back. */
#include "ops/onnx/quantization.h"

const struct expr *is_one_value(const struct tensor *tensor) {
    return tensor->rank == 1 ? expr_is(tensor->sizes[0], 1)
                             : expr_integer(&tensor->run->algebra, tensor->rank == 0);
}

void require_one_value(struct step *step, const struct tensor *tensor) {
    if (tensor) {
        require(step, is_one_value(tensor), "needs {} to be one value, and its shape is {}",
                name_of(tensor), tensor);
    }
}

static void require_blocks(struct step *step, const struct tensor *x, const struct tensor *scale,
                           const struct tensor *zero_point, int64_t block) {
    const size_t axis = axis_in(step, integer_attribute(step, "axis", 1), x->rank);
    struct shape blocks = shape_of(x);
    blocks.sizes[axis] = expr_divide_up(x->sizes[axis], number(step, block));
    require_shape(step, scale, &blocks);
    if (zero_point) {
        require_shape(step, zero_point, &blocks);
    }
    require(step, expr_not(is_one_value(scale)), "has a block size, and only one scale");
}

/* One scale serves the whole tensor, each index of an axis, or each block along an axis. */
static void convert(struct step *step, enum element_type usual_type) {
    const struct tensor *x = input(step, 0);
    const struct tensor *scale = input(step, 1);
    const struct tensor *zero_point = optional_input(step, 2);
    const int64_t block = integer_attribute(step, "block_size", 0);
    const int64_t type = integer_attribute(step, "output_dtype", 0);
    if (block < 0 || type < 0 || type > INT16_MAX) {
        stop_damaged(step, "has a \"block_size\" or an \"output_dtype\" that there cannot be");
    }
    if (block) {
        require_blocks(step, x, scale, zero_point, block);
    } else if (split_on(step, is_one_value(scale))) {
        require_one_value(step, zero_point);
    } else {
        const size_t axis = axis_in(step, integer_attribute(step, "axis", 1), x->rank);
        require_rank(step, scale, 1, 1);
        require(step, expr_equal(scale->sizes[0], x->sizes[axis]),
                "has {} scales for axis {} of {}", axis_of(scale, 0), axis, x, axis_of(x, axis));
        if (zero_point) {
            require_shape(step, zero_point, SHAPE(scale->sizes[0]));
        }
    }
    set_output_like(step, 0, x)->type = type ? (enum element_type)type : usual_type;
}

void quantize_linear(struct step *step) {
    if (integer_attribute(step, "block_size", 0)) {
        trust_only(step, expr_not(is_empty(input(step, 0))),
                   "quantizes the empty {} in blocks, which can crash the runtime", input(step, 0));
    }
    convert(step, optional_input(step, 2) ? input(step, 2)->type : ELEMENT_UINT8);
}

void dequantize_linear(struct step *step) {
    const enum element_type type = input(step, 1)->type;
    convert(step, is_real_type(type) ? type : ELEMENT_FLOAT32);
}

static void dynamic_quantize_linear(struct step *step) {
    set_output_like(step, 0, input(step, 0))->type = ELEMENT_UINT8;
    set_output(step, 1, ELEMENT_FLOAT32, SCALAR_SHAPE);
    set_output(step, 2, ELEMENT_UINT8, SCALAR_SHAPE);
}

static const struct op ops[] = {
    {"DequantizeLinear", "x x_scale x_zero_point?", "y", dequantize_linear, 0, 0},
    {"DynamicQuantizeLinear", "x", "y y_scale y_zero_point", dynamic_quantize_linear, 0, 0},
    {"QuantizeLinear", "x y_scale y_zero_point?", "y", quantize_linear, 0, 0},
};

const struct op_family onnx_quantization_ops = OP_FAMILY("Quantization", ops);
