#include "ops/torch/scalars.h"

#include "base/text.h"
#include "ops/torch/stored.h"

static const struct {
    const char *name;
    enum number_operator operation;
} BINARY[] = {
    {"_operator::add", NUMBER_ADD},          {"_operator::and_", NUMBER_BITWISE_AND},
    {"_operator::eq", NUMBER_EQUAL},         {"_operator::floordiv", NUMBER_FLOOR_DIVIDE},
    {"_operator::ge", NUMBER_GREATER_EQUAL}, {"_operator::gt", NUMBER_GREATER},
    {"_operator::le", NUMBER_LESS_EQUAL},    {"_operator::lt", NUMBER_LESS},
    {"_operator::mod", NUMBER_REMAINDER},    {"_operator::mul", NUMBER_MULTIPLY},
    {"_operator::ne", NUMBER_NOT_EQUAL},     {"_operator::pow", NUMBER_POWER},
    {"_operator::sub", NUMBER_SUBTRACT},     {"_operator::truediv", NUMBER_TRUE_DIVIDE},
    {"torch::sym_max", NUMBER_MAX},          {"torch::sym_min", NUMBER_MIN},
};

bool is_python_function(const struct node *node) {
    const bool gives_number =
        node->output_count == 1 && node->outputs[0] && node->outputs[0]->kind == VALUE_SCALAR;
    return gives_number && !node->overload && !node->input_count &&
           (starts_with(node->op, "_operator::") || starts_with(node->op, "torch::") ||
            starts_with(node->op, "math::") || starts_with(node->op, "builtins::"));
}

static const struct expr *unary_result(const char *op, const struct expr *a) {
    return equals(op, "torch::sym_not")                                ? expr_not(a)
           : equals(op, "torch::sym_float")                            ? real_of(a)
           : equals(op, "_operator::neg")                              ? number_negate(a)
           : equals(op, "math::trunc") || equals(op, "torch::sym_int") ? real_round(a, EXPR_TRUNC)
           : equals(op, "math::floor")                                 ? real_round(a, EXPR_FLOOR)
           : equals(op, "math::ceil")                                  ? real_round(a, EXPR_CEIL)
           : equals(op, "torch::_sym_sqrt")                            ? real_sqrt(a)
                                                                       : NULL;
}

static const struct expr *binary_result(struct step *step, const struct expr *a,
                                        const struct expr *b) {
    for (size_t i = 0; i < COUNT_OF(BINARY); i++) {
        const enum number_operator operation = BINARY[i].operation;
        if (!equals(step->node->op, BINARY[i].name)) {
            continue;
        }
        if (b && (operation == NUMBER_FLOOR_DIVIDE || operation == NUMBER_REMAINDER ||
                  operation == NUMBER_TRUE_DIVIDE)) {
            require(step, number_apply(NUMBER_NOT_EQUAL, b, number(step, 0)), "divides by 0");
        }
        return number_apply(operation, a, b);
    }
    return NULL;
}

/* Tracing simplifies: it stores max(n, 2) as n. */
void apply_python_function(struct step *step) {
    const struct node *node = step->node;
    const struct expr *a = node->attribute_count ? number_in(step, &node->attributes[0]) : NULL;
    const struct expr *own = node->attribute_count == 1 ? unary_result(node->op, a)
                             : node->attribute_count == 2
                                 ? binary_result(step, a, number_in(step, &node->attributes[1]))
                                 : NULL;
    const struct expr *stored = from_model(step->run, node->outputs[0]->axes[0].size);
    /* Whatever reads a number that is not understood answers for that itself. */
    if (stored && own != stored) {
        const struct expr *agrees = own ? number_apply(NUMBER_EQUAL, own, stored) : NULL;
        trust_only(step, expr_or(is_as_traced(step), agrees ? agrees : number(step, 0)),
                   "was worked out in tracing for sizes of 2 or more");
    }
}
