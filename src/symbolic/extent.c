/* Rounding never reverses an order, so a real's ends are worked out as the value itself would be.
 */
#include "symbolic/extent.h"

#include <float.h>

enum { MAX_SCANNED_ENTRIES = 16 };

/* Far more than any library's logarithm is off by, in single precision too. */
static const double LOG_ERROR = 1e-5;

static union extent integers(struct interval interval) {
    return (union extent){.integers = interval};
}

static union extent any_real(void) {
    return (union extent){.low = -INFINITY, .high = INFINITY};
}

static union extent reals(double low, double high) {
    return isfinite(low) && isfinite(high) ? (union extent){.low = low, .high = high} : any_real();
}

static union extent truth(bool always, bool never) {
    return integers((struct interval){always, !never});
}

static bool is_true(union extent condition) {
    return !interval_holds(condition.integers, 0);
}

static bool is_false(union extent condition) {
    return condition.integers.low == 0 && condition.integers.high == 0;
}

union extent extent_intersect(const struct expr *e, union extent a, union extent b) {
    if (!e->is_real) {
        return integers(interval_intersect(a.integers, b.integers));
    }
    const union extent both = reals(fmax(a.low, b.low), fmin(a.high, b.high));
    return both.low <= both.high ? both : a;
}

union extent extent_hull(const struct expr *e, union extent a, union extent b) {
    return e->is_real ? reals(fmin(a.low, b.low), fmax(a.high, b.high))
                      : integers(interval_hull(a.integers, b.integers));
}

static struct interval sum_bounds(const struct expr *e, const union extent *operands) {
    struct interval total = interval_point(e->integer);
    for (size_t i = 0; i < e->count; i++) {
        total = interval_add(total, interval_multiply(interval_point(e->terms[i].coefficient),
                                                      operands[i].integers));
    }
    return total;
}

static struct interval product_bounds(const struct expr *e, const union extent *operands) {
    struct interval total = operands[0].integers;
    for (size_t i = 1; i < e->count; i++) {
        total = interval_multiply(total, operands[i].integers);
    }
    return total;
}

static struct interval lookup_bounds(const struct table *table, struct interval index) {
    if (!table->values || index.low < 0 || (uint64_t)index.high >= table->count ||
        index.high - index.low >= MAX_SCANNED_ENTRIES) {
        return table->bounds;
    }
    struct interval found = interval_point(table->values[index.low]);
    for (int64_t at = index.low + 1; at <= index.high; at++) {
        found = interval_hull(found, interval_point(table->values[at]));
    }
    return found;
}

static int64_t rounded(double value, enum expr_kind rounding) {
    const double whole = rounding == EXPR_FLOOR   ? floor(value)
                         : rounding == EXPR_CEIL  ? ceil(value)
                         : rounding == EXPR_TRUNC ? trunc(value)
                                                  : nearbyint(value);
    return whole >= 0x1p63 ? INT64_MAX : whole <= -0x1p63 ? INT64_MIN : (int64_t)whole;
}

static union extent junction(const struct expr *e, const union extent *operands) {
    size_t trues = 0;
    size_t falses = 0;
    for (size_t i = 0; i < e->count; i++) {
        trues += is_true(operands[i]);
        falses += is_false(operands[i]);
    }
    return e->kind == EXPR_AND ? truth(trues == e->count, falses > 0)
                               : truth(trues > 0, falses == e->count);
}

static union extent corners(double a, double b, double c, double d) {
    return reals(fmin(fmin(a, b), fmin(c, d)), fmax(fmax(a, b), fmax(c, d)));
}

static union extent ratio_bounds(struct interval numerator, int64_t denominator) {
    if (numerator.low == NO_LOWER_BOUND || numerator.high == NO_UPPER_BOUND) {
        return any_real();
    }
    return reals((double)numerator.low / (double)denominator,
                 (double)numerator.high / (double)denominator);
}

/* `a` and `b` are finite, and the same for an operator of one operand. */
static union extent from_reals(enum expr_kind kind, union extent a, union extent b) {
    switch (kind) {
    case EXPR_REAL_BELOW:
        return truth(a.high < b.low, a.low >= b.high);
    case EXPR_REAL_EQUAL:
        return truth(a.low == b.high && a.high == b.low, a.high < b.low || b.high < a.low);
    case EXPR_REAL_SUM:
        return reals(a.low + b.low, a.high + b.high);
    case EXPR_REAL_PRODUCT:
        return corners(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
    case EXPR_REAL_QUOTIENT:
        return b.low <= 0 && b.high >= 0
                   ? any_real()
                   : corners(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
    case EXPR_SQRT:
        return a.low < 0 ? any_real() : reals(sqrt(a.low), sqrt(a.high));
    case EXPR_LOG:
        return a.low <= 0 ? any_real()
                          : reals(log(a.low) - LOG_ERROR * (1 + fabs(log(a.low))),
                                  log(a.high) + LOG_ERROR * (1 + fabs(log(a.high))));
    case EXPR_SINGLE:
        return a.low < -FLT_MAX || a.high > FLT_MAX ? any_real()
                                                    : reals((float)a.low, (float)a.high);
    default:
        return integers((struct interval){rounded(a.low, kind), rounded(a.high, kind)});
    }
}

static union extent of_real_operands(const struct expr *e, union extent a, union extent b) {
    if (extent_is_finite(a) && extent_is_finite(b)) {
        return from_reals(e->kind, a, b);
    }
    if (e->kind == EXPR_REAL_BELOW || e->kind == EXPR_REAL_EQUAL) {
        return truth(false, false);
    }
    return e->is_real ? any_real() : integers(EVERY_INTEGER);
}

static struct interval extreme_bounds(enum expr_kind kind, struct interval a, struct interval b) {
    const struct interval outer = interval_hull(a, b);
    const struct interval inner = interval_intersect(a, b);
    return kind == EXPR_MIN ? (struct interval){outer.low, inner.high}
                            : (struct interval){inner.low, outer.high};
}

union extent extent_of(const struct expr *e, const union extent *operands) {
    switch (e->kind) {
    case EXPR_INTEGER:
        return integers(interval_point(e->integer));
    case EXPR_REAL:
        return reals(e->real, e->real);
    case EXPR_SYMBOL:
        return e->extent;
    case EXPR_SUM:
        return integers(sum_bounds(e, operands));
    case EXPR_PRODUCT:
        return integers(product_bounds(e, operands));
    case EXPR_QUOTIENT:
        return integers(interval_divide(operands[0].integers, operands[1].integers));
    case EXPR_REMAINDER:
        return integers(interval_remainder(operands[0].integers, operands[1].integers));
    case EXPR_MIN:
    case EXPR_MAX:
        return integers(extreme_bounds(e->kind, operands[0].integers, operands[1].integers));
    case EXPR_CHOICE:
        return is_true(operands[0])    ? operands[1]
               : is_false(operands[0]) ? operands[2]
                                       : extent_hull(e, operands[1], operands[2]);
    case EXPR_LOOKUP:
        return integers(lookup_bounds(e->table, operands[0].integers));
    case EXPR_IS_ZERO:
    case EXPR_NOT:
        return truth(is_false(operands[0]), is_true(operands[0]));
    case EXPR_NOT_NEGATIVE:
        return truth(operands[0].integers.low >= 0, operands[0].integers.high < 0);
    case EXPR_AND:
    case EXPR_OR:
        return junction(e, operands);
    case EXPR_RATIO:
        return ratio_bounds(operands[0].integers, e->integer);
    default:
        return of_real_operands(e, operands[0], operands[e->count - 1]);
    }
}
