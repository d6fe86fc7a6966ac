/* Matrix products, plain and quantized, and the determinant. */
#include "ops/onnx/matmul.h"

#include "ops/onnx/quantization.h"

static void require_inner_sizes(struct step *step, struct tensor_axis a, struct tensor_axis b) {
    require(step, expr_equal(a.tensor->sizes[a.axis], b.tensor->sizes[b.axis]),
            "cannot multiply {} by {}: the inner sizes are {} and {}", a.tensor, b.tensor, a, b);
}

/* Where the runtime treats `a` as one tall matrix, and so compares no batch axes. */
static const struct expr *is_one_product(struct step *step, const struct tensor *a,
                                         const struct tensor *b) {
    if (b->rank < 2 || a->rank < b->rank) {
        return number(step, 0);
    }
    const struct expr *is_single = number(step, 1);
    for (size_t i = 0; i + 2 < b->rank; i++) {
        is_single = expr_and(is_single, expr_is(b->sizes[i], 1));
    }
    return expr_or(is_single, expr_is(b->sizes[b->rank - 2], 0));
}

/* The runtime takes the greater of two batch sizes, so 1 does not broadcast to 0. */
static const struct expr *batch_size(struct step *step, struct tensor_axis a, struct tensor_axis b,
                                     const struct expr *is_skipped) {
    const struct expr *left = a.tensor->sizes[a.axis];
    const struct expr *right = b.tensor->sizes[b.axis];
    if (left == right) {
        return left;
    }
    require(step, expr_or(is_skipped, can_broadcast(left, right)),
            "cannot multiply {} by {}: the batch sizes are {} and {}", a.tensor, b.tensor, a, b);
    require(step, expr_or(is_skipped, expr_equal(expr_is(left, 0), expr_is(right, 0))),
            "cannot multiply {} by {}: the runtime does not broadcast a batch to 0", a.tensor,
            b.tensor, a, b);
    const struct expr *size = broadcast_size(step, left, right);
    return always(step, expr_implies(is_skipped, expr_equal(size, left)))
               ? size
               : expr_choice(is_skipped, left, size);
}

struct shape matrix_product(struct step *step, const struct tensor *a, const struct tensor *b) {
    require_rank(step, a, 1, MAX_RANK);
    require_rank(step, b, 1, MAX_RANK);
    const bool has_columns = b->rank > 1;
    const bool has_rows = a->rank > 1 && has_columns; /* by a vector, each row is a batch */
    const size_t a_batch = a->rank - 1 - has_rows;
    const size_t b_batch = b->rank - 1 - has_columns;
    require_inner_sizes(step, axis_of(a, a->rank - 1), axis_of(b, b_batch));
    const struct expr *is_skipped = is_one_product(step, a, b);
    struct shape shape = {0};
    for (size_t left = a_batch > b_batch ? a_batch : b_batch; left > 0; left--) {
        if (left <= a_batch && left <= b_batch) {
            append_size(step, &shape,
                        batch_size(step, axis_of(a, a_batch - left), axis_of(b, b_batch - left),
                                   is_skipped));
            continue;
        }
        const struct tensor_axis only =
            left <= a_batch ? axis_of(a, a_batch - left) : axis_of(b, b_batch - left);
        const struct expr *size = only.tensor->sizes[only.axis];
        require(step, expr_or(is_skipped, expr_at_least(size, 1)),
                "cannot multiply {} by {}: the runtime does not broadcast a batch to 0", a, b,
                only);
        append_size(step, &shape, size);
    }
    append_sizes(step, &shape, a, a_batch, a->rank - 1);
    append_sizes(step, &shape, b, b_batch + 1, b->rank);
    return shape;
}

