/* Products are multiplied out, so that equal polynomials are the same sum. */
#include "symbolic/polynomial.h"

#include "base/checked.h"

enum { MAX_FACTORS = 16 };

const struct expr *sum_of_terms(struct algebra *algebra, const struct term *terms, size_t count,
                                int64_t constant) {
    if (count == 0) {
        return expr_integer(algebra, constant);
    }
    if (count == 1 && terms[0].coefficient == 1 && constant == 0) {
        return terms[0].expr;
    }
    return node_store(algebra, (struct outline_node){EXPR_SUM, constant, terms, count, NULL});
}

/* a + factor*b + constant, where `a` may be NULL for nothing. */
static const struct expr *combine(const struct expr *a, int64_t factor, const struct expr *b,
                                  int64_t constant) {
    struct term terms[2 * MAX_TERMS];
    size_t count = 0;
    const size_t a_count = a ? sum_count(a) : 0;
    const size_t b_count = factor ? sum_count(b) : 0;
    for (size_t i = 0, j = 0; i < a_count || j < b_count;) {
        const uint32_t a_id = i < a_count ? sum_term(a, i).expr->id : UINT32_MAX;
        const uint32_t b_id = j < b_count ? sum_term(b, j).expr->id : UINT32_MAX;
        struct term next = {0};
        if (a_id <= b_id && a) {
            next = sum_term(a, i++);
        }
        if (b_id <= a_id) {
            const struct term term = sum_term(b, j++);
            int64_t scaled = 0;
            next.expr = term.expr;
            if (!multiply_int64(factor, term.coefficient, &scaled) ||
                !add_int64(next.coefficient, scaled, &next.coefficient) ||
                next.coefficient == INT64_MIN) {
                return NULL;
            }
        }
        terms[count] = next;
        count += next.coefficient != 0;
    }
    int64_t total = 0;
    if (!multiply_int64(factor, sum_constant(b), &total) ||
        !add_int64(total, a ? sum_constant(a) : 0, &total) || !add_int64(total, constant, &total)) {
        return NULL;
    }
    return sum_of_terms(b->algebra, terms, count, total);
}

const struct expr *add_multiple_of(const struct expr *a, int64_t factor, const struct expr *b) {
    return is_integral(a) && is_integral(b) ? combine(a, factor, b, 0) : NULL;
}

const struct expr *expr_add(const struct expr *a, const struct expr *b) {
    return add_multiple_of(a, 1, b);
}

const struct expr *expr_subtract(const struct expr *a, const struct expr *b) {
    return add_multiple_of(a, -1, b);
}

const struct expr *expr_plus(const struct expr *a, int64_t constant) {
    return !is_integral(a) ? NULL : constant == 0 ? a : combine(NULL, 1, a, constant);
}

const struct expr *expr_times(const struct expr *a, int64_t constant) {
    return !is_integral(a) ? NULL : constant == 1 ? a : combine(NULL, constant, a, 0);
}

static const struct expr *product_of_factors(struct algebra *algebra, const struct term *factors,
                                             size_t count) {
    if (count < 2) {
        return count ? factors[0].expr : expr_integer(algebra, 1);
    }
    return node_store(algebra, (struct outline_node){EXPR_PRODUCT, 0, factors, count, NULL});
}

static const struct expr *multiply_terms(const struct expr *a, const struct expr *b) {
    struct term factors[MAX_FACTORS];
    const size_t count = factor_count(a) + factor_count(b);
    if (count > MAX_FACTORS) {
        return NULL;
    }
    for (size_t i = 0, j = 0; i + j < count;) {
        const bool takes_a = j == factor_count(b) ||
                             (i < factor_count(a) && factor_of(a, i)->id < factor_of(b, j)->id);
        factors[i + j] = (struct term){0, takes_a ? factor_of(a, i) : factor_of(b, j)};
        i += takes_a;
        j += !takes_a;
    }
    return product_of_factors(a->algebra, factors, count);
}

const struct expr *expr_multiply(const struct expr *a, const struct expr *b) {
    if (!is_integral(a) || !is_integral(b)) {
        return NULL;
    }
    if (a->kind == EXPR_INTEGER) {
        return expr_times(b, a->integer);
    }
    const struct expr *total = expr_times(a, sum_constant(b));
    for (size_t j = 0; total && j < sum_count(b); j++) {
        const struct term right = sum_term(b, j);
        const struct expr *row = expr_times(right.expr, sum_constant(a));
        for (size_t i = 0; row && i < sum_count(a); i++) {
            const struct term left = sum_term(a, i);
            row = add_multiple_of(row, left.coefficient, multiply_terms(left.expr, right.expr));
        }
        total = add_multiple_of(total, right.coefficient, row);
    }
    return total;
}

