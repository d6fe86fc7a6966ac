/* Operators that read or write at positions which another tensor holds. */
#include "ops/onnx/contents.h"

#include <string.h>

static const size_t *kept_axis(struct step *step, int64_t fallback) {
    size_t *axis = STEP_ARRAY(step, size_t, 1);
    *axis = axis_in(step, integer_attribute(step, "axis", fallback), input(step, 0)->rank);
    return axis;
}

static const struct expr *gathered_element(const struct tensor *tensor,
                                           const struct expr *const *position) {
    const struct tensor *data = source_of(tensor, 0);
    const struct tensor *indices = source_of(tensor, 1);
    const size_t axis = *(const size_t *)tensor->context;
    const struct expr *own[MAX_RANK];
    for (size_t i = 0; i < data->rank; i++) {
        own[i] = i == axis ? wrapped(element_at(indices, position + axis), data->sizes[axis])
                           : position[i < axis ? i : i + indices->rank - 1];
    }
    return element_at(data, own);
}

static void gather(struct step *step) {
    const struct tensor *data = input(step, 0);
    const struct tensor *indices = input(step, 1);
    const size_t *axis = kept_axis(step, 0);
    require_indices(step, indices, NULL, axis_of(data, *axis), true, number(step, 1));
    struct shape shape = {0};
    append_sizes(step, &shape, data, 0, *axis);
    append_sizes(step, &shape, indices, 0, indices->rank);
    append_sizes(step, &shape, data, *axis + 1, data->rank);
    define_elements(set_output(step, 0, data->type, &shape), gathered_element, axis);
}

/* Each index stands for one element, and gives its position on `axis` alone. */
static void require_element_indices(struct step *step, size_t axis) {
    const struct tensor *data = input(step, 0);
    const struct tensor *indices = input(step, 1);
    require_rank(step, indices, data->rank, data->rank);
    for (size_t i = 0; i < data->rank; i++) {
        if (i != axis) {
            require(step, expr_less_equal(indices->sizes[i], data->sizes[i]),
                    "has indices of {}, which reach past {} on axis {}", indices, data, i,
                    axis_of(indices, i), axis_of(data, i));
        }
    }
    require_indices(step, indices, NULL, axis_of(data, axis), true, number(step, 1));
}

static const struct expr *picked_element(const struct tensor *tensor,
                                         const struct expr *const *position) {
    const struct tensor *data = source_of(tensor, 0);
    const size_t axis = *(const size_t *)tensor->context;
    const struct expr *own[MAX_RANK];
    memcpy(own, position, tensor->rank * sizeof(const struct expr *));
    own[axis] = wrapped(element_at(source_of(tensor, 1), position), data->sizes[axis]);
    return element_at(data, own);
}

static void gather_elements(struct step *step) {
    const size_t *axis = kept_axis(step, 0);
    require_element_indices(step, *axis);
    const struct shape shape = shape_of(input(step, 1));
    define_elements(set_output(step, 0, input(step, 0)->type, &shape), picked_element, axis);
}

/* How many axes of the data each row of the indices gives a position on, after `skipped`. */
static size_t coordinate_count(struct step *step, size_t skipped) {
    const struct tensor *data = input(step, 0);
    const struct tensor *indices = input(step, 1);
    require_rank(step, data, 1, MAX_RANK);
    require_rank(step, indices, 1, MAX_RANK);
    const struct expr *last = indices->sizes[indices->rank - 1];
    size_t count = 0;
    while (skipped + count <= data->rank && !split_on(step, expr_is(last, (int64_t)count))) {
        count++;
    }
    require_that(step, skipped + count <= data->rank,
                 "has indices of {}, which name more axes than {} has", indices, data,
                 axis_of(indices, indices->rank - 1));
    return count;
}

/* Exporters stack one tensor for each coordinate. Taken apart again, one that comes from values
 * does not hide those that come from sizes. NULL if the indices were not made so. */
