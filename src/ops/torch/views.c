/* Operators that give the same elements another shape. */
#include "ops/torch/views.h"

struct stride *plain_strides(struct step *step, const struct tensor *x) {
    struct stride *strides = STEP_ARRAY(step, struct stride, x->rank);
    for (size_t i = 0; i < x->rank; i++) {
        strides[i] = (struct stride){NULL, number(step, 1), i};
    }
    return strides;
}

static const struct expr *strided_element(const struct tensor *tensor,
                                          const struct expr *const *position) {
    const struct tensor *x = source_of(tensor, 0);
    const struct stride *strides = tensor->context;
    if (!strides) {
        return element_at_offset(x, offset_of(tensor, position));
    }
    const struct expr *own[MAX_RANK] = {0};
    for (size_t i = 0; i < x->rank; i++) {
        own[i] = strides[i].start ? strides[i].start : expr_integer(&tensor->run->algebra, 0);
        if (strides[i].step) {
            own[i] = expr_add(own[i], expr_multiply(strides[i].step, position[strides[i].axis]));
        }
    }
    return element_at(x, own);
}

struct tensor *give_view(struct step *step, size_t index, const struct shape *shape,
                         const struct stride *strides) {
    const struct tensor *x = input(step, 0);
    struct tensor *out = set_output(step, index, x->type, shape);
    out->is_from_values = x->is_from_values;
    define_elements(out, strided_element, strides);
    return out;
}

static void give_rearranged(struct step *step, const struct shape *shape,
                            const struct stride *strides) {
    const struct tensor *x = input(step, 0);
    give_view(step, 0, shape, strides)->same_elements = x->same_elements ? x->same_elements : x;
}

/* Where only axes of size 1 come and go, positions stay plain. Else they go by their offset. */
static void give_reshaped(struct step *step, const struct shape *shape) {
    const struct tensor *x = input(step, 0);
    struct stride *strides = STEP_ARRAY(step, struct stride, x->rank);
    size_t axis = 0;
    for (size_t i = 0; strides && i < x->rank; i++) {
        if (expr_is_constant(x->sizes[i], 1)) {
            continue;
        }
        while (axis < shape->rank && expr_is_constant(shape->sizes[axis], 1)) {
            axis++;
        }
        strides[i] = (struct stride){NULL, number(step, 1), axis};
        strides = axis < shape->rank && shape->sizes[axis++] == x->sizes[i] ? strides : NULL;
    }
    give_rearranged(step, shape, strides);
}

/* Appends the sizes, of which one may be -1, in the place of the axes from `start` up to `end`. */
static void append_refolded(struct step *step, struct shape *shape, struct exprs asked,
                            size_t start, size_t end) {
    const struct tensor *x = input(step, 0);
    struct shape left = shape_of(x);
    const struct expr *want = number(step, 1);
    const struct expr *shares_zero = number(step, 0);
    size_t inferred = SIZE_MAX;
    for (size_t i = 0; i < asked.count; i++) {
        const struct expr *size = asked.items[i];
        append_size(step, shape, size);
        if (expr_is_constant(size, -1)) {
            require_that(step, inferred == SIZE_MAX, "is asked for two sizes of -1");
            inferred = shape->rank - 1;
            continue;
        }
        trust_only(step, expr_not(expr_is(size, -1)), "is asked for a size that may be -1");
        /* A size on both sides cancels, which keeps the condition small. */
        size_t twin = start;
        while (twin < end && left.sizes[twin] != size) {
            twin++;
        }
        if (twin < end) {
            left.sizes[twin] = number(step, 1);
            shares_zero = expr_or(shares_zero, expr_is(size, 0));
        } else {
            want = expr_multiply(want, size);
        }
    }
    const struct expr *have = number(step, 1);
    for (size_t i = start; i < end; i++) {
        have = expr_multiply(have, left.sizes[i]);
    }
    const struct expr *fits = expr_or(shares_zero, expr_equal(have, want));
    if (inferred != SIZE_MAX) {
        require(step, expr_not(expr_or(shares_zero, expr_is(want, 0))),
                "cannot work out the size -1 for {}, since another size is 0", x);
        fits = expr_is(expr_remainder(have, want), 0);
        shape->sizes[inferred] = expr_divide(have, want);
    }
    if (has_guards(step) && !(fits && fits->is_affine)) {
        fits = expr_or(is_as_traced(step), fits);
    }
    require(step, fits, "cannot fit the elements of {} into the shape that it is given", x);
}

static void view(struct step *step) {
    if (schema_argument(step, "dtype")) {
        take_stored_shapes(step, SAFE_FROM_TWO);
        return;
    }
    const struct tensor *other = optional_tensor(step, "other");
    const struct exprs asked =
        other ? (struct exprs){other->sizes, other->rank}
              : sizes_argument(step, schema_argument(step, "shape") ? "shape" : "size");
    struct shape shape = {0};
    append_refolded(step, &shape, asked, 0, input(step, 0)->rank);
    give_reshaped(step, &shape);
}

static void unflatten(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t axis = axis_in(step, setting(step, "dim", 0), x->rank);
    struct shape shape = {0};
    append_sizes(step, &shape, x, 0, axis);
    append_refolded(step, &shape, sizes_argument(step, "sizes"), axis, axis + 1);
    append_sizes(step, &shape, x, axis + 1, x->rank);
    give_reshaped(step, &shape);
}

