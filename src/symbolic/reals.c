/* Floating point, turned back into integers wherever the bounds show that nothing is rounded:
 * floor(f32(f32(h) * 0.5)) is h // 2 while h is at most 2^24, and stays as it is beyond. */
#include "base/checked.h"
#include "symbolic/extent.h"
#include "symbolic/polynomial.h"

#include <float.h>

enum { MAX_SHIFT = 60, MAX_SCALE_DENOMINATOR = 100 };

/* A real that is exactly numerator / denominator, the latter a power of two. */
struct fraction {
    const struct expr *numerator;
    int64_t denominator;
};

static bool is_within(struct interval bounds, int bits) {
    return bounds.low >= -((int64_t)1 << bits) && bounds.high <= (int64_t)1 << bits;
}

/* The greatest power of two that divides every coefficient and the constant, up to 2^MAX_SHIFT. */
static int64_t twos_in(const struct expr *e) {
    const uint64_t all =
        (uint64_t)coefficient_divisor(e) | (uint64_t)sum_constant(e) | (uint64_t)1 << MAX_SHIFT;
    return (int64_t)(all & (~all + 1));
}

/* Whether every value has at most this many significant bits. */
static bool fits_mantissa(const struct expr *e, int bits) {
    return e && is_within(interval_divide(expr_bounds(e), interval_point(twos_in(e))), bits);
}

static bool as_fraction(const struct expr *e, struct fraction *fraction) {
    if (e->kind == EXPR_RATIO) {
        *fraction = (struct fraction){expr_operand(e, 0), e->integer};
        return e->integer > 1 || fits_mantissa(fraction->numerator, DBL_MANT_DIG);
    }
    for (int shift = 0; e->kind == EXPR_REAL && shift <= MAX_SHIFT; shift++) {
        const double scaled = ldexp(e->real, shift);
        if (scaled == floor(scaled) && fabs(scaled) < 0x1p62) {
            *fraction =
                (struct fraction){expr_integer(e->algebra, (int64_t)scaled), (int64_t)1 << shift};
            return fraction->numerator != NULL;
        }
    }
    return false;
}

/* NULL unless a double holds every value of it. */
static const struct expr *exact_real(const struct expr *numerator, int64_t denominator) {
    if (!fits_mantissa(numerator, DBL_MANT_DIG)) {
        return NULL;
    }
    const int64_t common = twos_in(numerator) < denominator ? twos_in(numerator) : denominator;
    const struct term terms[] = {{0, divide_coefficients(numerator, common)}};
    return node_store(numerator->algebra,
                      (struct outline_node){EXPR_RATIO, denominator / common, terms, 1, NULL});
}

const struct expr *real_of(const struct expr *a) {
    if (!a || a->is_real || a->kind == EXPR_INTEGER) {
        return a && !a->is_real ? expr_real(a->algebra, (double)a->integer) : a;
    }
    const struct term terms[] = {{0, a}};
    return node_store(a->algebra, (struct outline_node){EXPR_RATIO, 1, terms, 1, NULL});
}

/* Both as exact fractions over one denominator, which is returned; else 0. */
static int64_t over_one_denominator(const struct expr **a, const struct expr **b) {
    struct fraction x;
    struct fraction y;
    if (!*a || !*b || !as_fraction(*a, &x) || !as_fraction(*b, &y)) {
        return 0;
    }
    const int64_t denominator = x.denominator > y.denominator ? x.denominator : y.denominator;
    x.numerator = expr_times(x.numerator, denominator / x.denominator);
    y.numerator = expr_times(y.numerator, denominator / y.denominator);
    if (!x.numerator || !y.numerator) {
        return 0;
    }
    *a = x.numerator;
    *b = y.numerator;
    return denominator;
}

const struct expr *real_add(const struct expr *a, const struct expr *b) {
    const struct expr *x = real_of(a);
    const struct expr *y = real_of(b);
    const int64_t denominator = over_one_denominator(&x, &y);
    const struct expr *exact = denominator ? exact_real(expr_add(x, y), denominator) : NULL;
    return exact ? exact : node_unordered(EXPR_REAL_SUM, real_of(a), real_of(b));
}

