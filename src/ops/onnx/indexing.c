/* Operators that read or write at positions which another tensor holds. */
#include "ops/rule.h"

static const struct expr *wrapped(const struct expr *index, const struct expr *size) {
    return expr_choice(expr_at_least(index, 0), index, expr_add(index, size));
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
    size_t *axis = STEP_ARRAY(step, size_t, 1);
    *axis = axis_in(step, integer_attribute(step, "axis", 0), data->rank);
    require_indices(step, indices, NULL, axis_of(data, *axis), true, number(step, 1));
    struct shape shape = {0};
    append_sizes(step, &shape, data, 0, *axis);
    append_sizes(step, &shape, indices, 0, indices->rank);
    append_sizes(step, &shape, data, *axis + 1, data->rank);
    define_elements(set_output(step, 0, data->type, &shape), gathered_element, axis);
}

static const struct op ops[] = {
    {"Gather", "@data indices", "output", gather, 0, 0},
};

const struct op_family onnx_indexing_ops = OP_FAMILY("Indexing", ops);
