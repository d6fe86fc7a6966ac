/* Operators on tensors of 8-bit integers, which take their scales and zero points as inputs. */
#include "ops/microsoft/operands.h"
#include "ops/onnx/convolution.h"
#include "ops/onnx/matmul.h"
#include "ops/onnx/pooling.h"
#include "ops/onnx/quantization.h"
#include "ops/onnx/recurrent.h"
#include "ops/onnx/slicing.h"

static void require_single_values(struct step *step, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) {
        require_one_value(step, optional_input(step, i));
    }
}

/* For the kernels that read the first value and ask no more. */
static void trust_single_values(struct step *step, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) {
        trust_count(step, optional_input(step, i), number(step, 1));
    }
}

static enum layout layout_of(struct step *step) {
    return integer_attribute(step, "channels_last", 0) ? CHANNELS_LAST : CHANNELS_FIRST;
}

static void unary(struct step *step) {
    require_single_values(step, 1, 5);
    set_output_like(step, 0, input(step, 0));
}

static void binary(struct step *step) {
    require_single_values(step, 1, 3);
    require_single_values(step, 4, 8);
    const struct shape shape =
        broadcast(step, (const struct tensor *[]){input(step, 0), input(step, 3)}, 2, 0);
    set_output(step, 0, input(step, 0)->type, &shape);
}

static void where(struct step *step) {
    trust_single_values(step, 2, 4);
    trust_single_values(step, 5, 9);
    const struct shape shape = broadcast(
        step, (const struct tensor *[]){input(step, 0), input(step, 1), input(step, 4)}, 3, 0);
    set_output(step, 0, input(step, 1)->type, &shape);
}

static void softmax(struct step *step) {
    const struct tensor *x = input(step, 0);
    trust_single_values(step, 1, 5);
    axis_in(step, integer_attribute(step, "axis", -1), x->rank);
    set_output_like(step, 0, x);
}

static void concat(struct step *step) {
    if (step->input_count < 5 || step->input_count % 3 != 2) {
        stop_damaged(step, "needs a scale and a zero point for its result and for each input");
    }
    const size_t count = step->input_count / 3;
    const struct tensor **parts = STEP_ARRAY(step, const struct tensor *, count);
    trust_single_values(step, 0, 2);
    for (size_t i = 0; i < count; i++) {
        parts[i] = input(step, 2 + 3 * i);
        trust_single_values(step, 3 + 3 * i, 5 + 3 * i);
    }
    const size_t axis = axis_in(step, required_integer(step, "axis"), parts[0]->rank);
    const struct shape shape = joined_shape(step, parts, count, axis);
    set_output(step, 0, parts[0]->type, &shape);
}

static void average_pool(struct step *step) {
    require_single_values(step, 1, 5);
    const struct shape shape = pooling_shape(step, input(step, 0), layout_of(step));
    for (size_t i = 1; layout_of(step) == CHANNELS_LAST && i + 1 < shape.rank; i++) {
        require(step, expr_at_least(shape.sizes[i], 1),
                "crashes the runtime, as no window fits axis {} of {}", i, input(step, 0),
                axis_of(input(step, 0), i));
    }
    set_output(step, 0, input(step, 0)->type, &shape);
}

static void global_average_pool(struct step *step) {
    const struct tensor *x = input(step, 0);
    const enum layout layout = layout_of(step);
    require_single_values(step, 1, 5);
    require_rank(step, x, 3, MAX_RANK);
    struct shape shape = shape_of(x);
    const struct expr *pixels =
        size_product(x, spatial_axis(0, layout), spatial_axis(x->rank - 2, layout));
    for (size_t i = 0; i + 2 < x->rank; i++) {
        shape.sizes[spatial_axis(i, layout)] = number(step, 1);
    }

    require(step, expr_and(expr_at_least(pixels, 1), expr_at_most(pixels, (1 << 24) - 1)),
            "averages from 1 to 16777215 pixels, and {} has {}", x, pixels,
            axis_of(x, spatial_axis(0, layout)));
    set_output(step, 0, x->type, &shape);
}

static void conv(struct step *step) {
    quantized_convolution(step, layout_of(step));
}

/* It has no CPU kernel. */
static void reduce_mean(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct integers listed = integers_attribute(step, "axes");
    const uint64_t axes = listed.count ? axes_in(step, listed, x->rank) : UINT64_MAX;
    const bool keeps_axes = required_integer(step, "keepdims") != 0;
    require_single_values(step, 1, 5);
    struct shape shape = {0};
    for (size_t i = 0; i < x->rank; i++) {
        if (keeps_axes || !(axes >> i & 1)) {
            append_size(step, &shape, axes >> i & 1 ? number(step, 1) : x->sizes[i]);
        }
    }
    set_output(step, 0, x->type, &shape);
}

static void gemm(struct step *step) {
    const struct shape shape =
        general_matrix_product(step, input(step, 0), input(step, 3), optional_input(step, 6));
    require_single_values(step, 1, 3);
    require_single_values(step, 7, 9);
    const struct tensor *scale = input(step, 4);
    const struct shape scales = shape_of(scale);
    require(step, expr_or(is_one_value(scale), has_shape(scale, SHAPE(shape.sizes[1]))),
            "has the scales {} for {} columns", scale, shape.sizes[1]);
    require_shape(step, input(step, 5), &scales);
    set_output(step, 0, optional_input(step, 8) ? input(step, 8)->type : ELEMENT_FLOAT32, &shape);
}

