/* Operators that cut tensors apart or join them along an axis. */
#include "ops/onnx/slicing.h"

#include <string.h>

static const struct expr *joined_element(const struct tensor *tensor,
                                         const struct expr *const *position) {
    const size_t axis = *(const size_t *)tensor->context;
    const struct expr *own[MAX_RANK];
    memcpy(own, position, tensor->rank * sizeof(const struct expr *));
    const struct expr *start = tensor->sizes[axis];
    const struct expr *element = NULL;
    bool is_first = true;
    for (size_t i = tensor->producer->input_count; i-- > 0;) {
        const struct tensor *part = source_of(tensor, i);
        const struct expr *end = start;
        start = expr_subtract(end, part->sizes[axis]);
        const struct expr *is_before_end = expr_less(position[axis], end);
        if (start == end || expr_is_constant(is_before_end, 0) ||
            expr_is_constant(expr_less(position[axis], start), 1)) {
            continue;
        }
        own[axis] = expr_subtract(position[axis], start);
        element = is_first ? element_at(part, own)
                           : number_choice(is_before_end, element_at(part, own), element);
        is_first = false;
    }
    return element;
}

/* The runtime takes the shape from the first input that is not empty, and checks no empty one. */
struct shape joined_shape(struct step *step, const struct tensor *const *parts, size_t count,
                          size_t axis) {
    const struct tensor *first = parts[0];
    struct shape shape = shape_of(first);
    const struct expr *are_empty = is_empty(first);
    for (size_t i = 1; i < count; i++) {
        const struct tensor *next = parts[i];
        require_that(step, next->rank == first->rank, "cannot join {} and {}: their ranks differ",
                     first, next);
        const struct expr *is_next_empty = is_empty(next);
        for (size_t j = 0; j < shape.rank; j++) {
            const struct expr *agrees = expr_equal(shape.sizes[j], next->sizes[j]);
            if (j == axis) {
                shape.sizes[j] = expr_add(shape.sizes[j], next->sizes[j]);
            } else if (!always(step, agrees)) {
                require(step, expr_or(agrees, expr_or(are_empty, is_next_empty)),
                        "cannot join {} and {}: axis {} differs", first, next, j, axis_of(first, j),
                        axis_of(next, j));
                warn_unless(step, expr_or(agrees, expr_not(expr_or(are_empty, is_next_empty))),
                            "joins {} and {}, though axis {} differs, since one is empty", first,
                            next, j);
                shape.sizes[j] = expr_choice(expr_and(are_empty, expr_not(is_next_empty)),
                                             next->sizes[j], shape.sizes[j]);
            }
        }
        are_empty = expr_and(are_empty, is_next_empty);
    }
    return shape;
}

static void concat(struct step *step) {
    const struct tensor *first = input(step, 0);
    size_t *axis = STEP_ARRAY(step, size_t, 1);
    *axis = axis_in(step, required_integer(step, "axis"), first->rank);
    for (size_t i = 1; i < step->input_count; i++) {
        input(step, i); /* none may be left out */
    }
    const struct shape shape = joined_shape(step, step->inputs, step->input_count, *axis);
    define_elements(set_output(step, 0, first->type, &shape), joined_element, axis);
}

struct stride {
    const struct expr *start; /* NULL for an axis that is taken whole */
    const struct expr *step;
};

static const struct expr *sliced_element(const struct tensor *tensor,
                                         const struct expr *const *position) {
    const struct stride *strides = tensor->context;
    const struct expr *own[MAX_RANK];
    for (size_t i = 0; i < tensor->rank; i++) {
        own[i] = strides[i].step
                     ? expr_add(strides[i].start, expr_multiply(position[i], strides[i].step))
                     : position[i];
    }
    return element_at(source_of(tensor, 0), own);
}

/* An index that may count from the end, held within `low`..size + `high`. */
static const struct expr *clamped(struct step *step, const struct expr *index,
                                  const struct expr *size, int64_t low, int64_t high) {
    const struct expr *top = expr_plus(size, high);
    if (expr_bounds(index).low >= INT64_MAX / 2 || expr_bounds(index).high <= INT64_MIN / 2) {
        return expr_bounds(index).low > 0 ? top : number(step, low);
    }
    index = always(step, expr_at_least(index, 0))
                ? index
                : expr_choice(expr_at_least(index, 0), index, expr_add(index, size));
    index = always(step, expr_less_equal(index, top)) ? index : expr_min(index, top);
    return always(step, expr_at_least(index, low)) ? index : expr_max(index, number(step, low));
}

