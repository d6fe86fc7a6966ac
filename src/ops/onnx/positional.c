/* Operators whose result at each element depends on where the element lies. */
#include "ops/onnx/contents.h"

#include <string.h>

/* How far the position lies above the main diagonal of the last two axes. */
static const struct expr *diagonal_of(const struct tensor *tensor,
                                      const struct expr *const *position) {
    return expr_subtract(position[tensor->rank - 1], position[tensor->rank - 2]);
}

struct triangle {
    bool is_upper;
    const struct expr *diagonal;
};

static const struct expr *triangle_element(const struct tensor *tensor,
                                           const struct expr *const *position) {
    const struct triangle *triangle = tensor->context;
    const struct expr *above = expr_subtract(diagonal_of(tensor, position), triangle->diagonal);
    return number_choice(triangle->is_upper ? expr_at_least(above, 0) : expr_at_most(above, 0),
                         element_at(source_of(tensor, 0), position),
                         expr_integer(&tensor->run->algebra, 0));
}

static void trilu(struct step *step) {
    require_rank(step, input(step, 0), 2, MAX_RANK);
    struct triangle *triangle = STEP_ARRAY(step, struct triangle, 1);
    triangle->is_upper = integer_attribute(step, "upper", 1) != 0;
    triangle->diagonal =
        optional_input(step, 1) ? scalar_argument(step, step->inputs[1]) : number(step, 0);
    define_elements(set_output_like(step, 0, input(step, 0)), triangle_element, triangle);
}

static const struct expr *eye_element(const struct tensor *tensor,
                                      const struct expr *const *position) {
    return as_type(expr_equal(diagonal_of(tensor, position), tensor->context), tensor->type);
}

static void eye_like(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, x, 2, 2);
    const struct shape shape = shape_of(x);
    struct tensor *out = set_output(step, 0, type_attribute(step, "dtype", x->type), &shape);
    out->is_from_values = false;
    define_elements(out, eye_element, number(step, integer_attribute(step, "k", 0)));
}

struct accumulation {
    size_t axis;
    bool is_exclusive;
    bool is_reversed;
};

/* Floats are followed only where every partial result is a whole number that they hold exactly. */
static const struct expr *exactly_as(const struct expr *whole, enum element_type type) {
    const struct expr *stored = as_type(whole, type);
    const bool is_small =
        expr_bounds(whole).low >= -(1 << 24) && expr_bounds(whole).high <= 1 << 24;
    return is_small || !is_real_type(type) ? stored : NULL;
}

static const struct expr *accumulated_element(const struct tensor *tensor,
                                              const struct expr *const *position) {
    const struct accumulation *how = tensor->context;
    const struct tensor *x = source_of(tensor, 0);
    const enum number_operator operation = (enum number_operator)tensor->producer->op->variant;
    const struct expr *size = x->sizes[how->axis];
    const struct expr *taken = expr_plus(how->is_reversed ? expr_subtract(size, position[how->axis])
                                                          : expr_plus(position[how->axis], 1),
                                         -how->is_exclusive);
    const struct expr *uniform = whole_number(uniform_element(x));
    if (uniform && (operation == NUMBER_ADD || expr_is_constant(uniform, 1))) {
        return exactly_as(operation == NUMBER_ADD ? expr_multiply(taken, uniform) : uniform,
                          tensor->type);
    }
    int64_t length = 0;
    if (!expr_is_integer(size, &length) || length > MAX_SPELT_OUT) {
        return NULL;
    }
    const struct expr *own[MAX_RANK];
    memcpy(own, position, x->rank * sizeof(const struct expr *));
    const struct expr *neutral = expr_integer(&x->run->algebra, operation == NUMBER_MULTIPLY);
    const struct expr *total = as_type(neutral, tensor->type);
    for (int64_t i = 0; i < length; i++) {
        own[how->axis] = expr_integer(&x->run->algebra, how->is_reversed ? length - 1 - i : i);
        const struct expr *next =
            number_choice(expr_at_least(taken, i + 1), element_at(x, own), neutral);
        total = as_type(number_apply(operation, total, next), tensor->type);
    }
    return total;
}

