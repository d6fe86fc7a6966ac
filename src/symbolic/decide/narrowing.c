#include "symbolic/decide/narrowing.h"

#include "symbolic/node.h"
#include "symbolic/substitute.h"

/* `symbol >= c`, `symbol <= c`, or `symbol != c` at an end of its range. */
static struct binding by_bound(const struct expr *part) {
    const bool is_unequal = part->kind == EXPR_NOT && expr_operand(part, 0)->kind == EXPR_IS_ZERO;
    if (part->kind != EXPR_NOT_NEGATIVE && !is_unequal) {
        return (struct binding){0};
    }
    const struct expr *e = expr_operand(is_unequal ? expr_operand(part, 0) : part, 0);
    const struct term term = sum_term(e, 0);
    if (sum_count(e) != 1 || term.expr->kind != EXPR_SYMBOL || sum_constant(e) == INT64_MIN) {
        return (struct binding){0};
    }
    struct interval range = expr_bounds(term.expr);
    const int64_t edge = term.coefficient > 0 ? -sum_constant(e) : sum_constant(e);
    if (is_unequal && edge != range.low && edge != range.high) {
        return (struct binding){0};
    }
    if (is_unequal ? edge == range.low : term.coefficient > 0) {
        range.low = edge + is_unequal;
    } else {
        range.high = edge - is_unequal;
    }
    return (struct binding){term.expr, symbol_like(term.expr, range)};
}

/* `symbol % m == c`, whose normal form is symbol - m*((symbol + a) // m) + b == 0. */
static struct binding by_remainder(const struct expr *e) {
    const struct term first = sum_term(e, 0);
    const int64_t stride = sum_count(e) == 2 ? constant_divisor(sum_term(e, 1).expr) : 0;
    if (!stride || first.coefficient != 1 || first.expr->kind != EXPR_SYMBOL ||
        sum_term(e, 1).coefficient != -stride || sum_constant(e) == INT64_MIN ||
        !expr_is_integer(expr_subtract(expr_operand(sum_term(e, 1).expr, 0), first.expr), NULL)) {
        return (struct binding){0};
    }
    const int64_t offset = -sum_constant(e);
    const struct expr *steps =
        symbol_like(first.expr, interval_preimage(expr_bounds(first.expr), stride, offset));
    return (struct binding){first.expr, expr_plus(expr_times(steps, stride), offset)};
}

/* `symbol == rest`, for the newest symbol that stands alone. */
static struct binding by_equality(const struct expr *e) {
    for (size_t i = sum_count(e); i-- > 0;) {
        const struct term term = sum_term(e, i);
        if (term.expr->kind == EXPR_SYMBOL && (term.coefficient == 1 || term.coefficient == -1)) {
            const struct expr *value = expr_subtract(term.expr, expr_times(e, term.coefficient));
            if (value && value->is_affine && expr_trend(value, term.expr) == TREND_FLAT) {
                return (struct binding){term.expr, value};
            }
        }
    }
    return (struct binding){0};
}

static const struct expr *lies_within(const struct expr *e, struct interval range) {
    const struct expr *always = expr_integer(e->algebra, 1);
    return expr_and(range.low == NO_LOWER_BOUND ? always : expr_at_least(e, range.low),
                    range.high == NO_UPPER_BOUND ? always : expr_at_most(e, range.high));
}

struct narrowing narrow_conjunction(const struct expr *conjunction) {
    for (size_t i = 0; conjunction && conjunction->kind == EXPR_AND && i < conjunction->count;
         i++) {
        const struct expr *part = expr_operand(conjunction, i);
        struct binding change = by_bound(part);
        if (part->kind == EXPR_IS_ZERO) {
            change = by_remainder(expr_operand(part, 0));
            change = change.value ? change : by_equality(expr_operand(part, 0));
        }
        if (change.value) {
            return (struct narrowing){
                change, expr_and(lies_within(change.value, expr_bounds(change.symbol)),
                                 expr_replace(conjunction, change.symbol, change.value))};
        }
    }
    return (struct narrowing){0};
}