static void product_to_float(struct step *step, size_t scale, size_t zero_point, size_t bias) {
    const struct tensor *b = input(step, 1);
    const struct shape shape = matrix_product(step, input(step, 0), b);
    const struct expr *columns = b->rank > 1 ? last_size(b) : number(step, 1);
    for (size_t i = 0; i < 2; i++) {
        const struct tensor *parameter = optional_input(step, i ? zero_point : scale);
        if (parameter && !always(step, is_one_value(parameter))) {
            trust_shape(step, parameter, SHAPE(b->rank == 2 ? columns : number(step, 1)));
        }
    }
    trust_count(step, optional_input(step, bias), columns);
    set_output(step, 0, input(step, scale)->type, &shape);
}

static void dynamic_matmul(struct step *step) {
    product_to_float(step, 2, 3, 4);
}

static void matmul_to_float(struct step *step) {
    trust_single_values(step, 2, 3);
    require_one_value(step, optional_input(step, 4));
    product_to_float(step, 3, 5, 6);
}

/* Its weights are the standard's, transposed. */
static void dynamic_lstm(struct step *step) {
    const struct recurrence layer = recur(step, LSTM_GATES);
    const struct expr *columns = expr_times(layer.hidden, LSTM_GATES);
    const struct tensor *x = input(step, 0);
    const struct tensor *w = input(step, 1);
    require_rank(step, w, 3, 3);
    trust_shape(step, w, SHAPE(layer.directions, w->sizes[1], columns));
    trust_only(step,
               expr_and(expr_at_least(x->sizes[2], 1), expr_less_equal(x->sizes[2], w->sizes[1])),
               "has weights for a width of {}, and reads them unchecked for its input {}",
               axis_of(w, 1), x);
    warn_unless(step, expr_equal(x->sizes[2], w->sizes[1]),
                "has weights for a width of {}, and its input {} is {} wide", axis_of(w, 1), x,
                axis_of(x, 2));
    trust_shape(step, input(step, 2), SHAPE(layer.directions, layer.hidden, columns));
    for (size_t i = 8; i < 12; i++) {
        const struct tensor *parameter = input(step, i);
        trust_shape(step, parameter,
                    parameter->rank == 1 ? SHAPE(layer.directions)
                                         : SHAPE(layer.directions, columns));
    }
}

#define UNARY_INPUTS "X X_scale X_zero_point? Y_scale Y_zero_point?"
#define POOL_INPUTS "X x_scale x_zero_point? y_scale y_zero_point?"
#define BINARY_INPUTS "A A_scale A_zero_point? B B_scale B_zero_point? C_scale C_zero_point?"

static const struct op ops[] = {
    {MICROSOFT("DequantizeLinear"), "x x_scale x_zero_point?", "y", dequantize_linear, 0, 0},
    {MICROSOFT("DynamicQuantizeLSTM"),
     "X @W @R B? sequence_lens? initial_h? initial_c? P? W_scale W_zero_point R_scale R_zero_point",
     "Y? Y_h? Y_c?", dynamic_lstm, 0, 0},
    {MICROSOFT("DynamicQuantizeMatMul"), "A @B b_scale b_zero_point? bias?", "Y", dynamic_matmul, 0,
     0},
    {MICROSOFT("MatMulIntegerToFloat"), "A @B a_scale b_scale a_zero_point? b_zero_point? bias?",
     "Y", matmul_to_float, 0, 0},
    {MICROSOFT("QGemm"), "A a_scale a_zero_point @B b_scale b_zero_point C? y_scale? y_zero_point?",
     "Y", gemm, 0, 0},
    {MICROSOFT("QLinearAdd"), BINARY_INPUTS, "C", binary, 0, 0},
    {MICROSOFT("QLinearAveragePool"), POOL_INPUTS, "Y", average_pool, 0, 0},
    {MICROSOFT("QLinearConcat"), "Y_scale Y_zero_point inputs...", "Y", concat, 0, 0},
    {MICROSOFT("QLinearConv"),
     "x x_scale x_zero_point @w w_scale w_zero_point y_scale y_zero_point B?", "y", conv, 0, 0},
    {MICROSOFT("QLinearGlobalAveragePool"), "X x_scale x_zero_point y_scale y_zero_point", "Y",
     global_average_pool, 0, 0},
    {MICROSOFT("QLinearLeakyRelu"), UNARY_INPUTS, "Y", unary, 0, 0},
    {MICROSOFT("QLinearMul"), BINARY_INPUTS, "C", binary, 0, 0},
    {MICROSOFT("QLinearReduceMean"),
     "data data_scale data_zero_point? reduced_scale reduced_zero_point?", "reduced", reduce_mean,
     0, 0},
    {MICROSOFT("QLinearSigmoid"), UNARY_INPUTS, "Y", unary, 0, 0},
    {MICROSOFT("QLinearSoftmax"), "X X_scale x_zero_point? y_scale y_zero_point", "Y", softmax, 0,
     0},
    {MICROSOFT("QLinearWhere"),
     "condition X x_scale x_zero_point Y y_scale y_zero_point z_scale z_zero_point", "Z", where, 0,
     0},
    {MICROSOFT("QuantizeLinear"), "x y_scale y_zero_point?", "y", quantize_linear, 0, 0},
};

const struct op_family microsoft_quantized_ops = OP_FAMILY("ONNX Runtime's quantized layers", ops);
