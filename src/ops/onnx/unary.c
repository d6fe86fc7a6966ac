/* Operators that work on each element of one tensor by itself: functions, activations and casts. */
#include "ops/onnx/contents.h"
#include "ops/onnx/elementwise.h"

enum function_kind {
    FUNCTION_ABS,
    FUNCTION_BITWISE_NOT,
    FUNCTION_CEIL,
    FUNCTION_FLOOR,
    FUNCTION_LOG,
    FUNCTION_NEGATE,
    FUNCTION_NOT,
    FUNCTION_RECIPROCAL,
    FUNCTION_RELU,
    FUNCTION_ROUND,
    FUNCTION_SIGN,
    FUNCTION_SQRT
};

static const struct expr *function_of(enum function_kind kind, const struct expr *x) {
    const struct expr *zero = expr_integer(x->algebra, 0);
    switch (kind) {
    case FUNCTION_ABS:
        return number_abs(x);
    case FUNCTION_BITWISE_NOT:
        return expr_plus(expr_times(x, -1), -1);
    case FUNCTION_CEIL:
        return real_round(x, EXPR_CEIL);
    case FUNCTION_FLOOR:
        return real_round(x, EXPR_FLOOR);
    case FUNCTION_LOG:
        return real_log(x);
    case FUNCTION_NEGATE:
        return number_negate(x);
    case FUNCTION_NOT:
        return expr_not(x);
    case FUNCTION_RECIPROCAL:
        return real_divide(expr_integer(x->algebra, 1), x);
    case FUNCTION_RELU:
        return number_apply(NUMBER_MAX, x, zero);
    case FUNCTION_ROUND:
        return real_round(x, EXPR_ROUND);
    case FUNCTION_SIGN:
        return expr_subtract(number_apply(NUMBER_GREATER, x, zero),
                             number_apply(NUMBER_LESS, x, zero));
    case FUNCTION_SQRT:
        return real_sqrt(x);
    }
    return NULL;
}

static const struct expr *function_element(const struct tensor *tensor,
                                           const struct expr *const *position) {
    const enum function_kind kind = (enum function_kind)tensor->producer->op->variant;
    const bool is_to_neighbour = kind == FUNCTION_CEIL || kind == FUNCTION_FLOOR;
    const struct expr *x = is_to_neighbour ? element_to_round(source_of(tensor, 0), position)
                                           : element_at(source_of(tensor, 0), position);
    const struct expr *y = x ? function_of(kind, x) : NULL;
    /* A float's type holds the whole numbers next to it, so these need no second rounding. */
    const bool is_rounding = is_to_neighbour || kind == FUNCTION_ROUND;
    return is_rounding && is_real_type(tensor->type) ? real_of(y) : as_type(y, tensor->type);
}

static void function(struct step *step) {
    define_elements(set_output_like(step, 0, input(step, 0)), function_element, NULL);
}

static void same_shape(struct step *step) {
    set_output_like(step, 0, input(step, 0));
}

static void predicate(struct step *step) {
    set_output_like(step, 0, input(step, 0))->type = ELEMENT_BOOL;
}

struct limit {
    bool is_given;
    const struct expr *value;
};

static const struct expr *clipped_element(const struct tensor *tensor,
                                          const struct expr *const *position) {
    const struct limit *limits = tensor->context;
    const struct expr *x = element_at(source_of(tensor, 0), position);
    x = limits[0].is_given ? number_apply(NUMBER_MAX, x, limits[0].value) : x;
    return limits[1].is_given ? number_apply(NUMBER_MIN, x, limits[1].value) : x;
}

static struct limit clip_limit(struct step *step, size_t index, const char *name) {
    if (optional_input(step, index)) {
        return (struct limit){true, scalar_argument(step, step->inputs[index])};
    }
    return (struct limit){any_attribute(step, name) != NULL,
                          expr_real(&step->run->algebra, real_attribute(step, name, 0))};
}

static void clip(struct step *step) {
    struct limit *limits = STEP_ARRAY(step, struct limit, 2);
    limits[0] = clip_limit(step, 1, "min");
    limits[1] = clip_limit(step, 2, "max");
    define_elements(set_output_like(step, 0, input(step, 0)), clipped_element, limits);
}

static void dropout(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *ratio = optional_input(step, 1);
    const struct tensor *mode = optional_input(step, 2);
    if (ratio) {
        require_rank(step, ratio, 0, 0);
        const struct expr *value = ratio->is_from_values ? NULL : nth_element(ratio, 0);
        if (value) {
            require(step,
                    expr_and(expr_not(real_below(value, number(step, 0))),
                             real_below(value, number(step, 1))),
                    "needs a ratio from 0 to below 1");
        }
    }
    if (mode) {
        require_rank(step, mode, 0, 0);
    }
    if (mode && !expr_is_constant(nth_element(mode, 0), 0)) {
        set_output_like(step, 0, x)->is_from_values = true;
    } else {
        pass_through(step, 0, x);
    }
    struct tensor *mask = set_output_like(step, 1, x);
    mask->type = step->version < 10 ? x->type : ELEMENT_BOOL;
    mask->is_from_values = true;
}

