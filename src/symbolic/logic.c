/* Every comparison becomes `e == 0` or `e >= 0`, with `e` in lowest terms. */
#include "base/checked.h"
#include "symbolic/polynomial.h"

static const struct expr *verdict(const struct expr *any, bool is_true) {
    return expr_integer(any->algebra, is_true);
}

static const struct expr *compare_with_zero(enum expr_kind relation, const struct expr *e);

/* k*t + c, where t is a condition or a choice between constants, is compared case by case. */
static const struct expr *compare_cases(enum expr_kind relation, const struct expr *e) {
    const struct term term = sum_term(e, 0);
    const struct expr *condition = term.expr;
    const struct expr *arms[] = {verdict(e, true), verdict(e, false)};
    if (term.expr->kind == EXPR_CHOICE && expr_is_integer(expr_operand(term.expr, 1), NULL) &&
        expr_is_integer(expr_operand(term.expr, 2), NULL)) {
        condition = expr_operand(term.expr, 0);
        arms[0] = expr_operand(term.expr, 1);
        arms[1] = expr_operand(term.expr, 2);
    }
    if (sum_count(e) != 1 || !is_condition(condition)) {
        return NULL;
    }
    for (size_t i = 0; i < 2; i++) {
        arms[i] = compare_with_zero(
            relation, expr_plus(expr_times(arms[i], term.coefficient), sum_constant(e)));
    }
    if (arms[0] == arms[1]) {
        return arms[0];
    }
    return expr_or(expr_and(condition, arms[0]), expr_and(expr_not(condition), arms[1]));
}

static const struct expr *not_negative(const struct expr *e) {
    const struct term first = sum_term(e, 0);
    const int64_t divisor = constant_divisor(first.expr);
    if (sum_count(e) == 1 && divisor) {
        /* x // d + c >= 0 is x + c*d >= 0, and c - x // d >= 0 is c*d + d - 1 - x >= 0. */
        const struct expr *bound = expr_times(expr_integer(e->algebra, sum_constant(e)), divisor);
        const struct expr *cleared =
            add_multiple_of(expr_plus(bound, first.coefficient < 0 ? divisor - 1 : 0),
                            first.coefficient, expr_operand(first.expr, 0));
        if (cleared) {
            return compare_with_zero(EXPR_NOT_NEGATIVE, cleared);
        }
    }
    return node_unary(EXPR_NOT_NEGATIVE, e);
}

/* a % b, if `e` is a - b*(a // b) or its opposite for a divisor that is no constant; else NULL. */
static const struct expr *as_remainder(const struct expr *e) {
    const struct expr *last = sum_term(e, sum_count(e) - 1).expr;
    const struct expr *quotient = factor_of(last, factor_count(last) - 1);
    if (last == quotient || quotient->kind != EXPR_QUOTIENT || constant_divisor(quotient)) {
        return NULL;
    }
    const struct expr *a = expr_operand(quotient, 0);
    const struct expr *b = expr_operand(quotient, 1);
    const struct expr *left = expr_subtract(a, expr_multiply(b, quotient));
    return left == e || expr_times(left, -1) == e ? node_binary(EXPR_REMAINDER, a, b) : NULL;
}

static const struct expr *is_zero(const struct expr *e) {
    const struct expr *remainder = as_remainder(e);
    if (remainder) {
        return compare_with_zero(EXPR_IS_ZERO, remainder);
    }
    const struct term first = sum_term(e, 0);
    for (size_t i = 0; e != factor_of(first.expr, 0) && i < factor_count(first.expr); i++) {
        const struct expr *factor = factor_of(first.expr, i);
        if (has_factor(e, factor)) {
            return expr_or(compare_with_zero(EXPR_IS_ZERO, factor),
                           compare_with_zero(EXPR_IS_ZERO, without_factor(e, factor)));
        }
    }
    return node_unary(EXPR_IS_ZERO, first.coefficient < 0 ? expr_times(e, -1) : e);
}

static const struct expr *compare_with_zero(enum expr_kind relation, const struct expr *e) {
    if (!is_integral(e)) {
        return NULL;
    }
    const struct interval bounds = expr_bounds(e);
    const bool is_equality = relation == EXPR_IS_ZERO;
    if (e->kind == EXPR_INTEGER || !interval_holds(bounds, 0) ||
        (!is_equality && bounds.low == 0)) {
        return verdict(e, is_equality ? expr_is_constant(e, 0) : bounds.low >= 0);
    }
    const int64_t divisor = coefficient_divisor(e);
    if (divisor > 1) {
        return is_equality && sum_constant(e) % divisor
                   ? verdict(e, false)
                   : compare_with_zero(relation, divide_coefficients(e, divisor));
    }
    const struct expr *by_cases = compare_cases(relation, e);
    return by_cases ? by_cases : is_equality ? is_zero(e) : not_negative(e);
}