static void flatten(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t start = dim_argument(step, "start_dim", 0, x->rank);
    const size_t end = dim_argument(step, "end_dim", -1, x->rank) + (x->rank > 0);
    require_that(step, !x->rank || start < end, "is given its axes in the wrong order");
    struct shape shape = {0};
    append_sizes(step, &shape, x, 0, start);
    append_size(step, &shape, size_product(x, start, end));
    append_sizes(step, &shape, x, end, x->rank);
    give_reshaped(step, &shape);
}

static void squeeze(struct step *step) {
    const struct tensor *x = input(step, 0);
    const uint64_t named = schema_argument(step, "dim") && x->rank
                               ? axes_in(step, settings(step, "dim"), x->rank)
                               : UINT64_MAX;
    struct shape shape = {0};
    for (size_t i = 0; i < x->rank; i++) {
        if (!(named >> i & 1) || !split_on(step, expr_is(x->sizes[i], 1))) {
            append_size(step, &shape, x->sizes[i]);
        }
    }
    give_reshaped(step, &shape);
}

static void unsqueeze(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t axis = dim_argument(step, "dim", 0, x->rank + 1);
    struct shape shape = {0};
    append_sizes(step, &shape, x, 0, axis);
    append_size(step, &shape, number(step, 1));
    append_sizes(step, &shape, x, axis, x->rank);
    give_reshaped(step, &shape);
}

static void permute(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct integers order = settings(step, "dims");
    require_that(step,
                 order.count == x->rank &&
                     (size_t)__builtin_popcountll(axes_in(step, order, x->rank)) == x->rank,
                 "does not name each axis of {} once", x);
    struct stride *strides = plain_strides(step, x);
    struct shape shape = {0};
    for (size_t i = 0; i < x->rank; i++) {
        const size_t axis = axis_in(step, order.items[i], x->rank);
        strides[axis].axis = i;
        append_size(step, &shape, x->sizes[axis]);
    }
    give_rearranged(step, &shape, strides);
}

/* The variant is the first axis where none is given. */
static void transpose(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t a = dim_argument(step, "dim0", step->op->variant, x->rank);
    const size_t b = dim_argument(step, "dim1", -1, x->rank);
    struct stride *strides = plain_strides(step, x);
    struct shape shape = shape_of(x);
    if (a != b) {
        shape.sizes[a] = x->sizes[b];
        shape.sizes[b] = x->sizes[a];
        strides[a].axis = b;
        strides[b].axis = a;
    }
    give_rearranged(step, &shape, strides);
}

static const struct expr *expanded_element(const struct tensor *tensor,
                                           const struct expr *const *position) {
    return broadcast_element(source_of(tensor, 0), tensor, position);
}

static void expand(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *other = optional_tensor(step, "other");
    const struct exprs asked =
        other ? (struct exprs){other->sizes, other->rank} : sizes_argument(step, "size");
    require_rank(step, x, 0, asked.count);
    struct shape shape = {0};
    for (size_t i = 0; i < asked.count; i++) {
        const struct expr *size = asked.items[i];
        if (i + x->rank >= asked.count) {
            const size_t axis = i + x->rank - asked.count;
            size = expr_choice(expr_is(size, -1), x->sizes[axis], size);
            require(step, expr_or(expr_equal(x->sizes[axis], size), expr_is(x->sizes[axis], 1)),
                    "cannot expand axis {} of {} to {}", axis, x, size, axis_of(x, axis));
        }
        append_size(step, &shape, size);
    }
    define_elements(give_view(step, 0, &shape, NULL), expanded_element, NULL);
}

static const struct expr *repeated_element(const struct tensor *tensor,
                                           const struct expr *const *position) {
    const struct tensor *x = source_of(tensor, 0);
    const size_t added = tensor->rank - x->rank;
    const struct expr *own[MAX_RANK] = {0};
    for (size_t i = 0; i < x->rank; i++) {
        own[i] = tensor->sizes[added + i] == x->sizes[i]
                     ? position[added + i]
                     : expr_remainder(position[added + i], x->sizes[i]);
    }
    return element_at(x, own);
}

static void repeat(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct exprs times = sizes_argument(step, "repeats");
    require_rank(step, x, 0, times.count);
    struct shape shape = {0};
    for (size_t i = 0; i < times.count; i++) {
        const bool is_new = i + x->rank < times.count;
        trust_only(step, expr_at_least(times.items[i], 0), "may repeat a negative number of times");
        append_size(step, &shape,
                    is_new ? times.items[i]
                           : expr_multiply(times.items[i], x->sizes[i + x->rank - times.count]));
    }
    define_elements(give_view(step, 0, &shape, NULL), repeated_element, NULL);
}

static const struct op ops[] = {
    ATEN_VIEW("_unsafe_view", "self", view, 0),   ATEN_VIEW("broadcast_to", "self", expand, 0),
    ATEN_VIEW("expand", "self", expand, 0),       ATEN_VIEW("expand_as", "self other", expand, 0),
    ATEN_VIEW("flatten", "self", flatten, 0),     ATEN_VIEW("mT", "self", transpose, -2),
    ATEN_VIEW("permute", "self", permute, 0),     ATEN("repeat", "self", repeat, 0),
    ATEN_VIEW("reshape", "self", view, 0),        ATEN_VIEW("reshape_as", "self other", view, 0),
    ATEN_VIEW("squeeze", "self", squeeze, 0),     ATEN_VIEW("t", "self", transpose, 0),
    ATEN_VIEW("transpose", "self", transpose, 0), ATEN_VIEW("unflatten", "self", unflatten, 0),
    ATEN_VIEW("unsqueeze", "self", unsqueeze, 0), ATEN_VIEW("view", "self", view, 0),
    ATEN_VIEW("view_as", "self other", view, 0),
};

const struct op_family torch_view_ops = OP_FAMILY("PyTorch: views", ops);
