/* Operators that give the same elements another shape. */
#include "ops/rule.h"

/* Axes that both shapes begin or end with keep their positions, so that a position stays as plain
 * as it can. The axes between them go by their offset. */
static const struct expr *reshaped_element(const struct tensor *tensor,
                                           const struct expr *const *position) {
    const struct tensor *x = source_of(tensor, 0);
    const struct expr *zero = expr_integer(&tensor->run->algebra, 0);
    const struct expr *own[MAX_RANK];
    size_t start = 0;
    size_t own_start = 0;
    size_t end = tensor->rank;
    size_t own_end = x->rank;
    for (bool has_moved = true; has_moved;) {
        const bool has_own = own_start < own_end;
        const bool has_both = has_own && start < end;
        if (has_own && expr_is_constant(x->sizes[own_start], 1)) {
            own[own_start++] = zero;
        } else if (has_own && expr_is_constant(x->sizes[own_end - 1], 1)) {
            own[--own_end] = zero;
        } else if (start < end && expr_is_constant(tensor->sizes[start], 1)) {
            start++;
        } else if (start < end && expr_is_constant(tensor->sizes[end - 1], 1)) {
            end--;
        } else if (has_both && x->sizes[own_start] == tensor->sizes[start]) {
            own[own_start++] = position[start++];
        } else if (has_both && x->sizes[own_end - 1] == tensor->sizes[end - 1]) {
            own[--own_end] = position[--end];
        } else {
            has_moved = false;
        }
    }
    const struct expr *offset = zero;
    for (size_t i = start; i < end; i++) {
        offset = expr_add(expr_multiply(offset, tensor->sizes[i]), position[i]);
    }
    for (size_t i = own_end; i-- > own_start;) {
        own[i] = i == own_start ? offset : expr_remainder(offset, x->sizes[i]);
        offset = expr_divide(offset, x->sizes[i]);
    }
    return element_at(x, own);
}

static void rearranged(struct step *step, const struct shape *shape, element_rule *rule,
                       const void *context) {
    const struct tensor *x = input(step, 0);
    struct tensor *out = set_output(step, 0, x->type, shape);
    out->is_from_values = x->is_from_values;
    out->same_elements = x->same_elements ? x->same_elements : x;
    define_elements(out, rule, context);
}

/* The product of the sizes that have no equal in the other shape, on each side, and whether a size
 * that they share is 0. Cancelling first keeps the condition small, and often affine. */
struct cancelled {
    const struct expr *have;
    const struct expr *want;
    const struct expr *shares_zero;
};

static struct cancelled cancel_sizes(struct step *step, const struct tensor *x,
                                     const struct shape *wanted, size_t skipped) {
    struct cancelled left = {number(step, 1), number(step, 1), number(step, 0)};
    uint64_t taken = 0;
    for (size_t i = 0; i < wanted->rank; i++) {
        size_t twin = i == skipped ? x->rank : 0;
        while (twin < x->rank && ((taken >> twin & 1) || x->sizes[twin] != wanted->sizes[i])) {
            twin++;
        }
        if (twin < x->rank) {
            taken |= UINT64_C(1) << twin;
            left.shares_zero = expr_or(left.shares_zero, expr_is(wanted->sizes[i], 0));
        } else if (i != skipped) {
            left.want = expr_multiply(left.want, wanted->sizes[i]);
        }
    }
    for (size_t i = 0; i < x->rank; i++) {
        left.have = taken >> i & 1 ? left.have : expr_multiply(left.have, x->sizes[i]);
    }
    return left;
}

static void reshape(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *target = input(step, 1);
    require_rank(step, target, 1, 1);
    const struct exprs asked = elements_of(step, target);
    const bool copies_zero = !integer_attribute(step, "allowzero", 0);
    struct shape shape = {0};
    size_t inferred = SIZE_MAX;
    for (size_t i = 0; i < asked.count; i++) {
        const struct expr *size = asked.items[i];
        require(step, expr_at_least(size, -1), "is asked for the size {}", size);
        const bool is_on_values = size->roles & ~(ROLE_DIM | ROLE_HINT);
        if (is_on_values) {
            trust_only(step, expr_at_least(size, 0), "takes its shape from the values in {}",
                       name_of(target));
        } else if (split_on(step, expr_is(size, -1))) {
            require_that(step, inferred == SIZE_MAX, "is asked for two sizes of -1");
            inferred = i;
        }
        if (copies_zero && i >= x->rank) {
            require(step, expr_not(expr_is(size, 0)), "is asked to copy axis {}, which {} lacks", i,
                    x);
        } else if (copies_zero &&
                   !always(step, expr_implies(expr_is(size, 0), expr_is(x->sizes[i], 0)))) {
            size = expr_choice(expr_is(size, 0), x->sizes[i], size);
        }
        append_size(step, &shape, size);
    }
    const struct cancelled left = cancel_sizes(step, x, &shape, inferred);
    const struct expr *fits = expr_or(left.shares_zero, expr_equal(left.have, left.want));
    if (inferred != SIZE_MAX) {
        fits = expr_and(expr_not(expr_or(left.shares_zero, expr_is(left.want, 0))),
                        expr_is(expr_remainder(left.have, left.want), 0));
        shape.sizes[inferred] = expr_divide(left.have, left.want);
    }
    require(step, fits, "cannot make {} into {}", x, elements_detail(target));
    rearranged(step, &shape, reshaped_element, NULL);
}