/* Bounds come first, since a difference from the ends of int64_t would overflow. */
const struct expr *expr_less_equal(const struct expr *a, const struct expr *b) {
    if (!is_integral(a) || !is_integral(b)) {
        return NULL;
    }
    if (a->kind == EXPR_INTEGER && b->kind == EXPR_INTEGER) {
        return verdict(a, a->integer <= b->integer);
    }
    if (expr_bounds(a).high < expr_bounds(b).low || expr_bounds(a).low > expr_bounds(b).high) {
        return verdict(a, expr_bounds(a).high < expr_bounds(b).low);
    }
    return compare_with_zero(EXPR_NOT_NEGATIVE, expr_subtract(b, a));
}

const struct expr *expr_equal(const struct expr *a, const struct expr *b) {
    if (!is_integral(a) || !is_integral(b)) {
        return NULL;
    }
    if (a == b || interval_is_empty(interval_intersect(expr_bounds(a), expr_bounds(b)))) {
        return verdict(a, a == b);
    }
    return compare_with_zero(EXPR_IS_ZERO, expr_subtract(a, b));
}

const struct expr *expr_less(const struct expr *a, const struct expr *b) {
    return expr_not(expr_less_equal(b, a));
}

const struct expr *expr_is(const struct expr *a, int64_t constant) {
    return a ? expr_equal(a, expr_integer(a->algebra, constant)) : NULL;
}

const struct expr *expr_at_least(const struct expr *a, int64_t constant) {
    return a ? expr_less_equal(expr_integer(a->algebra, constant), a) : NULL;
}

const struct expr *expr_at_most(const struct expr *a, int64_t constant) {
    return a ? expr_less_equal(a, expr_integer(a->algebra, constant)) : NULL;
}

const struct expr *expr_truth(const struct expr *a) {
    return a && is_condition(a) ? a : expr_not(expr_is(a, 0));
}

const struct expr *expr_not(const struct expr *a) {
    if (!a || !is_condition(a)) {
        return expr_is(a, 0);
    }
    switch (a->kind) {
    case EXPR_INTEGER:
        return verdict(a, !a->integer);
    case EXPR_NOT:
        return expr_operand(a, 0);
    case EXPR_NOT_NEGATIVE:
        return node_unary(EXPR_NOT_NEGATIVE, expr_plus(expr_times(expr_operand(a, 0), -1), -1));
    default:
        return node_unary(EXPR_NOT, a);
    }
}

/* Merges the operands in order of id. Past MAX_TERMS, junctions nest. */
static const struct expr *flattened(enum expr_kind kind, const struct expr *a,
                                    const struct expr *b) {
    const size_t a_count = a->kind == kind ? a->count : 1;
    const size_t b_count = b->kind == kind ? b->count : 1;
    if (a_count + b_count > MAX_TERMS) {
        return node_unordered(kind, a, b);
    }
    struct term operands[MAX_TERMS];
    size_t count = 0;
    for (size_t i = 0, j = 0; i < a_count || j < b_count;) {
        const struct expr *left = i == a_count ? NULL : a->kind == kind ? expr_operand(a, i) : a;
        const struct expr *right = j == b_count ? NULL : b->kind == kind ? expr_operand(b, j) : b;
        const struct expr *next = !right || (left && left->id < right->id) ? left : right;
        i += next == left;
        j += next == right;
        operands[count++] = (struct term){0, next};
    }
    return node_store(a->algebra, (struct outline_node){kind, 0, operands, count, NULL});
}

static const struct expr *junction(enum expr_kind kind, const struct expr *a,
                                   const struct expr *b) {
    const bool deciding = kind == EXPR_OR;
    a = expr_truth(a);
    b = expr_truth(b);
    if (expr_is_constant(a, deciding) || expr_is_constant(b, !deciding) || a == b) {
        return a;
    }
    if (expr_is_constant(b, deciding) || expr_is_constant(a, !deciding)) {
        return b;
    }
    if (!a || !b) {
        return NULL;
    }
    if (a->symbol_mask == b->symbol_mask && a == expr_not(b)) {
        return verdict(a, deciding);
    }
    return flattened(kind, a, b);
}

const struct expr *expr_and(const struct expr *a, const struct expr *b) {
    return junction(EXPR_AND, a, b);
}

const struct expr *expr_or(const struct expr *a, const struct expr *b) {
    return junction(EXPR_OR, a, b);
}

const struct expr *expr_implies(const struct expr *a, const struct expr *b) {
    return expr_or(expr_not(a), b);
}
