/* Operators that take indices, whose values tracing never looks at. */
#include "ops/torch/stored.h"

enum { MAX_ANCESTORS = 64 };

/* Whether the values that it depends on are all those of stored integers, as with x[[0, 5]]. */
static bool is_stored_constant(const struct tensor *tensor, size_t *budget) {
    const struct step *maker = tensor->producer;
    if (!maker) {
        return tensor->value && tensor->value->is_weight && is_integer_type(tensor->type);
    }
    bool has_source = false;
    for (size_t i = 0; i < maker->input_count; i++) {
        const struct tensor *source = maker->inputs[i];
        if (source && source->is_from_values) {
            if (!*budget || (--*budget, !is_stored_constant(source, budget))) {
                return false;
            }
            has_source = true;
        }
    }
    return has_source;
}

static bool is_dynamic_axis(struct tensor_axis place) {
    const struct value *stored = place.tensor->value;
    return stored && place.axis < stored->rank &&
           !expr_is_integer(stored->axes[place.axis].size, NULL);
}

/* Kernels differ on whether they check an index that they need not read. */
static void check_indices(struct step *step, const struct tensor *indices, struct tensor_axis axis,
                          bool may_wrap, const struct expr *is_read) {
    const struct expr *size = axis.tensor->sizes[axis.axis];
    if (!indices->is_from_values) {
        const struct expr *greatest = extreme_element(indices, true, NULL).element;
        if (!greatest ||
            ((greatest->roles & ROLE_OPAQUE) && !always(step, expr_less(greatest, size)))) {
            trust_only(step, is_empty(indices),
                       "reads axis {} of {} at {}, which come from sizes in a way that could not "
                       "be followed",
                       axis.axis, name_of(axis.tensor), name_of(indices));
            return;
        }
    }
    require_indices(step, indices, NULL, axis, may_wrap, is_read);
    if (indices->is_from_values && is_dynamic_axis(axis) &&
        is_stored_constant(indices, &(size_t){MAX_ANCESTORS})) {
        trust_only(step, is_empty(indices),
                   "reads the dynamic axis {} of {} at {}, constants whose values are not read",
                   axis.axis, name_of(axis.tensor), name_of(indices));
    }
    if (always(step, expr_or(is_read, is_empty(indices)))) {
        return;
    }
    const struct expr *fits = expr_at_least(size, 1);
    if (!indices->is_from_values) {
        fits = expr_and(expr_less(extreme_element(indices, true, NULL).element, size),
                        expr_less_equal(expr_times(size, -may_wrap),
                                        extreme_element(indices, false, NULL).element));
        const struct expr *is_met = expr_and(extreme_element(indices, true, NULL).is_met,
                                             extreme_element(indices, false, NULL).is_met);
        fits = expr_implies(is_met, fits);
    }
    trust_only(step, expr_or(expr_or(is_read, is_empty(indices)), fits),
               "has an index beyond axis {} of {}, though it has nothing to read there", axis.axis,
               axis.tensor);
}

static const struct expr *has_entries_beside(const struct tensor *x, uint64_t axes) {
    const struct expr *all = expr_integer(&x->run->algebra, 1);
    for (size_t i = 0; i < x->rank; i++) {
        all = axes >> i & 1 ? all : expr_and(all, expr_at_least(x->sizes[i], 1));
    }
    return all;
}

static struct tensor_axis indexed_axis(struct step *step) {
    const struct tensor *x = input(step, 0);
    if (!x->rank) {
        give_up(step, "indexes a scalar");
    }
    return axis_of(x, dim_argument(step, "dim", 0, x->rank));
}

static void check_whole_entries(struct step *step, const struct tensor *indices,
                                struct tensor_axis axis, bool may_wrap) {
    check_indices(step, indices, axis, may_wrap,
                  has_entries_beside(axis.tensor, UINT64_C(1) << axis.axis));
}

static void embedding(struct step *step) {
    const struct tensor *table = tensor_argument(step, "weight");
    const struct tensor *indices = tensor_argument(step, "indices");
    require_rank(step, table, 2, 2);
    check_whole_entries(step, indices, axis_of(table, 0), false);
    struct shape shape = shape_of(indices);
    append_size(step, &shape, table->sizes[1]);
    set_output(step, 0, table->type, &shape);
}