static void slice(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct exprs starts = listed_argument(step, 1, "starts");
    const struct exprs ends = listed_argument(step, 2, "ends");
    const struct integers axes = constant_argument(step, 3, "axes");
    const struct exprs steps = listed_argument(step, 4, "steps");
    if (!starts.items || !ends.items) {
        stop_damaged(step, "lacks its starts or its ends");
    }
    require_rank(step, x, 1, MAX_RANK);
    for (size_t i = 1; i < step->input_count; i++) {
        if (step->inputs[i]) {
            require_rank(step, step->inputs[i], 1, 1);
        }
    }
    require_that(step,
                 ends.count == starts.count && (!axes.items || axes.count == starts.count) &&
                     (!steps.items || steps.count == starts.count),
                 "has starts, ends, axes and steps of different lengths");
    struct stride *strides = STEP_ARRAY(step, struct stride, x->rank);
    struct shape shape = shape_of(x);
    for (size_t i = 0; i < starts.count; i++) {
        const size_t axis = axis_in(step, axes.count ? axes.items[i] : (int64_t)i, x->rank);
        const struct expr *size = x->sizes[axis];
        const struct expr *stride = steps.count ? steps.items[i] : number(step, 1);
        require_that(step, !strides[axis].step, "names axis {} twice", axis);
        require(step, expr_not(expr_is(stride, 0)), "has a step of 0");
        const bool is_forward = split_on(step, expr_at_least(stride, 0));
        const struct expr *start = clamped(step, starts.items[i], size, 0, is_forward ? 0 : -1);
        /* The runtime reads the greatest int32 or int64 as "to the very end", in either direction.
         */
        const bool is_endless = expr_is_constant(ends.items[i], INT32_MAX) ||
                                expr_is_constant(ends.items[i], INT64_MAX);
        const struct expr *end = is_endless   ? (is_forward ? size : number(step, -1))
                                 : is_forward ? clamped(step, ends.items[i], size, 0, 0)
                                              : clamped(step, ends.items[i], size, -1, -1);
        const struct expr *length = expr_divide_up(expr_subtract(end, start), stride);
        length = is_forward ? length : expr_choice(expr_is(size, 0), size, length);
        shape.sizes[axis] =
            always(step, expr_at_least(length, 0)) ? length : expr_max(length, number(step, 0));
        strides[axis] = (struct stride){start, stride};
    }
    define_elements(set_output(step, 0, x->type, &shape), sliced_element, strides);
}

/* The runtime rounds the length of a part up, in single precision, and leaves the last one short.
 */
static struct exprs uneven_parts(struct step *step, struct tensor_axis axis, int64_t asked) {
    const struct expr *size = axis.tensor->sizes[axis.axis];
    const int64_t count = (int64_t)step->output_count;
    const struct expr *part =
        real_round(real_single(real_divide(real_single(size), number(step, count))), EXPR_CEIL);
    const struct expr *last = expr_subtract(size, expr_times(part, count - 1));
    require(step,
            expr_and(expr_at_least(size, asked),
                     expr_and(expr_at_least(last, 1), expr_less_equal(last, part))),
            "cannot split axis {} of {} into {} parts", axis.axis, axis.tensor, count, axis);
    const struct expr **parts = STEP_ARRAY(step, const struct expr *, step->output_count);
    for (int64_t i = 0; i < count; i++) {
        parts[i] = i + 1 < count ? part : last;
    }
    return (struct exprs){parts, step->output_count};
}

static struct exprs split_parts(struct step *step, struct tensor_axis axis) {
    const struct expr *size = axis.tensor->sizes[axis.axis];
    const size_t count = step->output_count;
    if (any_attribute(step, "num_outputs")) {
        const int64_t asked = required_integer(step, "num_outputs");
        if (asked < 1 || optional_input(step, 1)) {
            stop_damaged(step, "must have either a positive \"num_outputs\" or a list of lengths");
        }
        return uneven_parts(step, axis, asked);
    }
    if (optional_input(step, 1)) {
        require_rank(step, step->inputs[1], 1, 1);
    }
    const struct exprs given = listed_argument(step, 1, "split");
    require_that(step, !given.count || given.count == count, "has {} lengths for {} outputs",
                 given.count, count);
    const struct expr **parts = STEP_ARRAY(step, const struct expr *, count);
    const struct expr *total = number(step, 0);
    for (size_t i = 0; i < count; i++) {
        parts[i] = given.count ? given.items[i] : expr_over(size, (int64_t)count);
        total = expr_add(total, parts[i]);
    }
    if (given.count) {
        require(step, expr_equal(total, size),
                "cannot split axis {} of {} into parts that sum to {}", axis.axis, axis.tensor,
                total, axis);
    } else {
        require(step, expr_equal(total, size), "cannot split axis {} of {} into {} equal parts",
                axis.axis, axis.tensor, count, axis);
    }
    return (struct exprs){parts, count};
}

static void split(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t axis = axis_in(step, integer_attribute(step, "axis", 0), x->rank);
    if (!step->output_count) {
        stop_damaged(step, "has no outputs");
    }
    const struct exprs parts = split_parts(step, axis_of(x, axis));
    struct shape shape = shape_of(x);
    const struct expr *start = number(step, 0);
    for (size_t i = 0; i < parts.count; i++) {
        struct stride *strides = STEP_ARRAY(step, struct stride, x->rank);
        strides[axis] = (struct stride){start, number(step, 1)};
        shape.sizes[axis] = parts.items[i];
        define_elements(set_output(step, i, x->type, &shape), sliced_element, strides);
        start = expr_add(start, parts.items[i]);
    }
}

static const struct op ops[] = {
    {"Concat", "inputs...", "concat_result", concat, 0, 0},
    {"Slice", "data starts? ends? axes? steps?", "output", slice, 0, 0},
    {"Split", "input split?", "outputs...", split, 0, 0},
};

const struct op_family onnx_slicing_ops = OP_FAMILY("Slicing and joining", ops);
