/* Activations, products and convolutions that are fused with their neighbours. */
#include "ops/microsoft/operands.h"
#include "ops/onnx/convolution.h"
#include "ops/onnx/matmul.h"
#include "ops/onnx/pooling.h"

static void activation(struct step *step) {
    set_output_like(step, 0, input(step, 0));
}

static void biased_activation(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, x, 1, MAX_RANK);
    require_vector_along(step, optional_input(step, 1), last_axis(x));
    if (optional_input(step, 1)) {
        require(step, expr_at_least(last_size(x), 1),
                "crashes the runtime on {}, which has no features", x, last_axis(x));
    }
    set_output_like(step, 0, x);
}

static void bias_split_gelu(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, x, 3, 3);
    require_vector_along(step, input(step, 1), last_axis(x));
    require(step, is_multiple(x->sizes[2], 2), "cannot halve the last axis of {}", x, last_axis(x));
    set_output(step, 0, x->type, SHAPE(x->sizes[0], x->sizes[1], expr_over(x->sizes[2], 2)));
}

static void require_residual(struct step *step, const struct tensor *x) {
    const struct shape shape = shape_of(x);
    if (optional_input(step, 2)) {
        require_shape(step, input(step, 2), &shape);
    }
}

static void bias_add(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, x, 3, 3);
    require_vector_along(step, input(step, 1), last_axis(x));
    require_residual(step, x);
    set_output_like(step, 0, x);
}

static void bias_dropout(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *bias = input(step, 1);
    const struct shape shape = shape_of(x);
    require_rank(step, x, 1, MAX_RANK);
    require(step, expr_or(has_shape(bias, &shape), has_shape(bias, SHAPE(last_size(x)))),
            "cannot add {} and {}", x, bias, last_axis(x));
    require_residual(step, x);
    set_output_like(step, 0, x);
    set_output_like(step, 1, x)->type = ELEMENT_BOOL;
}

static void bias_softmax(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *bias = input(step, 1);
    const size_t axis = axis_in(step, integer_attribute(step, "axis", 1), x->rank);
    require_rank(step, bias, x->rank - axis, x->rank);
    for (size_t i = 0; i < bias->rank; i++) {
        const size_t own = x->rank - bias->rank + i;
        const struct expr *fits = expr_equal(bias->sizes[i], x->sizes[own]);
        require(step, own < axis ? expr_or(fits, expr_is(bias->sizes[i], 1)) : fits,
                "cannot add {} and {}: axis {} differs", x, bias, own, axis_of(x, own),
                axis_of(bias, i));
    }
    set_output_like(step, 0, x);
}

/* `moves_batch` first takes axis 0 to the place of the rows. */
static const struct tensor *turned(struct step *step, const struct tensor *x, bool turns,
                                   bool moves_batch) {
    if (x->rank < 2 || !(turns || moves_batch)) {
        return x;
    }
    const size_t rows = moves_batch ? 0 : x->rank - 2;
    struct shape shape = {0};
    append_sizes(step, &shape, x, moves_batch, x->rank - 2 + moves_batch);
    append_size(step, &shape, turns ? last_size(x) : x->sizes[rows]);
    append_size(step, &shape, turns ? x->sizes[rows] : last_size(x));
    return seen_as(step, &shape);
}