static void index_select(struct step *step) {
    const struct tensor_axis axis = indexed_axis(step);
    const struct tensor *indices = tensor_argument(step, "index");
    require_rank(step, indices, 0, 1);
    check_whole_entries(step, indices, axis, false);
    trust_only(step,
               expr_or(expr_at_least(axis.tensor->sizes[axis.axis], 1), number(step, !axis.axis)),
               "selects from axis {} of {}, which is empty", axis.axis, axis.tensor);
    struct shape shape = shape_of(axis.tensor);
    shape.sizes[axis.axis] = size_product(indices, 0, indices->rank);
    set_output(step, 0, axis.tensor->type, &shape);
}

/* The variant says whether an index may count from the end. */
static void index_write(struct step *step) {
    check_whole_entries(step, tensor_argument(step, "index"), indexed_axis(step),
                        step->op->variant);
    take_stored_shapes(step, SAFE_FROM_ZERO);
}

static void require_within(struct step *step, const struct tensor *indices, const struct tensor *x,
                           size_t skipped) {
    if (x->rank != indices->rank) {
        give_up(step, "reads {} with indices of another rank", x);
    }
    for (size_t i = 0; i < x->rank; i++) {
        if (i != skipped) {
            require(step,
                    expr_or(is_empty(indices), expr_less_equal(indices->sizes[i], x->sizes[i])),
                    "has indices of the shape {}, longer than {} on axis {}", indices, x, i,
                    axis_of(indices, i), axis_of(x, i));
        }
    }
}

/* The variant is true for the operators that write. */
static void gather(struct step *step) {
    const struct tensor_axis axis = indexed_axis(step);
    const struct tensor *indices = tensor_argument(step, "index");
    require_within(step, indices, axis.tensor, axis.axis);
    if (optional_tensor(step, "src")) {
        require_within(step, indices, tensor_argument(step, "src"), SIZE_MAX);
    }
    check_indices(step, indices, axis, false, number(step, 1));
    set_output_like(step, 0, step->op->variant ? axis.tensor : indices)->type = axis.tensor->type;
}

/* A tensor that stands for a list of this length in a message. */
static struct tensor_axis list_of(struct step *step, const struct expr *length) {
    const struct tensor *list = new_shaped_tensor(step->run, ELEMENT_UNKNOWN, SHAPE(length));
    if (!list || list->kind != TENSOR_SHAPED) {
        give_up(step, "ran out of memory");
    }
    return axis_of(list, 0);
}

static void take_elements(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *indices = tensor_argument(step, "index");
    const struct tensor_axis all = list_of(step, size_product(x, 0, x->rank));
    check_indices(step, indices, all, true, number(step, 1));
    if (indices->is_from_values && is_stored_constant(indices, &(size_t){MAX_ANCESTORS})) {
        give_up(step, "reads at {}, constants whose values are not read", name_of(indices));
    }
    set_output_like(step, 0, indices)->type = x->type;
}

static void one_hot(struct step *step) {
    const struct tensor *indices = input(step, 0);
    const struct expr *classes = size_argument_or(step, "num_classes", -1);
    if (expr_is_constant(classes, -1)) {
        require(step, expr_not(is_empty(indices)), "cannot count the classes in {}", indices);
        take_stored_shapes(step, SAFE_FROM_ONE);
        return;
    }
    require(step, expr_at_least(classes, 1), "is asked for {} classes", classes);
    check_indices(step, indices, list_of(step, classes), false, number(step, 1));
    struct shape shape = shape_of(indices);
    append_size(step, &shape, classes);
    set_output(step, 0, ELEMENT_INT64, &shape);
}

static bool is_mask(const struct tensor *tensor) {
    return tensor && (tensor->type == ELEMENT_BOOL || tensor->type == ELEMENT_UINT8);
}

/* The shape of x[indices]. What the indices broadcast to takes the place of their axes if those
 * are adjacent, and else comes first. A mask counts as the list of its true places. */