static const struct tensor *stacked_coordinate(const struct tensor *indices, size_t which,
                                               size_t count) {
    const struct step *maker = indices->producer;
    if (!maker || maker->outcome != STEP_FOLLOWED || !maker->op ||
        strcmp(maker->op->name, "Concat") != 0 || maker->input_count != count) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        if (!expr_is_constant(maker->inputs[i]->sizes[indices->rank - 1], 1)) {
            return NULL;
        }
    }
    return maker->inputs[which];
}

static void require_coordinates(struct step *step, size_t skipped, size_t count,
                                const struct expr *is_read) {
    const struct tensor *indices = input(step, 1);
    for (size_t i = 0; i < count; i++) {
        const struct tensor *part = stacked_coordinate(indices, i, count);
        require_indices(step, part ? part : indices, part ? NULL : number(step, (int64_t)i),
                        axis_of(input(step, 0), skipped + i), true, is_read);
    }
}

static const struct expr *gathered_slice_element(const struct tensor *tensor,
                                                 const struct expr *const *position) {
    const struct tensor *data = source_of(tensor, 0);
    const struct tensor *indices = source_of(tensor, 1);
    const size_t batch_rank = *(const size_t *)tensor->context;
    const size_t outer = indices->rank - 1;
    const size_t inner = data->rank - (tensor->rank - outer);
    const struct expr *row[MAX_RANK];
    const struct expr *own[MAX_RANK];
    memcpy(row, position, outer * sizeof(const struct expr *));
    for (size_t i = 0; i < data->rank; i++) {
        if (i < batch_rank && (i >= outer || data->sizes[i] != indices->sizes[i])) {
            return NULL;
        }
        row[outer] = expr_integer(&tensor->run->algebra, (int64_t)i - (int64_t)batch_rank);
        own[i] = i < batch_rank ? position[i]
                 : i < inner    ? wrapped(element_at(indices, row), data->sizes[i])
                                : position[outer + i - inner];
    }
    return element_at(data, own);
}

/* The runtime checks nothing if the result is empty, and shares the rows of the indices out evenly
 * among the batches of the data, whatever their shapes. */
static void gather_nd(struct step *step) {
    const struct tensor *data = input(step, 0);
    const struct tensor *indices = input(step, 1);
    const int64_t given = integer_attribute(step, "batch_dims", 0);
    if (given < 0 || given > MAX_RANK) {
        stop_damaged(step, "has %lld batch axes", (long long)given);
    }
    size_t *batch_rank = STEP_ARRAY(step, size_t, 1);
    *batch_rank = (size_t)given;
    const size_t count = coordinate_count(step, *batch_rank);
    struct shape shape = {0};
    append_sizes(step, &shape, indices, 0, indices->rank - 1);
    append_sizes(step, &shape, data, *batch_rank + count, data->rank);
    struct tensor *out = set_output(step, 0, data->type, &shape);
    const struct expr *batches = size_product(data, 0, *batch_rank);
    const struct expr *rows = size_product(indices, 0, indices->rank - 1);
    const struct expr *agrees = number(step, *batch_rank < indices->rank);
    for (size_t i = 0; i < *batch_rank && i < indices->rank; i++) {
        agrees = expr_and(agrees, expr_equal(data->sizes[i], indices->sizes[i]));
    }
    const struct expr *divides =
        expr_and(expr_at_least(batches, 1),
                 expr_is(expr_remainder(rows, expr_max(batches, number(step, 1))), 0));
    const struct expr *runs = expr_or(agrees, expr_or(is_empty(out), divides));
    require(step, runs, "cannot pair the batches of {} with those of the indices {}", data, indices,
            axis_of(data, 0), axis_of(indices, 0));
    warn_unless(step, expr_implies(runs, agrees), "has other batches in {} than in the indices {}",
                data, indices);
    require_coordinates(step, *batch_rank, count, expr_not(is_empty(out)));
    define_elements(out, gathered_slice_element, batch_rank);
}