/* The runtime does not look at the axis of an empty input. */
static void accumulate(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *given = input(step, 1);
    require_rank(step, x, 1, MAX_RANK);
    struct tensor *out = set_output_like(step, 0, x);
    const bool is_single = given->rank <= 1 && constant_count(given) == 1;
    require(step,
            expr_or(is_empty(x), expr_and(number(step, given->rank <= 1),
                                          expr_is(size_product(given, 0, given->rank), 1))),
            "needs {} to hold one axis, and its shape is {}", name_of(given), given);
    if (!is_single || given->is_from_values) {
        return;
    }
    const struct expr *axis = nth_element(given, 0);
    const int64_t rank = (int64_t)x->rank;
    require(
        step,
        expr_or(is_empty(x), expr_and(expr_at_least(axis, -rank), expr_at_most(axis, rank - 1))),
        "has no axis {} in a tensor of rank {}", axis, rank);
    int64_t index = 0;
    if (expr_is_integer(axis, &index) && index >= -rank && index < rank) {
        struct accumulation *how = STEP_ARRAY(step, struct accumulation, 1);
        *how = (struct accumulation){axis_in(step, index, x->rank),
                                     integer_attribute(step, "exclusive", 0) == 1,
                                     integer_attribute(step, "reverse", 0) == 1};
        define_elements(out, accumulated_element, how);
    }
}

/* An index past the depth is no fault: it sets nothing. */
static void one_hot(struct step *step) {
    const struct tensor *indices = input(step, 0);
    require_rank(step, indices, 1, MAX_RANK);
    require_shape(step, input(step, 2), SHAPE(number(step, 2)));
    const size_t axis = axis_in(step, integer_attribute(step, "axis", -1), indices->rank + 1);
    const struct expr *depth = real_round(scalar_argument(step, input(step, 1)), EXPR_TRUNC);
    if (!depth && input(step, 1)->is_from_values) {
        depth = data_dependent_size(step, 0, NULL);
    }
    require(step, expr_at_least(depth, 1), "has a depth of {}", depth);
    require(step, expr_at_least(size_product(indices, 0, axis), 1),
            "crashes the runtime on indices of {}, which are empty", indices, axis_of(indices, 0));
    struct shape shape = {0};
    append_sizes(step, &shape, indices, 0, axis);
    append_size(step, &shape, depth);
    append_sizes(step, &shape, indices, axis, indices->rank);
    set_output(step, 0, input(step, 2)->type, &shape);
}

static void reverse_sequence(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *lengths = input(step, 1);
    const int64_t batch_axis = integer_attribute(step, "batch_axis", 1);
    const int64_t time_axis = integer_attribute(step, "time_axis", 0);
    if ((batch_axis != 0 && batch_axis != 1) || time_axis != 1 - batch_axis) {
        stop_damaged(step, "must have the axes 0 and 1 for its batch and its time");
    }
    require_rank(step, x, 2, MAX_RANK);
    require_shape(step, lengths, SHAPE(x->sizes[batch_axis]));
    if (!lengths->is_from_values) {
        const struct extreme_element each = each_element(lengths);
        require(
            step,
            expr_implies(each.is_met, expr_and(expr_at_least(each.element, 0),
                                               expr_less_equal(each.element, x->sizes[time_axis]))),
            "cannot reverse {} steps of {}, which has {}", each.element, x,
            axis_of(x, (size_t)time_axis));
    }
    set_output_like(step, 0, x);
}

static const struct op ops[] = {
    {"CumProd", "x axis", "y", accumulate, 0, NUMBER_MULTIPLY},
    {"CumSum", "x axis", "y", accumulate, 0, NUMBER_ADD},
    {"EyeLike", "input", "output", eye_like, 0, 0},
    {"OneHot", "indices depth values", "output", one_hot, 0, 0},
    {"ReverseSequence", "input sequence_lens", "Y", reverse_sequence, 0, 0},
    {"Trilu", "input k?", "output", trilu, 0, 0},
};

const struct op_family onnx_positional_ops = OP_FAMILY("Masks and running totals", ops);