struct shape general_matrix_product(struct step *step, const struct tensor *a,
                                    const struct tensor *b, const struct tensor *bias) {
    const bool turns_a = integer_attribute(step, "transA", 0) != 0;
    const bool turns_b = integer_attribute(step, "transB", 0) != 0;
    require_rank(step, b, 2, 2);
    if (a->rank == 1) {
        give_up(step,
                "is given the vector {}, which the runtime takes only if it cannot tell its "
                "rank on loading",
                a);
    }
    require_rank(step, a, 2, 2);
    require_inner_sizes(step, axis_of(a, !turns_a), axis_of(b, turns_b));
    const struct tensor_axis sides[2] = {axis_of(a, turns_a), axis_of(b, !turns_b)};
    const struct shape shape = *SHAPE(a->sizes[turns_a], b->sizes[!turns_b]);
    if (bias) {
        require_rank(step, bias, 0, 2);
        for (size_t i = 0; i < bias->rank; i++) {
            const size_t axis = 2 - bias->rank + i;
            require(
                step,
                expr_or(expr_is(bias->sizes[i], 1), expr_equal(bias->sizes[i], shape.sizes[axis])),
                "cannot add {} to a product of {} by {}", bias, shape.sizes[0], shape.sizes[1],
                axis_of(bias, i), sides[axis]);
        }
    }
    return shape;
}

void require_column_parameter(struct step *step, const struct tensor *parameter,
                              const struct tensor *b) {
    if (!parameter) {
        return;
    }
    const struct expr *fits = is_one_value(parameter);
    if (parameter->rank == 1 && b->rank == 2) {
        fits = expr_or(fits, expr_equal(parameter->sizes[0], b->sizes[1]));
    } else if (parameter->rank == b->rank && b->rank >= 2) {
        fits = number(step, 1);
        for (size_t i = 0; i < b->rank; i++) {
            fits = expr_and(fits, expr_equal(parameter->sizes[i],
                                             i + 2 == b->rank ? number(step, 1) : b->sizes[i]));
        }
        trust_only(step, expr_not(is_empty(b)), "is given {} for the columns of the empty {}",
                   name_of(parameter), b);
    }
    require(step, fits,
            "needs {} to hold one value, or one for each column of {}, and its shape is {}",
            name_of(parameter), b, parameter);
}

static void matmul(struct step *step) {
    const struct shape shape = matrix_product(step, input(step, 0), input(step, 1));
    set_output(step, 0, input(step, 0)->type, &shape);
}

static void gemm(struct step *step) {
    const struct shape shape =
        general_matrix_product(step, input(step, 0), input(step, 1), optional_input(step, 2));
    set_output(step, 0, input(step, 0)->type, &shape);
}

static void matmul_integer(struct step *step) {
    const struct shape shape = matrix_product(step, input(step, 0), input(step, 1));
    require_one_value(step, optional_input(step, 2));
    require_column_parameter(step, optional_input(step, 3), input(step, 1));
    set_output(step, 0, ELEMENT_INT32, &shape);
}

static void qlinear_matmul(struct step *step) {
    const struct tensor *b = input(step, 3);
    const struct shape shape = matrix_product(step, input(step, 0), b);
    require_one_value(step, input(step, 1));
    require_one_value(step, input(step, 2));
    require_column_parameter(step, input(step, 4), b);
    require_column_parameter(step, input(step, 5), b);
    require_one_value(step, input(step, 6));
    require_one_value(step, input(step, 7));
    set_output(step, 0, input(step, 7)->type, &shape);
}

static void determinant(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, x, 2, MAX_RANK);
    require(step, expr_equal(x->sizes[x->rank - 2], x->sizes[x->rank - 1]),
            "needs square matrices, and is given {}", x, axis_of(x, x->rank - 2),
            axis_of(x, x->rank - 1));
    struct shape shape = {0};
    append_sizes(step, &shape, x, 0, x->rank - 2);
    set_output(step, 0, x->type, &shape);
}

static const struct op ops[] = {
    {"Det", "X", "Y", determinant, 0, 0},
    {"Gemm", "A @B C?", "Y", gemm, 0, 0},
    {"MatMul", "A @B", "Y", matmul, 0, 0},
    {"MatMulInteger", "A @B a_zero_point? b_zero_point?", "Y", matmul_integer, 0, 0},
    {"QLinearMatMul", "a a_scale a_zero_point @b b_scale b_zero_point y_scale y_zero_point", "y",
     qlinear_matmul, 0, 0},
};

const struct op_family onnx_matmul_ops = OP_FAMILY("Matrices", ops);
