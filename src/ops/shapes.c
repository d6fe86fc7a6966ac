/* How a rule builds shapes, gives its outputs, and states the conditions that many rules share. */
#include "ops/counting.h"
#include "ops/rule.h"

struct shape shape_of(const struct tensor *tensor) {
    struct shape shape = {tensor->rank, {0}};
    for (size_t i = 0; i < tensor->rank; i++) {
        shape.sizes[i] = tensor->sizes[i];
    }
    return shape;
}

void append_size(struct step *step, struct shape *shape, const struct expr *size) {
    if (shape->rank == MAX_RANK) {
        give_up(step, "gives a tensor of more than {} axes", MAX_RANK);
    }
    shape->sizes[shape->rank++] = size;
}

void append_sizes(struct step *step, struct shape *shape, const struct tensor *tensor, size_t start,
                  size_t end) {
    for (size_t i = start; i < end; i++) {
        append_size(step, shape, tensor->sizes[i]);
    }
}

const struct expr *size_product(const struct tensor *tensor, size_t start, size_t end) {
    const struct expr *product = expr_integer(&tensor->run->algebra, 1);
    for (size_t i = start; i < end; i++) {
        product = expr_multiply(product, tensor->sizes[i]);
    }
    return product;
}

const struct expr *is_empty(const struct tensor *tensor) {
    const struct expr *any = expr_integer(&tensor->run->algebra, 0);
    for (size_t i = 0; i < tensor->rank; i++) {
        any = expr_or(any, expr_is(tensor->sizes[i], 0));
    }
    return any;
}

const struct expr *data_dependent_size(struct step *step, int64_t least, const struct expr *most) {
    most = step->run->forgets_data_bounds ? NULL : most;
    const int64_t ceiling = expr_bounds(most).high;
    const struct expr *size = fresh_symbol(
        step->run, ROLE_DATA, (struct interval){least, ceiling < least ? least : ceiling});
    return most ? expr_min(size, most) : size;
}

static struct tensor *place_output(struct step *step, size_t index, struct tensor *tensor) {
    if (!tensor) {
        give_up(step, "ran out of memory");
    }
    tensor->producer = step;
    tensor->is_guessed |= step->is_guessed;
    tensor->value = NULL;
    if (index < step->output_count) {
        tensor->value = step->node->outputs[index];
        step->outputs[index] = tensor;
    }
    return tensor;
}

struct tensor *set_output(struct step *step, size_t index, enum element_type type,
                          const struct shape *shape) {
    for (size_t i = 0; i < shape->rank; i++) {
        if (!shape->sizes[i] || shape->sizes[i]->is_real) {
            give_up(step, "gives a size that is too large or too intricate to follow");
        }
        bool is_inherited = shape->sizes[i]->extent.integers.low >= 0;
        for (size_t j = 0; !is_inherited && optional_input(step, 0) && j < step->inputs[0]->rank;
             j++) {
            is_inherited = step->inputs[0]->sizes[j] == shape->sizes[i];
        }
        if (!is_inherited) {
            require(step, expr_at_least(shape->sizes[i], 0), "would give the size {} on axis {}",
                    shape->sizes[i], i);
        }
    }
    struct tensor *tensor = place_output(step, index, new_shaped_tensor(step->run, type, shape));
    for (size_t i = 0; i < step->input_count; i++) {
        tensor->is_from_values |= step->inputs[i] && step->inputs[i]->is_from_values;
    }
    return tensor;
}

struct tensor *set_output_like(struct step *step, size_t index, const struct tensor *like) {
    const struct shape shape = shape_of(like);
    return set_output(step, index, like->type, &shape);
}

static const struct expr *passed_element(const struct tensor *tensor,
                                         const struct expr *const *position) {
    return element_at(tensor->context, position);
}

struct tensor *pass_through(struct step *step, size_t index, const struct tensor *tensor) {
    struct tensor *copy = STEP_ARRAY(step, struct tensor, 1);
    *copy = *tensor;
    copy->memo = NULL;
    copy->same_elements = tensor->same_elements ? tensor->same_elements : tensor;
    define_elements(copy, passed_element,
                    tensor->element == passed_element ? tensor->context : tensor);
    return place_output(step, index, copy);
}

void require_rank(struct step *step, const struct tensor *tensor, size_t least, size_t most) {
    const bool is_short = tensor->rank < least;
    require_that(step, !is_short && tensor->rank <= most,
                 "needs {} to have rank {}{}, and its shape is {}", name_of(tensor),
                 is_short ? least : most,
                 least == most ? ""
                 : is_short    ? " or more"
                               : " or less",
                 tensor);
}