const struct expr *real_multiply(const struct expr *a, const struct expr *b) {
    a = real_of(a);
    b = real_of(b);
    struct fraction x;
    struct fraction y;
    int64_t denominator = 0;
    const struct expr *exact = NULL;
    if (a && b && as_fraction(a, &x) && as_fraction(b, &y) &&
        multiply_int64(x.denominator, y.denominator, &denominator)) {
        exact = exact_real(expr_multiply(x.numerator, y.numerator), denominator);
    }
    return exact ? exact : node_unordered(EXPR_REAL_PRODUCT, a, b);
}

const struct expr *real_divide(const struct expr *a, const struct expr *b) {
    const struct expr *x = real_of(a);
    const struct expr *y = real_of(b);
    const struct expr *exact = NULL;
    /* A divisor of 0 gives an infinity or NaN here, which is no error, so it must not cancel. */
    if (over_one_denominator(&x, &y) && !interval_holds(expr_bounds(y), 0)) {
        const struct expr *odd_part = divide_coefficients(y, twos_in(y));
        exact = odd_part ? exact_real(exact_quotient(x, odd_part), twos_in(y)) : NULL;
    }
    return exact ? exact : node_binary(EXPR_REAL_QUOTIENT, real_of(a), real_of(b));
}

const struct expr *real_sqrt(const struct expr *a) {
    a = real_of(a);
    struct fraction x;
    if (a && as_fraction(a, &x) && x.denominator == 1 && sum_count(x.numerator) == 1) {
        /* The side of a square grid of patches. */
        const struct term term = sum_term(x.numerator, 0);
        const struct expr *root =
            expr_times(factor_of(term.expr, 0), (int64_t)sqrt(fabs((double)term.coefficient)));
        if (expr_bounds(root).low >= 0 && expr_multiply(root, root) == x.numerator) {
            return real_of(root);
        }
    }
    return node_unary(EXPR_SQRT, a);
}

const struct expr *real_log(const struct expr *a) {
    return node_unary(EXPR_LOG, real_of(a));
}

static bool is_single(const struct expr *a) {
    struct fraction x;
    return a && (a->kind == EXPR_SINGLE ||
                 (as_fraction(a, &x) && fits_mantissa(x.numerator, FLT_MANT_DIG)));
}

const struct expr *real_single(const struct expr *a) {
    a = real_of(a);
    if (is_single(a)) {
        return a;
    }
    /* In binary floating point, the rounded root of a rounded square is the number itself. */
    if (a && a->kind == EXPR_SQRT && expr_operand(a, 0)->kind == EXPR_SINGLE) {
        const struct expr *root = real_sqrt(expr_operand(expr_operand(a, 0), 0));
        if (is_single(root)) {
            return root;
        }
    }
    return node_unary(EXPR_SINGLE, a);
}

const struct expr *real_below(const struct expr *a, const struct expr *b) {
    a = real_of(a);
    b = real_of(b);
    return over_one_denominator(&a, &b) ? expr_less(a, b) : node_binary(EXPR_REAL_BELOW, a, b);
}

const struct expr *real_equal(const struct expr *a, const struct expr *b) {
    a = real_of(a);
    b = real_of(b);
    return over_one_denominator(&a, &b) ? expr_equal(a, b) : node_unordered(EXPR_REAL_EQUAL, a, b);
}

static const struct expr *rounded_quotient(const struct expr *a, const struct expr *b,
                                           enum expr_kind rounding) {
    if (rounding != EXPR_ROUND) {
        return rounding == EXPR_FLOOR  ? expr_divide(a, b)
               : rounding == EXPR_CEIL ? expr_divide_up(a, b)
                                       : expr_divide_toward_zero(a, b);
    }
    const struct expr *raised = expr_add(expr_times(a, 2), b);
    const struct expr *nearest = expr_divide(raised, expr_times(b, 2));
    return expr_choice(expr_remainder(raised, expr_times(b, 2)), nearest,
                       expr_times(expr_over(nearest, 2), 2));
}

