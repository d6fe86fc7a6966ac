/* Operators that fold axes into one element. */
#include "ops/onnx/reduction.h"

enum { NOT_FOLLOWED = -1, MAX_FOLDED = 64 };

struct reduction {
    uint64_t axes;
    bool keeps_axes;
};

/* The few elements that go into one, taken in turn. */
static const struct expr *folded_element(const struct tensor *tensor,
                                         const struct expr *const *position, int64_t count) {
    const struct reduction *reduction = tensor->context;
    const enum number_operator operation = (enum number_operator)tensor->producer->op->variant;
    const struct tensor *x = source_of(tensor, 0);
    const struct expr *value = NULL;
    for (int64_t offset = 0; offset < count; offset++) {
        const struct expr *own[MAX_RANK] = {0};
        int64_t rest = offset;
        for (size_t i = 0, next = 0; i < x->rank; i++) {
            if (reduction->axes >> i & 1) {
                own[i] = expr_integer(&tensor->run->algebra, rest % x->sizes[i]->integer);
                rest /= x->sizes[i]->integer;
                next += reduction->keeps_axes;
            } else {
                own[i] = position[next++];
            }
        }
        const struct expr *element = element_at(x, own);
        value = offset ? as_type(number_apply(operation, value, element), tensor->type) : element;
    }
    return value;
}

/* Of any number of integers: their least or greatest, or their sum if they are all the same. */
static const struct expr *whole_element(const struct tensor *tensor,
                                        const struct expr *const *position) {
    const int operation = tensor->producer->op->variant;
    const struct tensor *x = source_of(tensor, 0);
    const struct extreme_element extreme = extreme_element(x, operation == NUMBER_MAX, NULL);
    if (!extreme.element || !extreme.is_met ||
        ((extreme.element->roles | extreme.is_met->roles) & ROLE_STEP)) {
        return NULL;
    }
    if (operation == NUMBER_ADD) {
        return extreme_element(x, true, NULL).element == extreme.element
                   ? as_type(expr_multiply(size_product(x, 0, x->rank), extreme.element),
                             tensor->type)
                   : NULL;
    }
    return expr_choice(extreme.is_met, extreme.element,
                       unknown_element(tensor, position, integer_type_range(tensor->type)));
}

static const struct expr *reduced_element(const struct tensor *tensor,
                                          const struct expr *const *position) {
    const struct reduction *reduction = tensor->context;
    const int operation = tensor->producer->op->variant;
    const struct tensor *x = source_of(tensor, 0);
    const struct expr *folded = expr_integer(&tensor->run->algebra, 1);
    bool is_whole = true;
    for (size_t i = 0; i < x->rank; i++) {
        if (reduction->axes >> i & 1) {
            folded = expr_multiply(folded, x->sizes[i]);
        } else {
            is_whole &= expr_is_constant(x->sizes[i], 1);
        }
    }
    /* Floats round by the order in which they are taken, which is the runtime's affair. */
    const bool is_rounded =
        is_real_type(x->type) && (operation == NUMBER_ADD || operation == NUMBER_MULTIPLY);
    int64_t count = 0;
    if (expr_is_integer(folded, &count) && count <= (is_rounded ? 2 : MAX_FOLDED)) {
        return folded_element(tensor, position, count);
    }
    return is_whole && !x->is_from_values && is_integer_type(x->type) &&
                   operation != NUMBER_MULTIPLY
               ? whole_element(tensor, position)
               : NULL;
}

void require_axis_unless_empty(struct step *step, int64_t axis, const struct tensor *x) {
    if (axis < -(int64_t)x->rank || axis >= (int64_t)x->rank) {
        require(step, is_empty(x), "has no axis {} in a tensor of rank {}", axis, x->rank);
        give_up(step, "has no axis {} in the empty {}, which the runtime may overlook", axis, x);
    }
}

/* Given an empty tensor, the runtime passes over the axes that count from the end, and takes no
 * axes to mean all of them whatever "noop_with_empty_axes" says. */
