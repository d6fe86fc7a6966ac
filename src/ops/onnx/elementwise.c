/* Operators that work on each element by itself, after broadcasting. */
#include "ops/rule.h"

static const struct expr *operand(const struct tensor *tensor, size_t index,
                                  const struct expr *const *position) {
    return broadcast_element(source_of(tensor, index), tensor, position);
}

static struct tensor *broadcast_output(struct step *step, enum element_type type) {
    for (size_t i = 0; i < step->input_count; i++) {
        input(step, i);
    }
    const struct shape shape = broadcast(step, step->inputs, step->input_count, 0);
    return set_output(step, 0, type, &shape);
}

static const struct expr *arithmetic_element(const struct tensor *tensor,
                                             const struct expr *const *position) {
    const enum number_operator operation = (enum number_operator)tensor->producer->op->variant;
    const struct expr *value = operand(tensor, 0, position);
    for (size_t i = 1; i < tensor->producer->input_count; i++) {
        const struct expr *next = operand(tensor, i, position);
        value = as_type(operation == NUMBER_TRUE_DIVIDE && !is_real_type(tensor->type)
                            ? expr_divide_toward_zero(value, next)
                            : number_apply(operation, value, next),
                        tensor->type);
    }
    return value;
}

static void arithmetic(struct step *step) {
    define_elements(broadcast_output(step, input(step, 0)->type), arithmetic_element, NULL);
}

static void comparison(struct step *step) {
    define_elements(broadcast_output(step, ELEMENT_BOOL), arithmetic_element, NULL);
}

static const struct expr *where_element(const struct tensor *tensor,
                                        const struct expr *const *position) {
    return number_choice(operand(tensor, 0, position), operand(tensor, 1, position),
                         operand(tensor, 2, position));
}

static void where(struct step *step) {
    define_elements(broadcast_output(step, input(step, 1)->type), where_element, NULL);
}

static const struct expr *cast_element(const struct tensor *tensor,
                                       const struct expr *const *position) {
    return as_type(element_at(source_of(tensor, 0), position), tensor->type);
}

static void cast(struct step *step) {
    const struct tensor *x = input(step, 0);
    const int64_t to = required_integer(step, "to");
    if (to < 1 || to > INT16_MAX) {
        stop_damaged(step, "casts to the type %lld, which there is not", (long long)to);
    }
    if (to == x->type) {
        pass_through(step, 0, x);
        return;
    }
    struct tensor *out = set_output_like(step, 0, x);
    out->type = (enum element_type)to;
    define_elements(out, cast_element, NULL);
}

static void same_shape(struct step *step) {
    set_output_like(step, 0, input(step, 0));
}

static const struct op ops[] = {
    {"Add", "A B", "C", arithmetic, 0, NUMBER_ADD},
    {"Cast", "input", "output", cast, 0, 0},
    {"Div", "A B", "C", arithmetic, 0, NUMBER_TRUE_DIVIDE},
    {"Equal", "A B", "C", comparison, 0, NUMBER_EQUAL},
    {"Greater", "A B", "C", comparison, 0, NUMBER_GREATER},
    {"GreaterOrEqual", "A B", "C", comparison, 0, NUMBER_GREATER_EQUAL},
    {"Less", "A B", "C", comparison, 0, NUMBER_LESS},
    {"LessOrEqual", "A B", "C", comparison, 0, NUMBER_LESS_EQUAL},
    {"Max", "data_0...", "max", arithmetic, 0, NUMBER_MAX},
    {"Min", "data_0...", "min", arithmetic, 0, NUMBER_MIN},
    {"Mul", "A B", "C", arithmetic, 0, NUMBER_MULTIPLY},
    {"Relu", "X", "Y", same_shape, 0, 0},
    {"Sub", "A B", "C", arithmetic, 0, NUMBER_SUBTRACT},
    {"Where", "condition X Y", "output", where, 0, 0},
};

const struct op_family onnx_elementwise_ops = OP_FAMILY("Elementwise", ops);
