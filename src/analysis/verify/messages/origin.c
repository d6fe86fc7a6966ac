#include "analysis/verify/messages/origin.h"

#include "base/text.h"
#include "ops/elements.h"

static bool is_one_of(const struct step *step, const char *ops) {
    for (size_t length = 0; *ops; ops += length + (ops[length] == ' ')) {
        length = strcspn(ops, " ");
        if (span_equals(ops, length, step->node->op)) {
            return true;
        }
    }
    return false;
}

/* The part of a Concat that holds an element, and its offset there. */
static const struct tensor *joined_part(const struct step *step, int64_t *offset) {
    for (size_t i = 0; i < step->input_count && step->inputs[i]; i++) {
        const int64_t count = constant_count(step->inputs[i]);
        if (count < 0 || *offset < count) {
            return count < 0 ? NULL : step->inputs[i];
        }
        *offset -= count;
    }
    return NULL;
}

bool is_literal_element(const struct tensor *tensor, int64_t offset) {
    while (tensor && tensor->producer && !is_one_of(tensor->producer, "Constant")) {
        const struct step *step = tensor->producer;
        if (is_one_of(step, "Concat") && tensor->rank == 1) {
            tensor = joined_part(step, &offset);
        } else {
            const bool keeps = is_one_of(step, "Unsqueeze Squeeze Reshape Cast Identity");
            tensor = keeps && step->input_count ? step->inputs[0] : NULL;
        }
    }
    return tensor && (tensor->producer || tensor->constant);
}

/* The input that lists the output's sizes, or NULL. */
static const struct tensor *target_of(const struct tensor *tensor) {
    const struct step *step = tensor->producer;
    const size_t index = is_one_of(step, "ConstantOfShape")  ? 0
                         : is_one_of(step, "Reshape Expand") ? 1
                         : is_one_of(step, "Resize")         ? 3
                                                             : SIZE_MAX;
    const struct tensor *target = index < step->input_count ? step->inputs[index] : NULL;
    const bool lists_all =
        target && target->kind == TENSOR_SHAPED && constant_count(target) == (int64_t)tensor->rank;
    return lists_all ? target : NULL;
}

static bool has_literal_size(const struct tensor *target) {
    for (int64_t i = 0; i < constant_count(target); i++) {
        if (is_literal_element(target, i) && expr_bounds(nth_element(target, i)).low > 0) {
            return true;
        }
    }
    return false;
}

/* Equal constants may be chance, so one is followed only along an axis that the layer keeps. */
static bool may_carry(struct tensor_axis place, const struct tensor *input, size_t axis) {
    const struct step *step = place.tensor->producer;
    const size_t from_end = place.tensor->rank - place.axis;
    if (place.tensor->sizes[place.axis]->kind != EXPR_INTEGER ||
        is_one_of(step, "Transpose Squeeze Unsqueeze")) {
        return true;
    }
    if (strstr(step->node->op, "Conv")) {
        return input == step->inputs[0] && axis == place.axis && axis != 1;
    }
    if (strstr(step->node->op, "MatMul") || strstr(step->node->op, "Gemm")) {
        return from_end == 1 ? input != step->inputs[0] : input->rank - axis == from_end;
    }
    return input->rank - axis == from_end || (input == step->inputs[0] && axis == place.axis);
}

/* Moves to an input of the producer that has the same size, on the same axis if it can. */
static bool step_back(struct tensor_axis *place) {
    const struct step *step = place->tensor->producer;
    const size_t count = target_of(place->tensor) ? 1 : step->input_count;
    for (size_t i = is_one_of(step, "ConstantOfShape"); i < count; i++) {
        const struct tensor *input = step->inputs[i];
        for (size_t j = 0; input && input->kind == TENSOR_SHAPED && j < input->rank; j++) {
            const size_t axis = (place->axis + j) % input->rank;
            if (input->sizes[axis] == place->tensor->sizes[place->axis] &&
                may_carry(*place, input, axis)) {
                *place = axis_of(input, axis);
                return true;
            }
        }
    }
    return false;
}

struct size_origin trace_size(struct tensor_axis place) {
    while (place.tensor->producer) {
        const struct tensor *target = target_of(place.tensor);
        const struct expr *asked = target ? nth_element(target, (int64_t)place.axis) : NULL;
        if (target && asked == place.tensor->sizes[place.axis] &&
            is_literal_element(target, (int64_t)place.axis)) {
            return (struct size_origin){ORIGIN_TARGET, place, target};
        }
        if (is_one_of(place.tensor->producer, "Constant")) {
            return (struct size_origin){ORIGIN_CONSTANT, place, NULL};
        }
        if (!step_back(&place)) {
            const bool is_left = target && expr_is_constant(asked, -1) && has_literal_size(target);
            return (struct size_origin){is_left ? ORIGIN_REMAINDER : ORIGIN_LAYER, place, target};
        }
    }
    const bool is_weight = place.tensor->value && place.tensor->value->is_weight;
    return (struct size_origin){is_weight ? ORIGIN_WEIGHT : ORIGIN_INPUT, place, NULL};
}

struct tensor_axis constant_behind(struct tensor_axis place) {
    const struct step *step = place.tensor->producer;
    const struct tensor *input = step && step->input_count ? step->inputs[0] : NULL;
    const struct expr *size = place.tensor->sizes[place.axis];
    if (!input || input->kind != TENSOR_SHAPED) {
        return axis_of(NULL, 0);
    }
    if (is_one_of(step, "Slice") && input->rank == place.tensor->rank &&
        expr_is_constant(input->sizes[place.axis], expr_bounds(size).high)) {
        return axis_of(input, place.axis);
    }
    const bool is_merged = is_one_of(step, "Reshape Flatten") && size->kind == EXPR_INTEGER &&
                           place.axis + 1 == place.tensor->rank;
    const struct expr *product = expr_integer(size->algebra, 1);
    for (size_t i = input->rank; is_merged && i-- > 0;) {
        product = expr_multiply(product, input->sizes[i]);
        if (product == size) {
            return axis_of(input, i);
        }
    }
    return axis_of(NULL, 0);
}