static struct tensor *reduce_axes(struct step *step, struct integers axes, enum element_type type) {
    const struct tensor *x = input(step, 0);
    if (axes.count && !x->rank) {
        give_up(step, "names an axis of a scalar, which the runtime may overlook");
    }
    for (size_t i = 0; i < axes.count; i++) {
        require_axis_unless_empty(step, axes.items[i], x);
    }
    struct reduction *reduction = STEP_ARRAY(step, struct reduction, 1);
    reduction->keeps_axes = integer_attribute(step, "keepdims", 1) != 0;
    uint64_t if_empty = axes.count ? 0 : (UINT64_C(1) << x->rank) - 1;
    reduction->axes = axes.count || integer_attribute(step, "noop_with_empty_axes", 0)
                          ? axes_in(step, axes, x->rank)
                          : if_empty;
    for (size_t i = 0; i < axes.count; i++) {
        if_empty |= axes.items[i] < 0 ? 0 : UINT64_C(1) << axes.items[i];
    }
    const uint64_t named = reduction->axes;
    const struct expr *empty = is_empty(x);
    if (if_empty != reduction->axes && always(step, expr_not(empty))) {
        empty = number(step, 0);
    } else if (if_empty != reduction->axes && !reduction->keeps_axes && split_on(step, empty)) {
        reduction->axes = if_empty;
    }
    if (if_empty != named) {
        step->run->is_as_inferred = expr_and(step->run->is_as_inferred, expr_not(empty));
    }
    struct shape shape = {0};
    for (size_t i = 0; i < x->rank; i++) {
        const struct expr *size = reduction->axes >> i & 1 ? number(step, 1) : x->sizes[i];
        if (reduction->keeps_axes) {
            size = expr_choice(empty, if_empty >> i & 1 ? number(step, 1) : x->sizes[i], size);
        }
        if (reduction->keeps_axes || !(reduction->axes >> i & 1)) {
            append_size(step, &shape, size);
        }
    }
    struct tensor *out = set_output(step, 0, type, &shape);
    out->is_from_values = x->is_from_values;
    if (step->op->variant != NOT_FOLLOWED && (reduction->axes || !if_empty)) {
        define_elements(out, reduced_element, reduction);
    }
    return out;
}

static void reduce(struct step *step) {
    const struct tensor *x = input(step, 0);
    if (optional_input(step, 1)) {
        require_rank(step, input(step, 1), 1, 1);
    }
    const struct tensor *out = reduce_axes(step, constant_argument(step, 1, "axes"), x->type);
    if (x->type == ELEMENT_BOOL) {
        require(step, expr_implies(is_empty(x), is_empty(out)),
                "cannot reduce the booleans {} along an empty axis", x);
    }
}

static void index_of_extreme(struct step *step) {
    const struct tensor *x = input(step, 0);
    const int64_t axis = integer_attribute(step, "axis", 0);
    const struct tensor *out = reduce_axes(step, (struct integers){&axis, 1}, ELEMENT_INT64);
    const size_t searched = axis_in(step, axis, x->rank);
    require(step, expr_or(expr_at_least(x->sizes[searched], 1), is_empty(out)),
            "cannot search axis {} of {}, which is empty", searched, x, axis_of(x, searched));
}

static const struct op ops[] = {
    {"ArgMax", "data", "reduced", index_of_extreme, 0, NOT_FOLLOWED},
    {"ArgMin", "data", "reduced", index_of_extreme, 0, NOT_FOLLOWED},
    {"ReduceL1", "data axes?", "reduced", reduce, 0, NOT_FOLLOWED},
    {"ReduceL2", "data axes?", "reduced", reduce, 0, NOT_FOLLOWED},
    {"ReduceLogSum", "data axes?", "reduced", reduce, 0, NOT_FOLLOWED},
    {"ReduceLogSumExp", "data axes?", "reduced", reduce, 0, NOT_FOLLOWED},
    {"ReduceMax", "data axes?", "reduced", reduce, 0, NUMBER_MAX},
    {"ReduceMean", "data axes?", "reduced", reduce, 0, NOT_FOLLOWED},
    {"ReduceMin", "data axes?", "reduced", reduce, 0, NUMBER_MIN},
    {"ReduceProd", "data axes?", "reduced", reduce, 0, NUMBER_MULTIPLY},
    {"ReduceSum", "data axes?", "reduced", reduce, 0, NUMBER_ADD},
    {"ReduceSumSquare", "data axes?", "reduced", reduce, 0, NOT_FOLLOWED},
};

const struct op_family onnx_reduction_ops = OP_FAMILY("Reductions", ops);
