/* Operators that make a tensor from sizes and numbers. */
#include "ops/torch/stored.h"

#include <string.h>

struct progression {
    const struct expr *start;
    const struct expr *step;
};

static const struct expr *progression_element(const struct tensor *tensor,
                                              const struct expr *const *position) {
    const struct progression *rule = tensor->context;
    return as_type(expr_add(rule->start, expr_multiply(rule->step, position[0])), tensor->type);
}

/* A whole float, as in arange(0.0, n), counts as the integer. */
static const struct expr *whole_argument(struct step *step, const char *name, int64_t fallback) {
    const struct attribute *given = schema_argument(step, name);
    const struct expr *value = given ? number_in(step, given) : number(step, fallback);
    if (value && value->kind == EXPR_REAL && value->real > INT32_MIN && value->real < INT32_MAX &&
        !(value->real > (int32_t)value->real || value->real < (int32_t)value->real)) {
        return number(step, (int32_t)value->real);
    }
    return value && !value->is_real ? value : NULL;
}

static void arange(struct step *step) {
    struct progression *rule = STEP_ARRAY(step, struct progression, 1);
    *rule = (struct progression){whole_argument(step, "start", 0), whole_argument(step, "step", 1)};
    const struct expr *end = whole_argument(step, "end", 0);
    if (!rule->start || !rule->step || !end) {
        take_stored_shapes(step, SAFE_FROM_TWO);
        return;
    }
    const struct expr *span = expr_subtract(end, rule->start);
    require(step,
            expr_or(expr_and(expr_at_least(rule->step, 1), expr_at_least(span, 0)),
                    expr_and(expr_at_most(rule->step, -1), expr_at_most(span, 0))),
            "cannot count from {} to {} in steps of {}", rule->start, end, rule->step);
    struct tensor *out =
        set_output(step, 0, result_type(step, 0), SHAPE(expr_divide_up(span, rule->step)));
    define_elements(out, progression_element, rule);
}

enum filling { FILL_ZEROS, FILL_ONES, FILL_GIVEN, FILL_NOTHING, FILL_RANDOM };

static const struct expr *filled_element(const struct tensor *tensor,
                                         const struct expr *const *position) {
    (void)position;
    return as_type(tensor->context, tensor->type);
}

static struct shape asked_shape(struct step *step) {
    if (strstr(step->op->name, "_like")) {
        return shape_of(input(step, 0));
    }
    const struct exprs sizes = sizes_argument(step, "size");
    struct shape shape = {0};
    for (size_t i = 0; i < sizes.count; i++) {
        append_size(step, &shape, sizes.items[i]);
    }
    return shape;
}

static void filled(struct step *step) {
    const enum filling filling = (enum filling)step->op->variant;
    const struct shape shape = asked_shape(step);
    const struct attribute *given = schema_argument(step, "fill_value");
    const struct expr *value = filling == FILL_GIVEN
                                   ? number_in(step, given ? given : schema_argument(step, "s"))
                               : filling <= FILL_ONES ? number(step, filling == FILL_ONES)
                                                      : NULL;
    struct tensor *out = set_output(step, 0, result_type(step, 0), &shape);
    out->is_from_values = filling == FILL_RANDOM;
    define_elements(out, value ? filled_element : NULL, value);
}

static const struct op ops[] = {
    ATEN("arange", "", arange, 0),
    ATEN("empty", "", filled, FILL_NOTHING),
    ATEN("empty_like", "self", filled, FILL_NOTHING),
    ATEN("full", "", filled, FILL_GIVEN),
    ATEN("full_like", "self", filled, FILL_GIVEN),
    ATEN("new_empty", "self", filled, FILL_NOTHING),
    ATEN("new_full", "self", filled, FILL_GIVEN),
    ATEN("new_ones", "self", filled, FILL_ONES),
    ATEN("new_zeros", "self", filled, FILL_ZEROS),
    ATEN("ones", "", filled, FILL_ONES),
    ATEN("ones_like", "self", filled, FILL_ONES),
    ATEN("rand", "", filled, FILL_RANDOM),
    ATEN("randn", "", filled, FILL_RANDOM),
    ATEN("scalar_tensor", "", filled, FILL_GIVEN),
    ATEN("zeros", "", filled, FILL_ZEROS),
    ATEN("zeros_like", "self", filled, FILL_ZEROS),
};

const struct op_family torch_creation_ops = OP_FAMILY("PyTorch: new tensors", ops);