static void fused_matmul(struct step *step) {
    const struct tensor *a = input(step, 0);
    const struct tensor *b = input(step, 1);
    const bool moves_a = integer_attribute(step, "transBatchA", 0) != 0;
    const bool moves_b = integer_attribute(step, "transBatchB", 0) != 0;
    if (moves_a || moves_b) {
        require_rank(step, a, 3, MAX_RANK);
        require_rank(step, b, a->rank, a->rank);
        trust_only(step, expr_not(expr_or(is_empty(a), is_empty(b))),
                   "moves the batch axes of {} and {}, and the runtime may crash as one is empty",
                   a, b);
    }
    const struct tensor *left = turned(step, a, integer_attribute(step, "transA", 0) != 0, moves_a);
    const struct tensor *right =
        turned(step, b, integer_attribute(step, "transB", 0) != 0, moves_b);
    if (left != a || (right != b && b->rank > 2)) {
        /* Whether 1 broadcasts to 0 depends on a shortcut that transposing may rule out. */
        const struct expr *same_batch = number(step, left->rank == right->rank);
        for (size_t i = 0; i + 2 < left->rank && i + 2 < right->rank; i++) {
            same_batch = expr_and(same_batch, expr_equal(left->sizes[i], right->sizes[i]));
        }
        trust_only(step, expr_or(same_batch, expr_not(expr_or(is_empty(a), is_empty(b)))),
                   "transposes and broadcasts {} and {}, of which one is empty", a, b);
    }
    const struct shape shape = matrix_product(step, left, right);
    set_output(step, 0, a->type, &shape);
}

static void fused_gemm(struct step *step) {
    const struct shape shape =
        general_matrix_product(step, input(step, 0), input(step, 1), optional_input(step, 2));
    set_output(step, 0, input(step, 0)->type, &shape);
}

static void gemm_fast_gelu(struct step *step) {
    require_rank(step, input(step, 1), 2, 2);
    require_vector_along(step, optional_input(step, 2), axis_of(input(step, 1), 1));
    const struct shape shape = matrix_product(step, input(step, 0), input(step, 1));
    set_output(step, 0, input(step, 0)->type, &shape);
}

static void fused_conv(struct step *step) {
    const enum layout layout = (enum layout)step->op->variant;
    const struct tensor *addend = optional_input(step, 3);
    const struct shape shape =
        convolution_shape(step, (struct convolution){input(step, 0), input(step, 1),
                                                     optional_input(step, 2), layout, layout});
    const struct tensor *result = set_output(step, 0, input(step, 0)->type, &shape);
    if (addend) {
        require(step, expr_or(is_empty(result), has_shape(addend, &shape)),
                "cannot add {} to its result {}", addend, result);
    }
}

static void nhwc_max_pool(struct step *step) {
    const struct shape shape = pooling_shape(step, input(step, 0), CHANNELS_LAST);
    set_output(step, 0, input(step, 0)->type, &shape);
}

static const struct op ops[] = {
    {MICROSOFT("BiasAdd"), "X bias skip", "Y", bias_add, 0, 0},
    {MICROSOFT("BiasDropout"), "data bias residual? ratio? training_mode?", "output mask?",
     bias_dropout, 0, 0},
    {MICROSOFT("BiasGelu"), "A B", "C", biased_activation, 0, 0},
    {MICROSOFT("BiasSoftmax"), "data bias", "output", bias_softmax, 0, 0},
    {MICROSOFT("BiasSplitGelu"), "X bias", "Y", bias_split_gelu, 0, 0},
    {MICROSOFT("FastGelu"), "X bias?", "Y", biased_activation, 0, 0},
    {MICROSOFT("FusedConv"), "X @W B? Z?", "Y", fused_conv, 0, CHANNELS_FIRST},
    {MICROSOFT("FusedGemm"), "A @B C?", "Y", fused_gemm, 0, 0},
    {MICROSOFT("FusedMatMul"), "A @B", "Y", fused_matmul, 0, 0},
    {MICROSOFT("Gelu"), "X", "Y", activation, 0, 0},
    {MICROSOFT("GemmFastGelu"), "X @W bias?", "Y", gemm_fast_gelu, 0, 0},
    {MICROSOFT("NhwcConv"), "X @W B?", "Y", fused_conv, 0, CHANNELS_LAST},
    {MICROSOFT("NhwcMaxPool"), "x", "y", nhwc_max_pool, 0, 0},
    {MICROSOFT("QuickGelu"), "X", "Y", activation, 0, 0},
    {MICROSOFT("TransposeMatMul"), "A @B", "Y", fused_matmul, 0, 0},
};

const struct op_family microsoft_fused_ops = OP_FAMILY("ONNX Runtime's fused layers", ops);