static void flatten(struct step *step) {
    const struct tensor *x = input(step, 0);
    const int64_t given = integer_attribute(step, "axis", 1);
    require_that(step, given >= 0 || step->version >= 11,
                 "takes a negative axis only from operator set 11");
    const size_t axis = given == (int64_t)x->rank ? x->rank : axis_in(step, given, x->rank);
    rearranged(step, SHAPE(size_product(x, 0, axis), size_product(x, axis, x->rank)),
               reshaped_element, NULL);
}

static void squeeze(struct step *step) {
    const struct tensor *x = input(step, 0);
    if (optional_input(step, 1)) {
        require_rank(step, step->inputs[1], 1, 1);
    }
    const struct integers axes = constant_argument(step, 1, "axes");
    const uint64_t named = axes_in(step, axes, x->rank);
    struct shape shape = {0};
    for (size_t i = 0; i < x->rank; i++) {
        if (named >> i & 1) {
            require(step, expr_is(x->sizes[i], 1), "cannot drop axis {} of {}, whose size is not 1",
                    i, x, axis_of(x, i));
        } else if (axes.count || !split_on(step, expr_is(x->sizes[i], 1))) {
            append_size(step, &shape, x->sizes[i]);
        }
    }
    rearranged(step, &shape, reshaped_element, NULL);
}

static void unsqueeze(struct step *step) {
    const struct tensor *x = input(step, 0);
    if (optional_input(step, 1)) {
        require_rank(step, step->inputs[1], 0, 1);
    }
    const struct integers axes = constant_argument(step, 1, "axes");
    if (!axes.items) {
        stop_damaged(step, "has no axes");
    }
    const uint64_t added = axes_in(step, axes, x->rank + axes.count);
    require_that(step, (size_t)__builtin_popcountll(added) == axes.count, "names an axis twice");
    struct shape shape = {0};
    for (size_t i = 0, next = 0; i < x->rank + axes.count; i++) {
        append_size(step, &shape, added >> i & 1 ? number(step, 1) : x->sizes[next++]);
    }
    rearranged(step, &shape, reshaped_element, NULL);
}

static const struct expr *transposed_element(const struct tensor *tensor,
                                             const struct expr *const *position) {
    const size_t *order = tensor->context;
    const struct expr *own[MAX_RANK];
    for (size_t i = 0; i < tensor->rank; i++) {
        own[order[i]] = position[i];
    }
    return element_at(source_of(tensor, 0), own);
}

static void transpose(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct integers perm = integers_attribute(step, "perm");
    const bool is_given = any_attribute(step, "perm") != NULL;
    require_that(step, !is_given || perm.count == x->rank, "orders {} axes, and {} has {}",
                 perm.count, x, x->rank);
    if ((size_t)__builtin_popcountll(axes_in(step, perm, x->rank)) != perm.count) {
        stop_damaged(step, "names an axis twice in \"perm\"");
    }
    size_t *order = STEP_ARRAY(step, size_t, x->rank);
    struct shape shape = {0};
    for (size_t i = 0; i < x->rank; i++) {
        require_that(step, !is_given || perm.items[i] >= 0, "has a negative axis in \"perm\"");
        order[i] = is_given ? axis_in(step, perm.items[i], x->rank) : x->rank - 1 - i;
        append_size(step, &shape, x->sizes[order[i]]);
    }
    rearranged(step, &shape, transposed_element, order);
}

static const struct expr *expanded_element(const struct tensor *tensor,
                                           const struct expr *const *position) {
    return broadcast_element(source_of(tensor, 0), tensor, position);
}

static void expand(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *target = input(step, 1);
    require_rank(step, target, 1, 1);
    const struct exprs asked = elements_of(step, target);
    struct shape shape = {0};
    append_sizes(step, &shape, x, 0, x->rank > asked.count ? x->rank - asked.count : 0);
    for (size_t i = 0; i < asked.count; i++) {
        const struct expr *size = asked.items[i];
        if (i + x->rank >= asked.count) {
            const size_t axis = i + x->rank - asked.count;
            require(step, can_broadcast(x->sizes[axis], size), "cannot expand {} to {}", x,
                    elements_detail(target), axis_of(x, axis));
            size = broadcast_size(step, x->sizes[axis], size);
        }
        append_size(step, &shape, size);
    }
    struct tensor *out = set_output(step, 0, x->type, &shape);
    out->is_from_values = x->is_from_values;
    bool keeps_all = true;
    for (size_t i = 0; i < shape.rank; i++) {
        const bool is_own =
            i + x->rank >= shape.rank && shape.sizes[i] == x->sizes[i + x->rank - shape.rank];
        keeps_all &= is_own || expr_bounds(shape.sizes[i]).low > 0;
    }
    out->same_elements = !keeps_all ? NULL : x->same_elements ? x->same_elements : x;
    define_elements(out, expanded_element, NULL);
}

static void identity(struct step *step) {
    pass_through(step, 0, input(step, 0));
}

static const struct op ops[] = {
    {"Expand", "input shape", "output", expand, 0, 0},
    {"Flatten", "input", "output", flatten, 0, 0},
    {"Identity", "input", "output", identity, OP_TAKES_ANY_KIND, 0},
    {"Reshape", "data shape", "reshaped", reshape, 0, 0},
    {"Squeeze", "data axes?", "squeezed", squeeze, 0, 0},
    {"Transpose", "data", "transposed", transpose, 0, 0},
    {"Unsqueeze", "data axes?", "expanded", unsqueeze, 0, 0},
};

const struct op_family onnx_reshaping_ops = OP_FAMILY("Reshaping", ops);
