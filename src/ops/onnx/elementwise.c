/* Operators that combine the elements at each position of several tensors, after broadcasting. */
#include "ops/onnx/elementwise.h"

#include "ops/onnx/contents.h"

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

static void shape_only(struct step *step) {
    broadcast_output(step, input(step, 0)->type);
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

static const struct expr *mean_element(const struct tensor *tensor,
                                       const struct expr *const *position) {
    const double share = 1 / (double)tensor->producer->input_count;
    return as_type(real_multiply(arithmetic_element(tensor, position),
                                 as_type(expr_real(&tensor->run->algebra, share), tensor->type)),
                   tensor->type);
}

/* These broadcast only from operator set 8. */
static struct tensor *variadic_output(struct step *step) {
    const struct shape first = shape_of(input(step, 0));
    for (size_t i = 1; step->version < 8 && i < step->input_count; i++) {
        require_shape(step, input(step, i), &first);
    }
    return broadcast_output(step, input(step, 0)->type);
}

static void variadic(struct step *step) {
    define_elements(variadic_output(step), arithmetic_element, NULL);
}

static void mean(struct step *step) {
    define_elements(variadic_output(step), mean_element, NULL);
}

/* The runtime looks at every integer divisor, even where the result is empty. One that comes from
 * values is taken to be valid, as an index is. */
static void require_divisor(struct step *step, const struct tensor *divisor) {
    if (is_integer_type(divisor->type) && !divisor->is_from_values) {
        const struct extreme_element each = each_element(divisor);
        require(step, expr_implies(each.is_met, each.element), "divides by {}, which holds a 0",
                name_of(divisor));
    }
}

static void divide(struct step *step) {
    require_divisor(step, input(step, 1));
    arithmetic(step);
}

static const struct expr *modulo_element(const struct tensor *tensor,
                                         const struct expr *const *position) {
    return expr_remainder(operand(tensor, 0, position), operand(tensor, 1, position));
}

/* With the dividend's sign. */
static const struct expr *fmod_element(const struct tensor *tensor,
                                       const struct expr *const *position) {
    const struct expr *a = whole_number(operand(tensor, 0, position));
    const struct expr *b = whole_number(operand(tensor, 1, position));
    if (is_real_type(tensor->type) && interval_holds(expr_bounds(b), 0)) {
        return NULL;
    }
    return as_type(expr_subtract(a, expr_multiply(b, expr_divide_toward_zero(a, b))), tensor->type);
}

static void modulo(struct step *step) {
    const enum element_type type = input(step, 0)->type;
    const int64_t is_fmod = integer_attribute(step, "fmod", 0);
    if (is_fmod != 0 && is_fmod != 1) {
        stop_damaged(step, "has %lld for \"fmod\", which must be 0 or 1", (long long)is_fmod);
    }
    require_that(step, is_fmod || !is_real_type(type), "takes floats only if \"fmod\" is 1");
    require_divisor(step, input(step, 1));
    define_elements(broadcast_output(step, type), is_fmod ? fmod_element : modulo_element, NULL);
}

/* The square root of a whole number that is small enough for no float to blur it; else NULL. */
static const struct expr *root_element(const struct tensor *tensor,
                                       const struct expr *const *position) {
    const struct expr *base = whole_number(operand(tensor, 0, position));
    const struct expr *exponent = operand(tensor, 1, position);
    const bool is_root = exponent && exponent->kind == EXPR_REAL && exponent->real == 0.5;
    const bool is_small = expr_bounds(base).low >= 0 && expr_bounds(base).high <= 1 << 22;
    return is_root && is_small ? as_type(real_sqrt(base), tensor->type) : NULL;
}

/* The C library's pow may be off in the last digit, so only results that it cannot miss are
 * followed: whole ones that fit the type, and squares, which the runtime multiplies out. */
static const struct expr *power_element(const struct tensor *tensor,
                                        const struct expr *const *position) {
    const struct expr *base = operand(tensor, 0, position);
    const struct expr *exponent = operand(tensor, 1, position);
    if (expr_is_constant(whole_number(exponent), 2) && constant_count(source_of(tensor, 1)) == 1) {
        return as_type(number_apply(NUMBER_MULTIPLY, base, base), tensor->type);
    }
    const struct expr *whole = whole_number(exponent);
    const struct expr *exact =
        whole_number(number_apply(NUMBER_POWER, whole_number(base), whole ? whole : exponent));
    const int64_t limit = INT64_C(1) << (is_real_type(tensor->type) ? 24 : 53);
    if (expr_bounds(exact).low >= -limit && expr_bounds(exact).high <= limit) {
        return as_type(exact, tensor->type);
    }
    return is_real_type(tensor->type) ? NULL : root_element(tensor, position);
}

const struct expr *element_to_round(const struct tensor *tensor,
                                    const struct expr *const *position) {
    const struct expr *element = element_at(tensor, position);
    return !element && tensor->element == power_element ? root_element(tensor, position) : element;
}

static void power(struct step *step) {
    define_elements(broadcast_output(step, input(step, 0)->type), power_element, NULL);
}

enum connective { CONNECTIVE_AND, CONNECTIVE_OR, CONNECTIVE_XOR };

/* Each of these follows from the bits that the two share. */
static const struct expr *bitwise_element(const struct tensor *tensor,
                                          const struct expr *const *position) {
    const struct expr *a = operand(tensor, 0, position);
    const struct expr *b = operand(tensor, 1, position);
    const int connective = tensor->producer->op->variant;
    if (tensor->type == ELEMENT_BOOL) {
        return connective == CONNECTIVE_AND  ? expr_and(a, b)
               : connective == CONNECTIVE_OR ? expr_or(a, b)
                                             : expr_not(expr_equal(expr_truth(a), expr_truth(b)));
    }
    const struct expr *shared = number_apply(NUMBER_BITWISE_AND, a, b);
    return connective == CONNECTIVE_AND
               ? shared
               : expr_add(expr_add(a, b),
                          expr_times(shared, connective == CONNECTIVE_OR ? -1 : -2));
}

static void bitwise(struct step *step) {
    define_elements(broadcast_output(step, input(step, 0)->type), bitwise_element, NULL);
}

static const struct expr *shifted_element(const struct tensor *tensor,
                                          const struct expr *const *position) {
    const bool *is_right = tensor->context;
    const struct expr *x = operand(tensor, 0, position);
    int64_t bits = 0;
    if (!expr_is_integer(operand(tensor, 1, position), &bits) || bits < 0 || bits > 62 ||
        INT64_C(1) << bits > integer_type_range(tensor->type).high) {
        return NULL;
    }
    const int64_t factor = INT64_C(1) << bits;
    return as_type(*is_right ? expr_over(x, factor) : expr_times(x, factor), tensor->type);
}

static void bit_shift(struct step *step) {
    required_attribute(step, "direction", ATTRIBUTE_TEXT);
    bool *is_right = STEP_ARRAY(step, bool, 1);
    *is_right = choice_attribute(step, "direction", "LEFT RIGHT") == 1;
    define_elements(broadcast_output(step, input(step, 0)->type), shifted_element, is_right);
}

/* The runtime broadcasts both ways, and the standard only the slope. */
static void prelu(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *slope = input(step, 1);
    shape_only(step);
    const struct expr *keeps_shape = number(step, slope->rank <= x->rank);
    for (size_t i = 1; i <= slope->rank && i <= x->rank; i++) {
        keeps_shape =
            expr_and(keeps_shape, expr_implies(expr_is(x->sizes[x->rank - i], 1),
                                               expr_is(slope->sizes[slope->rank - i], 1)));
    }
    warn_unless(step, keeps_shape, "stretches its input {} to fit the slope {}", x, slope);
}

static const struct expr *where_element(const struct tensor *tensor,
                                        const struct expr *const *position) {
    return number_choice(operand(tensor, 0, position), operand(tensor, 1, position),
                         operand(tensor, 2, position));
}

static void where(struct step *step) {
    define_elements(broadcast_output(step, input(step, 1)->type), where_element, NULL);
}

static const struct op ops[] = {
    {"Add", "A B", "C", arithmetic, 0, NUMBER_ADD},
    {"And", "A B", "C", bitwise, 0, CONNECTIVE_AND},
    {"BitShift", "X Y", "Z", bit_shift, 0, 0},
    {"BitwiseAnd", "A B", "C", bitwise, 0, CONNECTIVE_AND},
    {"BitwiseOr", "A B", "C", bitwise, 0, CONNECTIVE_OR},
    {"BitwiseXor", "A B", "C", bitwise, 0, CONNECTIVE_XOR},
    {"Div", "A B", "C", divide, 0, NUMBER_TRUE_DIVIDE},
    {"Equal", "A B", "C", comparison, 0, NUMBER_EQUAL},
    {"Greater", "A B", "C", comparison, 0, NUMBER_GREATER},
    {"GreaterOrEqual", "A B", "C", comparison, 0, NUMBER_GREATER_EQUAL},
    {"Less", "A B", "C", comparison, 0, NUMBER_LESS},
    {"LessOrEqual", "A B", "C", comparison, 0, NUMBER_LESS_EQUAL},
    {"Max", "data_0...", "max", variadic, 0, NUMBER_MAX},
    {"Mean", "data_0...", "mean", mean, 0, NUMBER_ADD},
    {"Min", "data_0...", "min", variadic, 0, NUMBER_MIN},
    {"Mod", "A B", "C", modulo, 0, 0},
    {"Mul", "A B", "C", arithmetic, 0, NUMBER_MULTIPLY},
    {"Or", "A B", "C", bitwise, 0, CONNECTIVE_OR},
    {"PRelu", "X @slope", "Y", prelu, 0, 0},
    {"Pow", "X Y", "Z", power, 0, 0},
    {"Sub", "A B", "C", arithmetic, 0, NUMBER_SUBTRACT},
    {"Sum", "data_0...", "sum", variadic, 0, NUMBER_ADD},
    {"Where", "condition X Y", "output", where, 0, 0},
    {"Xor", "A B", "C", bitwise, 0, CONNECTIVE_XOR},
};

const struct op_family onnx_elementwise_ops = OP_FAMILY("Elementwise", ops);