void require_same_size(struct step *step, struct tensor_axis a, struct tensor_axis b) {
    require(step, expr_equal(a.tensor->sizes[a.axis], b.tensor->sizes[b.axis]),
            "needs axis {} of {} to equal axis {} of {}", a.axis, a.tensor, b.axis, b.tensor, a, b);
}

void require_shape(struct step *step, const struct tensor *tensor, const struct shape *shape) {
    require_rank(step, tensor, shape->rank, shape->rank);
    for (size_t i = 0; i < shape->rank; i++) {
        if (shape->sizes[i]) {
            require(step, expr_equal(tensor->sizes[i], shape->sizes[i]),
                    "needs the size {} on axis {} of {}, whose shape is {}", shape->sizes[i], i,
                    name_of(tensor), tensor, axis_of(tensor, i));
        }
    }
}

const struct expr *can_broadcast(const struct expr *a, const struct expr *b) {
    return expr_or(expr_equal(a, b), expr_or(expr_is(a, 1), expr_is(b, 1)));
}

const struct expr *broadcast_size(struct step *step, const struct expr *a, const struct expr *b) {
    if (!a || !b || a == b || expr_is_constant(a, 1) || expr_is_constant(b, 1)) {
        return expr_is_constant(a, 1) || !b ? b : a;
    }
    const bool prefers_b = b->spelt_size < a->spelt_size || b->kind == EXPR_INTEGER;
    const struct expr *plainer = prefers_b ? b : a;
    const struct expr *other = prefers_b ? a : b;
    if (always(step, expr_implies(expr_is(plainer, 1), expr_is(other, 1)))) {
        return plainer;
    }
    if (always(step, expr_implies(expr_is(other, 1), expr_is(plainer, 1)))) {
        return other;
    }
    const bool has_no_zero = expr_bounds(a).low > 0 && expr_bounds(b).low > 0;
    return has_no_zero ? expr_max(a, b) : expr_choice(expr_is(a, 1), b, a);
}

struct shape broadcast(struct step *step, const struct tensor *const *tensors, size_t count,
                       size_t ignored) {
    struct shape shape = {0};
    struct tensor_axis setters[MAX_RANK] = {0};
    for (size_t i = 0; i < count; i++) {
        const size_t rank =
            tensors[i] && tensors[i]->rank > ignored ? tensors[i]->rank - ignored : 0;
        shape.rank = rank > shape.rank ? rank : shape.rank;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; tensors[i] && j + ignored < tensors[i]->rank; j++) {
            const size_t axis = shape.rank + ignored - tensors[i]->rank + j;
            const struct expr *before = shape.sizes[axis];
            const struct expr *size = tensors[i]->sizes[j];
            if (!setters[axis].tensor || expr_is_constant(before, 1)) {
                shape.sizes[axis] = size;
                setters[axis] = axis_of(tensors[i], j);
            } else if (size != before && !expr_is_constant(size, 1)) {
                require(step, can_broadcast(before, size),
                        "cannot broadcast {} with {}: axis {} differs", setters[axis].tensor,
                        tensors[i], axis, setters[axis], axis_of(tensors[i], j));
                shape.sizes[axis] = broadcast_size(step, before, size);
            }
        }
    }
    return shape;
}

void require_indices(struct step *step, const struct tensor *indices, const struct expr *last,
                     struct tensor_axis axis, bool may_wrap, const struct expr *is_read) {
    const struct expr *size = axis.tensor->sizes[axis.axis];
    if (indices->is_from_values) {
        step->run->trusts_indices = true;
        require(step, expr_implies(is_read, expr_or(expr_at_least(size, 1), is_empty(indices))),
                "cannot index axis {} of {}, which is empty", axis.axis, axis.tensor, axis);
        const struct expr *count = last ? NULL : greatest_count(indices);
        if (count) {
            trust_only(
                step,
                expr_or(expr_or(expr_not(is_read), is_empty(indices)), expr_less(count, size)),
                "reads at positions that are counted from values, up to {} where nothing is "
                "padding, and axis {} of {} has {} entries",
                count, axis.axis, axis.tensor, axis);
        }
        return;
    }
    for (int is_greatest = 1; is_greatest >= 0; is_greatest--) {
        const struct extreme_element index = extreme_element(indices, is_greatest, last);
        const struct expr *fits = is_greatest
                                      ? expr_less(index.element, size)
                                      : expr_less_equal(expr_times(size, -may_wrap), index.element);
        require(step, expr_implies(expr_and(is_read, index.is_met), fits),
                "reads index {} on axis {} of {}, which has {} entries", index.element, axis.axis,
                axis.tensor, axis);
    }
}