int64_t coefficient_divisor(const struct expr *e) {
    int64_t divisor = 0;
    for (size_t i = 0; i < sum_count(e); i++) {
        divisor = greatest_common_divisor(divisor, sum_term(e, i).coefficient);
    }
    return divisor;
}

const struct expr *divide_coefficients(const struct expr *e, int64_t divisor) {
    if (divisor <= 1) {
        return e;
    }
    struct term terms[MAX_TERMS];
    for (size_t i = 0; i < sum_count(e); i++) {
        terms[i] = sum_term(e, i);
        terms[i].coefficient /= divisor;
    }
    return sum_of_terms(e->algebra, terms, sum_count(e), floor_divide(sum_constant(e), divisor));
}

/* Puts the factors of a/b in `rest`, and returns their number, or SIZE_MAX if b is no part of a. */
static size_t other_factors(const struct expr *a, const struct expr *b, struct term *rest) {
    size_t count = 0;
    size_t matched = 0;
    for (size_t i = 0; i < factor_count(a); i++) {
        if (matched < factor_count(b) && factor_of(a, i) == factor_of(b, matched)) {
            matched++;
        } else {
            rest[count++] = (struct term){0, factor_of(a, i)};
        }
    }
    return matched == factor_count(b) ? count : SIZE_MAX;
}

static const struct expr *divide_terms(const struct expr *a, const struct expr *b) {
    struct term rest[MAX_FACTORS];
    const size_t count = other_factors(a, b, rest);
    return count == SIZE_MAX ? NULL : product_of_factors(a->algebra, rest, count);
}

bool has_factor(const struct expr *e, const struct expr *factor) {
    struct term rest[MAX_FACTORS];
    for (size_t i = 0; i < sum_count(e); i++) {
        if (other_factors(sum_term(e, i).expr, factor, rest) == SIZE_MAX) {
            return false;
        }
    }
    return sum_constant(e) == 0;
}

const struct expr *without_factor(const struct expr *e, const struct expr *factor) {
    const struct expr *total = expr_integer(e->algebra, 0);
    for (size_t i = 0; i < sum_count(e); i++) {
        const struct term term = sum_term(e, i);
        total = add_multiple_of(total, term.coefficient, divide_terms(term.expr, factor));
    }
    return total;
}

/* By degree, then by the newest factor that differs: multiplying both sides keeps this order. */
static bool outranks(const struct expr *a, const struct expr *b) {
    size_t at = factor_count(a);
    if (at != factor_count(b)) {
        return at > factor_count(b);
    }
    while (at > 1 && factor_of(a, at - 1) == factor_of(b, at - 1)) {
        at--;
    }
    return factor_of(a, at - 1)->id > factor_of(b, at - 1)->id;
}

static struct term leading_term(const struct expr *e) {
    struct term best = sum_term(e, 0);
    for (size_t i = 1; i < sum_count(e); i++) {
        best = outranks(sum_term(e, i).expr, best.expr) ? sum_term(e, i) : best;
    }
    return best;
}

const struct expr *exact_quotient(const struct expr *a, const struct expr *b) {
    if (b->kind == EXPR_INTEGER) {
        const bool divides = b->integer > 0 && coefficient_divisor(a) % b->integer == 0 &&
                             sum_constant(a) % b->integer == 0;
        return divides ? divide_coefficients(a, b->integer) : NULL;
    }
    const struct term divisor = leading_term(b);
    const struct expr *quotient = expr_integer(a->algebra, 0);
    for (size_t steps = 0; a && a->kind != EXPR_INTEGER && steps < MAX_TERMS; steps++) {
        const struct term lead = leading_term(a);
        if (lead.coefficient % divisor.coefficient) {
            return NULL;
        }
        const struct expr *part = expr_times(divide_terms(lead.expr, divisor.expr),
                                             lead.coefficient / divisor.coefficient);
        quotient = expr_add(quotient, part);
        a = expr_subtract(a, expr_multiply(part, b));
    }
    return expr_is_constant(a, 0) ? quotient : NULL;
}
