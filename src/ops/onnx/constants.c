/* Operators that make a tensor from attributes or from sizes. */
#include "ops/rule.h"

static void constant(struct step *step) {
    static const struct {
        const char *name;
        enum attribute_kind kind;
        enum element_type type;
        size_t rank;
    } forms[] = {{"value_int", ATTRIBUTE_INTEGER, ELEMENT_INT64, 0},
                 {"value_ints", ATTRIBUTE_INTEGERS, ELEMENT_INT64, 1},
                 {"value_float", ATTRIBUTE_REAL, ELEMENT_FLOAT32, 0},
                 {"value_floats", ATTRIBUTE_REALS, ELEMENT_FLOAT32, 1},
                 {"value_string", ATTRIBUTE_TEXT, ELEMENT_STRING, 0},
                 {"value_strings", ATTRIBUTE_TEXTS, ELEMENT_STRING, 1}};
    const struct attribute *given = find_attribute(step, "value", ATTRIBUTE_TENSOR);
    given = given ? given : find_attribute(step, "sparse_value", ATTRIBUTE_TENSOR);
    if (given) {
        pass_through(step, 0, made(step, constant_tensor(step->run, given->tensor)));
        return;
    }
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        given = find_attribute(step, forms[i].name, forms[i].kind);
        if (given) {
            struct constant *listed = STEP_ARRAY(step, struct constant, 1);
            *listed = (struct constant){forms[i].type,
                                        &listed->count,
                                        forms[i].rank,
                                        (int64_t)given->count,
                                        forms[i].type == ELEMENT_INT64 ? given->integers : NULL,
                                        forms[i].type == ELEMENT_FLOAT32 ? given->reals : NULL};
            pass_through(step, 0, made(step, constant_tensor(step->run, listed)));
            return;
        }
    }
    stop_damaged(step, "has no value");
}

static void constant_of_shape(struct step *step) {
    const struct attribute *given = find_attribute(step, "value", ATTRIBUTE_TENSOR);
    const struct exprs sizes = elements_of(step, input(step, 0));
    struct shape shape = {0};
    for (size_t i = 0; i < sizes.count; i++) {
        append_size(step, &shape, sizes.items[i]);
    }
    struct tensor *out = set_output(step, 0, given ? given->tensor->type : ELEMENT_FLOAT32, &shape);
    out->is_from_values = false;
    define_elements(out, same_everywhere,
                    given ? nth_element(made(step, constant_tensor(step->run, given->tensor)), 0)
                          : real_of(number(step, 0)));
}

static const struct expr *size_element(const struct tensor *tensor,
                                       const struct expr *const *position) {
    const struct expr *const *sizes = tensor->context;
    const struct expr *element = NULL;
    int64_t at = 0;
    if (expr_is_integer(position[0], &at)) {
        return at >= 0 && at < tensor->sizes[0]->integer ? sizes[at] : NULL;
    }
    for (int64_t i = 0; i < tensor->sizes[0]->integer; i++) {
        element = i ? expr_choice(expr_is(position[0], i), sizes[i], element) : sizes[i];
    }
    return element;
}

static int64_t clamped_axis(int64_t axis, int64_t rank) {
    return axis < -rank ? 0 : axis < 0 ? axis + rank : axis > rank ? rank : axis;
}

static void shape(struct step *step) {
    const struct tensor *x = input(step, 0);
    const int64_t rank = (int64_t)x->rank;
    const int64_t start = clamped_axis(integer_attribute(step, "start", 0), rank);
    const int64_t end = clamped_axis(integer_attribute(step, "end", rank), rank);
    struct tensor *out =
        set_output(step, 0, ELEMENT_INT64, SHAPE(number(step, end > start ? end - start : 0)));
    out->is_from_values = false;
    define_elements(out, size_element, x->sizes + start);
}

static void size(struct step *step) {
    struct tensor *out = set_output(step, 0, ELEMENT_INT64, SCALAR_SHAPE);
    out->is_from_values = false;
    define_elements(out, same_everywhere, size_product(input(step, 0), 0, input(step, 0)->rank));
}

static const struct expr *range_element(const struct tensor *tensor,
                                        const struct expr *const *position) {
    const struct expr *start = real_round(nth_element(source_of(tensor, 0), 0), EXPR_FLOOR);
    const struct expr *delta = real_round(nth_element(source_of(tensor, 2), 0), EXPR_FLOOR);
    const struct expr *element = expr_add(start, expr_multiply(position[0], delta));
    /* The runtime adds up reals one step at a time, which is exact only on small whole numbers. */
    const struct interval bounds = interval_hull(expr_bounds(element), expr_bounds(start));
    const bool is_exact =
        !is_real_type(tensor->type) || (real_of(start) == nth_element(source_of(tensor, 0), 0) &&
                                        real_of(delta) == nth_element(source_of(tensor, 2), 0) &&
                                        bounds.low >= -(1 << 24) && bounds.high <= 1 << 24);
    return !is_exact ? NULL : is_real_type(tensor->type) ? as_type(element, tensor->type) : element;
}

static void range(struct step *step) {
    const struct expr *start = only_element(step, input(step, 0));
    const struct expr *limit = only_element(step, input(step, 1));
    const struct expr *delta = only_element(step, input(step, 2));
    const enum element_type type = input(step, 0)->type;
    require(step, number_apply(NUMBER_NOT_EQUAL, delta, number(step, 0)), "has a delta of 0");
    const struct expr *span = number_apply(NUMBER_SUBTRACT, limit, start);
    const struct expr *length = is_real_type(type) ? real_round(real_divide(span, delta), EXPR_CEIL)
                                                   : expr_divide_up(span, delta);
    length = length ? expr_max(length, number(step, 0)) : data_dependent_size(step, 0, NULL);
    define_elements(set_output(step, 0, type, SHAPE(length)), range_element, NULL);
}

static const struct op ops[] = {
    {"Constant", "", "output", constant, 0, 0},
    {"ConstantOfShape", "input", "output", constant_of_shape, 0, 0},
    {"Range", "start limit delta", "output", range, 0, 0},
    {"Shape", "data", "shape", shape, 0, 0},
    {"Size", "data", "size", size, 0, 0},
};

const struct op_family onnx_constant_ops = OP_FAMILY("Constants and sizes", ops);