static struct shape indexed_shape(struct step *step, bool is_result) {
    const struct tensor *x = input(step, 0);
    const struct tensors given = tensors_argument(step, "indices");
    const struct tensor **lists = STEP_ARRAY(step, const struct tensor *, given.count);
    size_t *starts = STEP_ARRAY(step, size_t, given.count);
    uint64_t axes = 0;
    for (size_t i = 0, axis = 0; i < given.count; i++) {
        const size_t width = is_mask(given.items[i]) ? given.items[i]->rank : 1;
        if (!width || axis + width > x->rank) {
            give_up(step, "has indices that do not pair with the axes of {}", x);
        }
        axes |= given.items[i] ? ((UINT64_C(1) << width) - 1) << axis : 0;
        starts[i] = axis;
        axis += width;
    }
    const size_t first = axes ? (size_t)__builtin_ctzll(axes) : 0;
    const size_t place = ((axes >> first) + 1) & (axes >> first) ? 0 : first;
    size_t tensor_count = 0;
    for (size_t i = 0; i < given.count; i++) {
        tensor_count += given.items[i] != NULL;
    }
    for (size_t i = 0; i < given.count; i++) {
        const struct tensor *mask = lists[i] = given.items[i];
        if (is_mask(mask)) {
            for (size_t j = 0; j < mask->rank; j++) {
                require_same_size(step, axis_of(mask, j), axis_of(x, starts[i] + j));
            }
            const size_t stored_axis = is_result && tensor_count == 1 ? place : SIZE_MAX;
            const struct expr *most = size_product(mask, 0, mask->rank);
            lists[i] = list_of(step, unbacked_size(step, stored_axis, mask, 0, most)).tensor;
        }
    }
    const struct shape picked = broadcast(step, lists, given.count, 0);
    const struct expr *is_read = has_entries_beside(x, axes);
    struct shape shape = {0};
    append_sizes(step, &shape, x, 0, place);
    for (size_t i = 0; i < picked.rank; i++) {
        is_read = expr_and(is_read, expr_at_least(picked.sizes[i], 1));
        append_size(step, &shape, picked.sizes[i]);
    }
    for (size_t i = place; i < x->rank; i++) {
        append_sizes(step, &shape, x, i, i + !(axes >> i & 1));
    }
    for (size_t i = 0; i < given.count; i++) {
        if (given.items[i] && !is_mask(given.items[i])) {
            check_indices(step, given.items[i], axis_of(x, starts[i]), true, is_read);
        }
    }
    return shape;
}

static void index_read(struct step *step) {
    const struct shape shape = indexed_shape(step, true);
    set_output(step, 0, input(step, 0)->type, &shape);
}

static void index_put(struct step *step) {
    const struct shape shape = indexed_shape(step, false);
    const struct tensor *values = tensor_argument(step, "values");
    for (size_t i = 0; i < values->rank; i++) {
        const struct expr *size = values->sizes[i];
        const struct expr *places = i + shape.rank >= values->rank
                                        ? shape.sizes[i + shape.rank - values->rank]
                                        : number(step, 1);
        require(step, expr_or(expr_is(size, 1), expr_equal(size, places)),
                "cannot write {} to {} places on axis {}", values, places, i, axis_of(values, i));
    }
    set_output_like(step, 0, input(step, 0));
}

static void nonzero(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct expr *count = unbacked_size(step, 0, x, 0, size_product(x, 0, x->rank));
    set_output(step, 0, ELEMENT_INT64, SHAPE(count, number(step, (int64_t)x->rank)));
}

static void masked_select(struct step *step) {
    const struct shape shape = broadcast(step, step->inputs, step->input_count, 0);
    const struct expr *most = number(step, 1);
    for (size_t i = 0; i < shape.rank; i++) {
        most = expr_multiply(most, shape.sizes[i]);
    }
    set_output(step, 0, input(step, 0)->type,
               SHAPE(unbacked_size(step, 0, tensor_argument(step, "mask"), 0, most)));
}

static const struct op ops[] = {
    ATEN("_unsafe_index", "self indices...", index_read, 0),
    ATEN("embedding", "@weight indices", embedding, 0),
    ATEN("gather", "self index", gather, false),
    ATEN("index", "self indices...", index_read, 0),
    ATEN("index_add", "self index source", index_write, false),
    ATEN("index_copy", "self index source", index_write, false),
    ATEN("index_fill", "self index value?", index_write, true),
    ATEN("index_put", "self indices... values", index_put, 0),
    ATEN("index_select", "self index", index_select, 0),
    ATEN("masked_select", "self mask", masked_select, 0),
    ATEN("nonzero", "self", nonzero, 0),
    ATEN("one_hot", "self", one_hot, 0),
    ATEN("scatter", "self index src?", gather, true),
    ATEN("scatter_add", "self index src", gather, true),
    ATEN("scatter_reduce", "self index src", gather, true),
    ATEN("take", "self index", take_elements, 0),
};

const struct op_family torch_indexing_ops = OP_FAMILY("PyTorch: indexing", ops);