/* A few writes into a list, as when a model sets one entry of a shape. The last write stands. */
static const struct expr *scattered_element(const struct tensor *tensor,
                                            const struct expr *const *position) {
    const struct tensor *indices = source_of(tensor, 1);
    const struct expr *element = element_at(source_of(tensor, 0), position);
    for (int64_t i = 0; i < constant_count(indices); i++) {
        const struct expr *index = wrapped(nth_element(indices, i), tensor->sizes[0]);
        element = number_choice(expr_equal(index, position[0]),
                                nth_element(source_of(tensor, 2), i), element);
    }
    return element;
}

static void scattered_output(struct step *step) {
    const int64_t count = constant_count(input(step, 1));
    const bool overwrites = choice_attribute(step, "reduction", "none add mul max min") == 0;
    struct tensor *out = set_output_like(step, 0, input(step, 0));
    if (overwrites && out->rank == 1 && count >= 0 && count <= MAX_SPELT_OUT) {
        define_elements(out, scattered_element, NULL);
    }
}

static void scatter_elements(struct step *step) {
    const struct shape shape = shape_of(input(step, 1));
    require_shape(step, input(step, 2), &shape);
    require_element_indices(step, *kept_axis(step, 0));
    scattered_output(step);
}

static void scatter(struct step *step) {
    require_that(step, step->version < 11, "was replaced by ScatterElements in operator set 11");
    scatter_elements(step);
}

static void scatter_nd(struct step *step) {
    const struct tensor *data = input(step, 0);
    const struct tensor *indices = input(step, 1);
    const size_t count = coordinate_count(step, 0);
    require_that(step, count > 0, "has indices of {}, which name no axis", indices);
    struct shape shape = {0};
    append_sizes(step, &shape, indices, 0, indices->rank - 1);
    append_sizes(step, &shape, data, count, data->rank);
    require_shape(step, input(step, 2), &shape);
    require_coordinates(step, 0, count, number(step, 1));
    scattered_output(step);
}

static void tensor_scatter(struct step *step) {
    const struct tensor *cache = input(step, 0);
    const struct tensor *update = input(step, 1);
    const struct tensor *starts = optional_input(step, 2);
    const bool is_linear = choice_attribute(step, "mode", "linear circular") == 0;
    const size_t axis = *kept_axis(step, -2);
    require_that(step, axis > 0, "cannot write along the batch axis of {}", cache);
    struct shape shape = shape_of(cache);
    shape.sizes[axis] = NULL;
    require_shape(step, update, &shape);
    const struct expr *room = expr_subtract(cache->sizes[axis], update->sizes[axis]);
    require(step, expr_at_least(room, 0), "cannot fit {} into {}: axis {} is too short", update,
            cache, axis, axis_of(update, axis), axis_of(cache, axis));
    if (starts) {
        require_shape(step, starts, SHAPE(cache->sizes[0]));
    }
    if (starts && !starts->is_from_values) {
        const struct extreme_element start = each_element(starts);
        const struct expr *fits =
            is_linear ? expr_less_equal(start.element, room) : number(step, 1);
        const struct expr *is_written =
            expr_and(start.is_met, expr_at_least(size_product(cache, 0, axis), 1));
        require(step, expr_implies(is_written, expr_and(expr_at_least(start.element, 0), fits)),
                "cannot write {} entries from index {} on axis {} of {}", axis_of(update, axis),
                start.element, axis, cache, axis_of(cache, axis));
    }
    set_output_like(step, 0, cache);
}

static const struct op ops[] = {
    {"Gather", "@data indices", "output", gather, 0, 0},
    {"GatherElements", "data indices", "output", gather_elements, 0, 0},
    {"GatherND", "data indices", "output", gather_nd, 0, 0},
    {"Scatter", "data indices updates", "output", scatter, 0, 0},
    {"ScatterElements", "data indices updates", "output", scatter_elements, 0, 0},
    {"ScatterND", "data indices updates", "output", scatter_nd, 0, 0},
    {"TensorScatter", "past_cache update write_indices?", "present_cache", tensor_scatter, 0, 0},
};

const struct op_family onnx_indexing_ops = OP_FAMILY("Indexing", ops);