/* x/y is whole or at least 1/y from being so, and rounding it moves it by less while x is below
 * 2^bits. Halves need one bit more. */
static const struct expr *round_division(const struct expr *quotient, int bits,
                                         enum expr_kind rounding) {
    if (quotient->kind != EXPR_REAL_QUOTIENT) {
        return NULL;
    }
    const struct expr *x = expr_operand(quotient, 0);
    const struct expr *y = expr_operand(quotient, 1);
    if (!over_one_denominator(&x, &y) || expr_bounds(y).low <= 0) {
        return NULL;
    }
    const int64_t common = twos_in(x) < twos_in(y) ? twos_in(x) : twos_in(y);
    const struct interval reduced = interval_divide(expr_bounds(x), interval_point(common));
    const struct interval widened = interval_add(reduced, (struct interval){-1, 1});
    return is_within(widened, bits - (rounding == EXPR_ROUND)) ? rounded_quotient(x, y, rounding)
                                                               : NULL;
}

/* Rounds f32(x*c), where c is a scale such as 0.7 that lies within a part in 2^25 of some p/q. If
 * x*p/q is whole, it is the nearest float. If not, it is at least 1/q from being so, and the two
 * errors together move it by less while x*p is at most 2^23. */
static const struct expr *round_scaled(const struct expr *product, enum expr_kind rounding) {
    struct fraction exact;
    if (rounding == EXPR_ROUND || product->kind != EXPR_RATIO || !as_fraction(product, &exact)) {
        return NULL;
    }
    const int64_t factor = coefficient_divisor(exact.numerator);
    if (factor <= 0 || sum_constant(exact.numerator) % factor != 0) {
        return NULL;
    }
    int64_t scaled = 0;
    for (int64_t q = 1; q <= MAX_SCALE_DENOMINATOR && multiply_int64(factor, q, &scaled); q++) {
        const int64_t below = scaled % exact.denominator;
        const int64_t above = exact.denominator - below;
        const int64_t error = below < above ? below : above;
        if (error < (scaled - error) >> (FLT_MANT_DIG + 1)) {
            const int64_t p = scaled / exact.denominator + (above <= below);
            const struct expr *x = expr_times(divide_coefficients(exact.numerator, factor), p);
            return x && is_within(expr_bounds(x), FLT_MANT_DIG - 1)
                       ? rounded_quotient(x, expr_integer(x->algebra, q), rounding)
                       : NULL;
        }
    }
    return NULL;
}

const struct expr *real_round(const struct expr *a, enum expr_kind rounding) {
    if (!a || !a->is_real) {
        return a;
    }
    struct fraction x;
    const struct expr *whole = NULL;
    if (as_fraction(a, &x)) {
        whole =
            x.denominator == 1
                ? x.numerator
                : rounded_quotient(x.numerator, expr_integer(a->algebra, x.denominator), rounding);
    } else if (a->kind == EXPR_SINGLE) {
        whole = round_division(expr_operand(a, 0), FLT_MANT_DIG, rounding);
        whole = whole ? whole : round_scaled(expr_operand(a, 0), rounding);
    } else {
        whole = round_division(a, DBL_MANT_DIG, rounding);
    }
    const bool is_floor = rounding == EXPR_TRUNC && a->extent.low >= 0;
    return whole ? whole : node_unary(is_floor ? EXPR_FLOOR : rounding, a);
}

const struct expr *real_choice(const struct expr *condition, const struct expr *then,
                               const struct expr *otherwise) {
    const struct expr *x = real_of(then);
    const struct expr *y = real_of(otherwise);
    const int64_t denominator = over_one_denominator(&x, &y);
    const struct expr *exact =
        denominator ? exact_real(expr_choice(condition, x, y), denominator) : NULL;
    return exact ? exact : expr_choice(condition, real_of(then), real_of(otherwise));
}
