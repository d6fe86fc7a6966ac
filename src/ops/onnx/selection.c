/* Operators that pick elements by their values. */
#include "ops/onnx/contents.h"

/* How many of the first `length` elements are not 0. */
static const struct expr *nonzero_count(struct step *step, const struct tensor *x,
                                        const struct expr *length) {
    const struct expr *zero = number(step, 0);
    const struct expr *uniform = uniform_element(x);
    const struct expr *count =
        expr_choice(number_apply(NUMBER_NOT_EQUAL, uniform, zero), length, zero);
    const int64_t listed = x->is_from_values ? -1 : constant_count(x);
    if (!uniform && listed >= 0 && listed <= MAX_SPELT_OUT) {
        count = zero;
        for (int64_t i = 0; i < listed; i++) {
            const struct expr *is_set = number_apply(NUMBER_NOT_EQUAL, nth_element(x, i), zero);
            count = expr_add(count, expr_and(is_set, expr_at_least(length, i + 1)));
        }
    }
    if (count) {
        return count;
    }
    count = data_dependent_size(step, 0, length);
    return length && length == size_product(x, 0, x->rank) ? shared_nonzero_count(x, count) : count;
}

/* The offset of the element that is not 0 and has `rank` such before it; NULL if it is not known.
 */
static const struct expr *nonzero_offset(const struct tensor *x, const struct expr *rank) {
    if (uniform_element(x)) {
        return rank;
    }
    const int64_t listed = x->is_from_values ? -1 : constant_count(x);
    const struct expr *zero = expr_integer(&x->run->algebra, 0);
    const struct expr *offset = listed >= 0 && listed <= MAX_SPELT_OUT ? zero : NULL;
    const struct expr *seen = zero;
    for (int64_t i = 0; offset && i + 1 < listed; i++) {
        seen = expr_add(seen, number_apply(NUMBER_NOT_EQUAL, nth_element(x, i), zero));
        offset = expr_add(offset, expr_less_equal(seen, rank));
    }
    return offset;
}

/* Old exporters write arange(n) as NonZero of n ones. */
static const struct expr *nonzero_element(const struct tensor *tensor,
                                          const struct expr *const *position) {
    const struct tensor *x = source_of(tensor, 0);
    const struct expr *offset = nonzero_offset(x, position[1]);
    const struct expr *element = expr_integer(&tensor->run->algebra, 0);
    for (size_t i = 0; i < x->rank; i++) {
        const struct expr *along = expr_divide(offset, size_product(x, i + 1, x->rank));
        along = !offset ? expr_min(unknown_element(tensor, position, EVERY_SIZE),
                                   expr_plus(x->sizes[i], -1))
                : i     ? expr_remainder(along, x->sizes[i])
                        : along;
        element = i ? expr_choice(expr_is(position[0], (int64_t)i), along, element) : along;
    }
    return element;
}

/* The runtime treats a scalar as a list of one. */
static void nonzero(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct expr *count = nonzero_count(step, x, size_product(x, 0, x->rank));
    const struct expr *rank = number(step, x->rank ? (int64_t)x->rank : 1);
    define_elements(set_output(step, 0, ELEMENT_INT64, SHAPE(rank, count)), nonzero_element, NULL);
}

static const struct expr *compressed_element(const struct tensor *tensor,
                                             const struct expr *const *position) {
    const struct expr *offset = nonzero_offset(source_of(tensor, 1), position[0]);
    return offset ? element_at_offset(source_of(tensor, 0), offset) : NULL;
}

/* Whatever one of the input and the condition has beyond the other is left out. */
static void compress(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *condition = input(step, 1);
    require_rank(step, x, 1, MAX_RANK);
    const bool is_flat = !any_attribute(step, "axis");
    const size_t axis = is_flat ? 0 : axis_in(step, required_integer(step, "axis"), x->rank);
    struct shape shape = is_flat ? *SHAPE(size_product(x, 0, x->rank)) : shape_of(x);
    const struct expr *length = size_product(condition, 0, condition->rank);
    shape.sizes[axis] = nonzero_count(step, condition, expr_min(shape.sizes[axis], length));
    define_elements(set_output(step, 0, x->type, &shape),
                    shape.rank == 1 ? compressed_element : NULL, NULL);
}

static void unique(struct step *step) {
    const struct tensor *x = input(step, 0);
    const bool is_flat = !any_attribute(step, "axis");
    const size_t axis = is_flat ? 0 : axis_in(step, required_integer(step, "axis"), x->rank);
    struct shape shape = is_flat ? *SHAPE(size_product(x, 0, x->rank)) : shape_of(x);
    const struct expr *length = shape.sizes[axis];
    if (!is_flat) {
        require(step, expr_implies(is_empty(x), expr_is(size_product(x, 0, axis + 1), 0)),
                "crashes the runtime on {}, whose slices are empty", x);
    }
    const struct expr *count = uniform_element(x) ? expr_min(length, number(step, 1))
                                                  : data_dependent_size(step, 1, length);
    shape.sizes[axis] = count;
    set_output(step, 0, x->type, &shape);
    define_elements(set_output(step, 1, ELEMENT_INT64, SHAPE(count)), picked_position, length);
    define_elements(set_output(step, 2, ELEMENT_INT64, SHAPE(length)), picked_position, count);
    set_output(step, 3, ELEMENT_INT64, SHAPE(count));
}

static const struct expr *top_count(struct step *step) {
    if (step->version < 10) {
        const int64_t k = required_integer(step, "k");
        require_that(step, k > 0, "is asked for the top {}", k);
        return number(step, k);
    }
    require_rank(step, input(step, 1), 1, 1);
    return only_element(step, input(step, 1));
}

static void top_k(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t axis = axis_in(step, integer_attribute(step, "axis", -1), x->rank);
    const struct expr *k = top_count(step);
    require(step, expr_and(expr_at_least(k, 0), expr_less_equal(k, x->sizes[axis])),
            "cannot take the top {} on axis {} of {}, which has {} entries", k, axis, x,
            axis_of(x, axis));
    require(step, expr_or(expr_is(k, 0), expr_at_least(size_product(x, 0, axis), 1)),
            "crashes the runtime on {}, which has no rows", x, axis_of(x, 0));
    struct shape shape = shape_of(x);
    shape.sizes[axis] = k;
    set_output(step, 0, x->type, &shape);
    define_elements(set_output(step, 1, ELEMENT_INT64, &shape), picked_position, x->sizes[axis]);
}

static const struct op ops[] = {
    {"Compress", "input condition", "output", compress, 0, 0},
    {"NonZero", "X", "Y", nonzero, 0, 0},
    {"TopK", "X K?", "Values Indices", top_k, 0, 0},
    {"Unique", "X", "Y indices? inverse_indices? counts?", unique, 0, 0},
};

const struct op_family onnx_selection_ops = OP_FAMILY("Selecting by value", ops);