static const struct expr *cast_element(const struct tensor *tensor,
                                       const struct expr *const *position) {
    const struct tensor *x = source_of(tensor, 0);
    const struct expr *before =
        is_integer_type(tensor->type) ? element_to_round(x, position) : element_at(x, position);
    const struct expr *after = as_type(before, tensor->type);
    /* The runtime merges a Cast from a real with the next, and an integer then does not wrap. */
    const bool is_merged = x->element == cast_element && is_real_type(source_of(x, 0)->type);
    const bool wraps = is_integer_type(x->type) && is_integer_type(tensor->type) &&
                       tensor->type != ELEMENT_BOOL && after != before;
    return is_merged && wraps ? NULL : after;
}

static void cast_to(struct step *step, enum element_type type) {
    const struct tensor *x = input(step, 0);
    if (type == x->type && type != ELEMENT_UNKNOWN) {
        pass_through(step, 0, x);
        return;
    }
    struct tensor *out = set_output_like(step, 0, x);
    out->type = type;
    out->is_from_values = x->is_from_values;
    define_elements(out, cast_element, NULL);
}

static void cast(struct step *step) {
    required_integer(step, "to");
    cast_to(step, type_attribute(step, "to", ELEMENT_UNKNOWN));
}

static void cast_like(struct step *step) {
    cast_to(step, input(step, 1)->type);
}

static void bit_cast(struct step *step) {
    required_integer(step, "to");
    const enum element_type type = type_attribute(step, "to", ELEMENT_UNKNOWN);
    set_output_like(step, 0, input(step, 0))->type = type;
}

static const struct op ops[] = {
    {"Abs", "X", "Y", function, 0, FUNCTION_ABS},
    {"Acos", "input", "output", same_shape, 0, 0},
    {"Acosh", "input", "output", same_shape, 0, 0},
    {"Asin", "input", "output", same_shape, 0, 0},
    {"Asinh", "input", "output", same_shape, 0, 0},
    {"Atan", "input", "output", same_shape, 0, 0},
    {"Atanh", "input", "output", same_shape, 0, 0},
    {"BitCast", "input", "output", bit_cast, 0, 0},
    {"BitwiseNot", "X", "Y", function, 0, FUNCTION_BITWISE_NOT},
    {"Cast", "input", "output", cast, 0, 0},
    {"CastLike", "input target_type", "output", cast_like, 0, 0},
    {"Ceil", "X", "Y", function, 0, FUNCTION_CEIL},
    {"Celu", "X", "Y", same_shape, 0, 0},
    {"Clip", "input min? max?", "output", clip, 0, 0},
    {"Cos", "input", "output", same_shape, 0, 0},
    {"Cosh", "input", "output", same_shape, 0, 0},
    {"Dropout", "data ratio? training_mode?", "output mask?", dropout, 0, 0},
    {"Elu", "X", "Y", same_shape, 0, 0},
    {"Erf", "input", "output", same_shape, 0, 0},
    {"Exp", "input", "output", same_shape, 0, 0},
    {"Floor", "X", "Y", function, 0, FUNCTION_FLOOR},
    {"Gelu", "X", "Y", same_shape, 0, 0},
    {"HardSigmoid", "X", "Y", same_shape, 0, 0},
    {"HardSwish", "X", "Y", same_shape, 0, 0},
    {"IsInf", "X", "Y", predicate, 0, 0},
    {"IsNaN", "X", "Y", predicate, 0, 0},
    {"LeakyRelu", "X", "Y", same_shape, 0, 0},
    {"Log", "input", "output", function, 0, FUNCTION_LOG},
    {"Mish", "X", "Y", same_shape, 0, 0},
    {"Neg", "X", "Y", function, 0, FUNCTION_NEGATE},
    {"Not", "X", "Y", function, 0, FUNCTION_NOT},
    {"Reciprocal", "X", "Y", function, 0, FUNCTION_RECIPROCAL},
    {"Relu", "X", "Y", function, 0, FUNCTION_RELU},
    {"Round", "X", "Y", function, 0, FUNCTION_ROUND},
    {"Selu", "X", "Y", same_shape, 0, 0},
    {"Shrink", "input", "output", same_shape, 0, 0},
    {"Sigmoid", "X", "Y", same_shape, 0, 0},
    {"Sign", "input", "output", function, 0, FUNCTION_SIGN},
    {"Sin", "input", "output", same_shape, 0, 0},
    {"Sinh", "input", "output", same_shape, 0, 0},
    {"Softplus", "X", "Y", same_shape, 0, 0},
    {"Softsign", "input", "output", same_shape, 0, 0},
    {"Sqrt", "X", "Y", function, 0, FUNCTION_SQRT},
    {"Swish", "X", "Y", same_shape, 0, 0},
    {"Tan", "input", "output", same_shape, 0, 0},
    {"Tanh", "input", "output", same_shape, 0, 0},
    {"ThresholdedRelu", "X", "Y", same_shape, 0, 0},
};

const struct op_family onnx_unary_ops = OP_FAMILY("Functions, activations and casts", ops);
