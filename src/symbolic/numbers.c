/* Python's operators: integers stay integers until they meet a real. */
#include "symbolic/node.h"

enum { MAX_EXPONENT = 62 };

static bool has_real(const struct expr *a, const struct expr *b) {
    return (a && a->is_real) || (b && b->is_real);
}

const struct expr *number_choice(const struct expr *condition, const struct expr *then,
                                 const struct expr *otherwise) {
    return has_real(then, otherwise) ? real_choice(condition, then, otherwise)
                                     : expr_choice(condition, then, otherwise);
}

const struct expr *number_negate(const struct expr *a) {
    return a && a->is_real ? real_multiply(a, expr_real(a->algebra, -1)) : expr_times(a, -1);
}

const struct expr *number_abs(const struct expr *a) {
    if (!a || !a->is_real) {
        return expr_abs(a);
    }
    return real_choice(real_below(a, expr_real(a->algebra, 0)), number_negate(a), a);
}

/* Only the real powers that are one rounded operation, which every library agrees on. */
static const struct expr *real_power(const struct expr *a, const struct expr *b) {
    b = real_of(b);
    if (!b || b->kind != EXPR_REAL) {
        return NULL;
    }
    return b->real == 0.5  ? real_sqrt(a)
           : b->real == 1  ? real_of(a)
           : b->real == 2  ? real_multiply(a, a)
           : b->real == -1 ? real_divide(expr_real(a->algebra, 1), a)
                           : NULL;
}

static const struct expr *power(const struct expr *a, const struct expr *b) {
    int64_t exponent = 0;
    if (a->is_real || !expr_is_integer(b, &exponent) || exponent < 0) {
        return real_power(a, b);
    }
    const struct expr *result = exponent > MAX_EXPONENT ? NULL : expr_integer(a->algebra, 1);
    for (; result && exponent > 0; exponent--) {
        result = expr_multiply(result, a);
    }
    return result;
}

static bool is_low_mask(const struct expr *e) {
    int64_t mask = 0;
    return expr_is_integer(e, &mask) && mask >= 0 && mask < INT64_MAX && !(mask & (mask + 1));
}

static const struct expr *bitwise_and(const struct expr *a, const struct expr *b) {
    if (a->kind == EXPR_INTEGER && b->kind == EXPR_INTEGER) {
        return expr_integer(a->algebra, a->integer & b->integer);
    }
    if (is_condition(a) && is_condition(b)) {
        return expr_and(a, b);
    }
    return is_low_mask(b)   ? expr_modulo(a, b->integer + 1)
           : is_low_mask(a) ? expr_modulo(b, a->integer + 1)
                            : NULL;
}

const struct expr *number_apply(enum number_operator operation, const struct expr *a,
                                const struct expr *b) {
    if (!a || !b) {
        return NULL;
    }
    const bool is_real = has_real(a, b);
    switch (operation) {
    case NUMBER_ADD:
        return is_real ? real_add(a, b) : expr_add(a, b);
    case NUMBER_SUBTRACT:
        return is_real ? real_add(a, number_negate(b)) : expr_subtract(a, b);
    case NUMBER_MULTIPLY:
        return is_real ? real_multiply(a, b) : expr_multiply(a, b);
    case NUMBER_TRUE_DIVIDE:
        return real_divide(a, b);
    case NUMBER_FLOOR_DIVIDE:
        return expr_divide(a, b);
    case NUMBER_REMAINDER:
        return expr_remainder(a, b);
    case NUMBER_BITWISE_AND:
        return bitwise_and(a, b);
    case NUMBER_POWER:
        return power(a, b);
    case NUMBER_MIN:
        return is_real ? real_choice(real_below(b, a), b, a) : expr_min(a, b);
    case NUMBER_MAX:
        return is_real ? real_choice(real_below(a, b), b, a) : expr_max(a, b);
    case NUMBER_EQUAL:
        return is_real ? real_equal(a, b) : expr_equal(a, b);
    case NUMBER_NOT_EQUAL:
        return expr_not(number_apply(NUMBER_EQUAL, a, b));
    case NUMBER_LESS:
        return is_real ? real_below(a, b) : expr_less(a, b);
    case NUMBER_LESS_EQUAL:
        return is_real ? expr_or(real_below(a, b), real_equal(a, b)) : expr_less_equal(a, b);
    case NUMBER_GREATER:
        return number_apply(NUMBER_LESS, b, a);
    case NUMBER_GREATER_EQUAL:
        return number_apply(NUMBER_LESS_EQUAL, b, a);
    }
    return NULL;
}
