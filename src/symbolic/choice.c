/* Minima, maxima and choices, each left out where the bounds settle it. */
#include "symbolic/extent.h"
#include "symbolic/polynomial.h"
#include "symbolic/program.h"

static const struct expr *extreme(enum expr_kind kind, const struct expr *a, const struct expr *b) {
    if (!is_integral(a) || !is_integral(b)) {
        return NULL;
    }
    if (expr_is_constant(expr_less_equal(a, b), 1)) {
        return kind == EXPR_MIN ? a : b;
    }
    if (expr_is_constant(expr_less_equal(b, a), 1)) {
        return kind == EXPR_MIN ? b : a;
    }
    return node_unordered(kind, a, b);
}

const struct expr *expr_min(const struct expr *a, const struct expr *b) {
    return extreme(EXPR_MIN, a, b);
}

const struct expr *expr_max(const struct expr *a, const struct expr *b) {
    return extreme(EXPR_MAX, a, b);
}

const struct expr *expr_abs(const struct expr *a) {
    const struct expr *larger = expr_max(a, expr_times(a, -1));
    return larger ? expr_max(larger, expr_integer(a->algebra, 0)) : NULL;
}

/* A choice that only spells out a minimum, a maximum or one of its own arms; else NULL. */
static const struct expr *plainer_choice(const struct expr *condition, const struct expr *then,
                                         const struct expr *otherwise) {
    if (is_condition(then) && is_condition(otherwise)) {
        return expr_or(expr_and(condition, then), expr_and(expr_not(condition), otherwise));
    }
    if (condition->kind == EXPR_IS_ZERO) {
        const struct expr *gap = expr_subtract(then, otherwise);
        return gap && exact_quotient(gap, expr_operand(condition, 0)) ? otherwise : NULL;
    }
    if (condition == expr_less_equal(then, otherwise) || condition == expr_less(then, otherwise)) {
        return expr_min(then, otherwise);
    }
    if (condition == expr_less_equal(otherwise, then) || condition == expr_less(otherwise, then)) {
        return expr_max(then, otherwise);
    }
    return NULL;
}

/* An arm that is a choice on the same condition has only one arm of its own in reach. */
static const struct expr *arm_in_reach(const struct expr *arm, const struct expr *condition,
                                       size_t side) {
    return arm->kind == EXPR_CHOICE && expr_operand(arm, 0) == condition ? expr_operand(arm, side)
                                                                         : arm;
}

const struct expr *expr_choice(const struct expr *condition, const struct expr *then,
                               const struct expr *otherwise) {
    condition = expr_truth(condition);
    if (then == otherwise || expr_is_integer(condition, NULL)) {
        return expr_is_constant(condition, 0) ? otherwise : then;
    }
    if (!condition || !then || !otherwise || then->is_real != otherwise->is_real) {
        return NULL;
    }
    if (condition->kind == EXPR_NOT) {
        return expr_choice(expr_operand(condition, 0), otherwise, then);
    }
    then = arm_in_reach(then, condition, 1);
    otherwise = arm_in_reach(otherwise, condition, 2);
    const struct expr *plainer = then == otherwise ? then
                                 : then->is_real   ? NULL
                                                   : plainer_choice(condition, then, otherwise);
    if (plainer) {
        return plainer;
    }
    const union extent known = extent_hull(then, extent_given(then, condition),
                                           extent_given(otherwise, expr_not(condition)));
    const struct term terms[] = {{0, condition}, {0, then}, {0, otherwise}};
    return node_store(condition->algebra, (struct outline_node){EXPR_CHOICE, 0, terms, 3, &known});
}

const struct expr *expr_divide_toward_zero(const struct expr *a, const struct expr *b) {
    if (expr_bounds(b).low >= 0) {
        return expr_bounds(a).low >= 0
                   ? expr_divide(a, b)
                   : expr_choice(expr_at_least(a, 0), expr_divide(a, b), expr_divide_up(a, b));
    }
    return expr_choice(expr_equal(expr_at_least(a, 0), expr_at_least(b, 0)), expr_divide(a, b),
                       expr_divide_up(a, b));
}
