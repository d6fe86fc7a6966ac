/* The elementwise operators that positions and indices go through. */
#include "ops/torch/elementwise.h"

#include "base/text.h"
#include "ops/torch/stored.h"

/* A tensor or a number. */
struct operand {
    bool is_given;
    const struct tensor *tensor;
    const struct expr *number;
};

struct formula {
    struct operand operands[3];
    int operation;
    bool cuts_toward_zero;
};

static struct formula *give_formula(struct step *step, element_rule *rule, const char *first,
                                    const char *second, const char *third) {
    const char *const names[] = {first, second, third};
    struct formula *formula = STEP_ARRAY(step, struct formula, 1);
    for (size_t i = 0; i < COUNT_OF(names) && names[i]; i++) {
        const struct attribute *given = schema_argument(step, names[i]);
        formula->operands[i] = (struct operand){given != NULL, optional_tensor(step, names[i]),
                                                number_in(step, given)};
    }
    formula->operation = step->op->variant;
    const struct shape shape = broadcast(step, step->inputs, step->input_count, 0);
    define_elements(set_output(step, 0, result_type(step, 0), &shape), rule, formula);
    return formula;
}

static const struct expr *raw_operand(const struct tensor *tensor, size_t index,
                                      const struct expr *const *position) {
    const struct operand *operand = &((const struct formula *)tensor->context)->operands[index];
    return operand->tensor ? broadcast_element(operand->tensor, tensor, position) : operand->number;
}

static const struct expr *operand(const struct tensor *tensor, size_t index,
                                  const struct expr *const *position) {
    return as_type(raw_operand(tensor, index, position), tensor->type);
}

static const struct expr *arithmetic_element(const struct tensor *tensor,
                                             const struct expr *const *position) {
    const struct formula *formula = tensor->context;
    const struct expr *a = operand(tensor, 0, position);
    const struct expr *b = operand(tensor, 1, position);
    if (formula->operands[2].is_given) {
        b = b && !b->is_real ? expr_multiply(b, operand(tensor, 2, position)) : NULL;
    }
    return as_type(formula->cuts_toward_zero
                       ? expr_divide_toward_zero(a, b)
                       : number_apply((enum number_operator)formula->operation, a, b),
                   tensor->type);
}

/* A divisor that comes from values is taken to be valid, as an index is. */
static void require_divisor(struct step *step, const struct operand *divisor) {
    const struct tensor *out = step->output_count ? step->outputs[0] : NULL;
    if (!out || !is_integer_type(out->type) ||
        (divisor->tensor && divisor->tensor->is_from_values)) {
        return;
    }
    if (divisor->tensor) {
        const struct extreme_element least = extreme_element(divisor->tensor, false, NULL);
        trust_only(step, expr_implies(least.is_met, expr_at_least(least.element, 1)),
                   "divides integers by {}, which may hold 0", name_of(divisor->tensor));
    } else {
        require(step, expr_or(is_empty(out), expr_truth(divisor->number)), "divides by 0");
    }
}

void torch_arithmetic(struct step *step) {
    struct formula *formula = give_formula(step, arithmetic_element, "self", "other", "alpha");
    if (schema_argument(step, "rounding_mode")) {
        formula->operation = NUMBER_FLOOR_DIVIDE;
        formula->cuts_toward_zero = equals(text_attribute(step, "rounding_mode", ""), "trunc");
    }
    if (formula->operation == NUMBER_FLOOR_DIVIDE || formula->operation == NUMBER_REMAINDER) {
        require_divisor(step, &formula->operands[1]);
    }
}

static void reversed(struct step *step) {
    give_formula(step, arithmetic_element, "other", "self", "alpha");
}

/* Floats are left out, since they are compared in a type that neither operand need have. */
static const struct expr *compared_element(const struct tensor *tensor,
                                           const struct expr *const *position) {
    const struct formula *formula = tensor->context;
    const struct expr *a = raw_operand(tensor, 0, position);
    const struct expr *b = raw_operand(tensor, 1, position);
    return a && b && !a->is_real && !b->is_real
               ? number_apply((enum number_operator)formula->operation, a, b)
               : NULL;
}

static void comparison(struct step *step) {
    give_formula(step, compared_element, "self", "other", NULL);
}

enum basic_function { ABSOLUTE, NEGATIVE, LOGARITHM, NOT, AND, OR };

static const struct expr *function_element(const struct tensor *tensor,
                                           const struct expr *const *position) {
    const enum basic_function function =
        (enum basic_function)((const struct formula *)tensor->context)->operation;
    const struct expr *a = operand(tensor, 0, position);
    if (function >= NOT && tensor->type != ELEMENT_BOOL) {
        return NULL;
    }
    return as_type(function == ABSOLUTE    ? number_abs(a)
                   : function == NEGATIVE  ? number_negate(a)
                   : function == LOGARITHM ? real_log(a)
                   : function == NOT       ? expr_not(a)
                   : function == AND       ? expr_and(a, operand(tensor, 1, position))
                                           : expr_or(a, operand(tensor, 1, position)),
                   tensor->type);
}

