/* A quotient by a constant keeps inside it only what the divisor does not divide, with its first
 * coefficient positive, and nested ones are joined: ((h + 1) // 2 + 1) // 2 is (h + 3) // 4. A
 * remainder by a constant is written with that quotient, so that padding to a multiple cancels. */
#include "base/checked.h"
#include "symbolic/polynomial.h"

/* The one term that is a quotient by a constant, if it has the coefficient 1. */
static const struct expr *lone_inner_quotient(const struct expr *e) {
    struct term found = {0};
    for (size_t i = 0; i < sum_count(e); i++) {
        if (constant_divisor(sum_term(e, i).expr)) {
            if (found.expr) {
                return NULL;
            }
            found = sum_term(e, i);
        }
    }
    return found.coefficient == 1 ? found.expr : NULL;
}

/* Each coefficient is smaller than the divisor, and the constant is in 0..divisor-1. */
static const struct expr *reduced_quotient(const struct expr *e, int64_t divisor) {
    if (!e || e->kind == EXPR_INTEGER) {
        return expr_over(e, divisor);
    }
    if (sum_term(e, 0).coefficient < 0) {
        return expr_times(expr_over(expr_plus(expr_times(e, -1), divisor - 1), divisor), -1);
    }
    const int64_t common = greatest_common_divisor(coefficient_divisor(e), divisor);
    if (common > 1) {
        return expr_over(divide_coefficients(e, common), divisor / common);
    }
    const struct expr *inner = lone_inner_quotient(e);
    int64_t joined = 0;
    if (inner && multiply_int64(constant_divisor(inner), divisor, &joined)) {
        const struct expr *numerator = add_multiple_of(
            expr_operand(inner, 0), constant_divisor(inner), expr_subtract(e, inner));
        if (numerator) {
            return expr_over(numerator, joined);
        }
    }
    return node_binary(EXPR_QUOTIENT, e, expr_integer(e->algebra, divisor));
}

const struct expr *expr_over(const struct expr *a, int64_t divisor) {
    if (!a || a->is_real || divisor == 0 || divisor == INT64_MIN) {
        return NULL;
    }
    if (divisor < 0) {
        return expr_over(expr_times(a, -1), -divisor);
    }
    if (coefficient_divisor(a) % divisor == 0) {
        return divide_coefficients(a, divisor);
    }
    const struct interval bounds = interval_divide(a->extent.integers, interval_point(divisor));
    if (interval_is_point(bounds)) {
        return expr_integer(a->algebra, bounds.low);
    }
    struct term whole[MAX_TERMS];
    struct term left[MAX_TERMS];
    size_t whole_count = 0;
    size_t left_count = 0;
    for (size_t i = 0; i < sum_count(a); i++) {
        const struct term term = sum_term(a, i);
        whole[whole_count] = (struct term){term.coefficient / divisor, term.expr};
        whole_count += whole[whole_count].coefficient != 0;
        left[left_count] = (struct term){term.coefficient % divisor, term.expr};
        left_count += left[left_count].coefficient != 0;
    }
    const int64_t constant = sum_constant(a);
    return expr_add(sum_of_terms(a->algebra, whole, whole_count, floor_divide(constant, divisor)),
                    reduced_quotient(sum_of_terms(a->algebra, left, left_count,
                                                  floor_remainder(constant, divisor)),
                                     divisor));
}

const struct expr *expr_modulo(const struct expr *a, int64_t divisor) {
    return expr_subtract(a, expr_times(expr_over(a, divisor), divisor));
}

/* A factor of both that is not 1, or NULL. `b` is no constant. */
static const struct expr *common_factor(const struct expr *a, const struct expr *b) {
    const struct expr *first = sum_term(b, 0).expr;
    for (size_t i = 0; i < factor_count(first); i++) {
        if (has_factor(a, factor_of(first, i)) && has_factor(b, factor_of(first, i))) {
            return factor_of(first, i);
        }
    }
    int64_t common = greatest_common_divisor(coefficient_divisor(a), coefficient_divisor(b));
    common = greatest_common_divisor(common, sum_constant(b) % common);
    common = greatest_common_divisor(common, sum_constant(a) % common);
    return common > 1 ? expr_integer(a->algebra, common) : NULL;
}

static bool lies_below(const struct expr *a, const struct expr *b) {
    return expr_bounds(a).low >= 0 && expr_bounds(expr_subtract(b, a)).low > 0;
}

const struct expr *expr_divide(const struct expr *a, const struct expr *b) {
    if (!is_integral(a) || !is_integral(b)) {
        return NULL;
    }
    if (b->kind == EXPR_INTEGER) {
        return expr_over(a, b->integer);
    }
    const struct expr *exact = exact_quotient(a, b);
    if (exact || lies_below(a, b)) {
        return exact ? exact : expr_integer(a->algebra, 0);
    }
    const struct expr *factor = common_factor(a, b);
    if (factor) {
        return expr_divide(exact_quotient(a, factor), exact_quotient(b, factor));
    }
    return node_binary(EXPR_QUOTIENT, a, b);
}

const struct expr *expr_remainder(const struct expr *a, const struct expr *b) {
    if (!is_integral(a) || !is_integral(b)) {
        return NULL;
    }
    if (b->kind == EXPR_INTEGER) {
        return expr_modulo(a, b->integer);
    }
    if (exact_quotient(a, b)) {
        return expr_integer(a->algebra, 0);
    }
    if (lies_below(a, b)) {
        return a;
    }
    const struct expr *factor = common_factor(a, b);
    if (factor) {
        return expr_multiply(factor,
                             expr_remainder(exact_quotient(a, factor), exact_quotient(b, factor)));
    }
    return node_binary(EXPR_REMAINDER, a, b);
}

const struct expr *expr_divide_up(const struct expr *a, const struct expr *b) {
    return expr_times(expr_divide(expr_times(a, -1), b), -1);
}