static void function(struct step *step) {
    give_formula(step, function_element, "self", "other", NULL);
}

static const struct expr *clamped_element(const struct tensor *tensor,
                                          const struct expr *const *position) {
    const struct formula *formula = tensor->context;
    const struct expr *value = operand(tensor, 0, position);
    for (size_t i = 1; i <= 2; i++) {
        if (formula->operands[i].is_given) {
            value =
                number_apply(i == 1 ? NUMBER_MAX : NUMBER_MIN, value, operand(tensor, i, position));
        }
    }
    return value;
}

static void clamp(struct step *step) {
    give_formula(step, clamped_element, "self", "min", "max");
}

static const struct expr *chosen_element(const struct tensor *tensor,
                                         const struct expr *const *position) {
    return number_choice(raw_operand(tensor, 0, position), operand(tensor, 1, position),
                         operand(tensor, 2, position));
}

static void masked_fill(struct step *step) {
    give_formula(step, chosen_element, "mask", "value", "self");
}

static void where(struct step *step) {
    if (schema_argument(step, "self")) {
        give_formula(step, chosen_element, "condition", "self", "other");
        return;
    }
    /* With the condition alone, it gives the places that are true. */
    const struct tensor *x = input(step, 0);
    const struct expr *count = unbacked_size(step, 0, x, 0, size_product(x, 0, x->rank));
    for (size_t i = 0; i < step->output_count; i++) {
        set_output(step, i, ELEMENT_INT64, SHAPE(count));
    }
}

static const struct expr *converted_element(const struct tensor *tensor,
                                            const struct expr *const *position) {
    return as_type(element_at(source_of(tensor, 0), position), tensor->type);
}

static void convert(struct step *step) {
    const struct tensor *x = input(step, 0);
    if (result_type(step, 0) == x->type) {
        pass_through(step, 0, x);
        return;
    }
    struct tensor *out = set_output_like(step, 0, x);
    out->type = result_type(step, 0);
    out->is_from_values = x->is_from_values;
    define_elements(out, converted_element, NULL);
}

static const struct op ops[] = {
    ATEN("__and__", "self other?", function, AND),
    ATEN("__or__", "self other?", function, OR),
    ATEN("_to_copy", "self", convert, 0),
    ATEN("abs", "self", function, ABSOLUTE),
    ATEN("add", "self other?", torch_arithmetic, NUMBER_ADD),
    ATEN_VIEW("alias", "self", convert, 0),
    ATEN("bitwise_and", "self other?", function, AND),
    ATEN("bitwise_not", "self", function, NOT),
    ATEN("bitwise_or", "self other?", function, OR),
    ATEN("clamp", "self min? max?", clamp, 0),
    ATEN("clamp_max", "self max?", clamp, 0),
    ATEN("clamp_min", "self min?", clamp, 0),
    ATEN("clip", "self min? max?", clamp, 0),
    ATEN("clone", "self", convert, 0),
    ATEN_VIEW("contiguous", "self", convert, 0),
    ATEN_VIEW("detach", "self", convert, 0),
    ATEN("div", "self other?", torch_arithmetic, NUMBER_TRUE_DIVIDE),
    ATEN("eq", "self other?", comparison, NUMBER_EQUAL),
    ATEN("floor_divide", "self other?", torch_arithmetic, NUMBER_FLOOR_DIVIDE),
    ATEN("ge", "self other?", comparison, NUMBER_GREATER_EQUAL),
    ATEN("gt", "self other?", comparison, NUMBER_GREATER),
    ATEN("le", "self other?", comparison, NUMBER_LESS_EQUAL),
    ATEN("lift_fresh_copy", "self", convert, 0),
    ATEN("log", "self", function, LOGARITHM),
    ATEN("logical_and", "self other", function, AND),
    ATEN("logical_not", "self", function, NOT),
    ATEN("logical_or", "self other", function, OR),
    ATEN("lt", "self other?", comparison, NUMBER_LESS),
    ATEN("masked_fill", "self mask value?", masked_fill, 0),
    ATEN("maximum", "self other", torch_arithmetic, NUMBER_MAX),
    ATEN("minimum", "self other", torch_arithmetic, NUMBER_MIN),
    ATEN("mul", "self other?", torch_arithmetic, NUMBER_MULTIPLY),
    ATEN("ne", "self other?", comparison, NUMBER_NOT_EQUAL),
    ATEN("neg", "self", function, NEGATIVE),
    ATEN("remainder", "self other?", torch_arithmetic, NUMBER_REMAINDER),
    ATEN("rsub", "self other?", reversed, NUMBER_SUBTRACT),
    ATEN("sub", "self other?", torch_arithmetic, NUMBER_SUBTRACT),
    ATEN_VIEW("to", "self other?", convert, 0),
    ATEN_VIEW("type_as", "self other", convert, 0),
    ATEN("where", "condition self? other?", where, 0),
};

const struct op_family torch_elementwise_ops = OP_FAMILY("PyTorch: elementwise", ops);
