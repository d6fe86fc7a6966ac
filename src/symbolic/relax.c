/* Opens the newest compound term again and again, so that like parts cancel: x // c is
 * (x - r) / c for some r in 0..c-1, and min(a, b) is at most a, at most b, and one of the two. */
#include "symbolic/relax.h"

#include "base/checked.h"
#include "symbolic/node.h"

enum { MAX_RELAXED_TERMS = 12, MAX_OPENINGS = 24 };

/* At most `scale` times the sum that is being bounded. */
struct relaxation {
    struct term terms[MAX_RELAXED_TERMS];
    size_t count;
    int64_t constant;
    int64_t scale;
};

static bool add_constant(struct relaxation *form, int64_t a, int64_t b) {
    int64_t product = 0;
    return multiply_int64(a, b, &product) && add_int64(form->constant, product, &form->constant);
}

static bool add_term(struct relaxation *form, int64_t coefficient, const struct expr *e) {
    size_t at = 0;
    while (at < form->count && form->terms[at].expr != e) {
        at++;
    }
    if (at == MAX_RELAXED_TERMS) {
        return false;
    }
    if (at == form->count) {
        form->terms[form->count++] = (struct term){0, e};
    }
    int64_t *total = &form->terms[at].coefficient;
    if (!add_int64(*total, coefficient, total) || *total == INT64_MIN) {
        return false;
    }
    if (*total == 0) {
        form->terms[at] = form->terms[--form->count];
    }
    return true;
}

static bool add_multiple(struct relaxation *form, int64_t factor, const struct expr *e) {
    for (size_t i = 0; i < sum_count(e); i++) {
        const struct term term = sum_term(e, i);
        int64_t coefficient = 0;
        if (!multiply_int64(factor, term.coefficient, &coefficient) ||
            !add_term(form, coefficient, term.expr)) {
            return false;
        }
    }
    return add_constant(form, factor, sum_constant(e));
}

static bool rescale(struct relaxation *form, int64_t factor) {
    for (size_t i = 0; i < form->count; i++) {
        int64_t *coefficient = &form->terms[i].coefficient;
        if (!multiply_int64(*coefficient, factor, coefficient) || *coefficient == INT64_MIN) {
            return false;
        }
    }
    return multiply_int64(form->constant, factor, &form->constant) &&
           multiply_int64(form->scale, factor, &form->scale);
}

static int64_t termwise_least(const struct relaxation *form) {
    struct interval total = interval_point(form->constant);
    for (size_t i = 0; i < form->count; i++) {
        total = interval_add(total, interval_multiply(interval_point(form->terms[i].coefficient),
                                                      form->terms[i].expr->extent.integers));
    }
    return interval_preimage(total, form->scale, 0).low;
}

/* Whether `product` is `part` times other factors, whose bounds are then in `rest`. */
static bool split_product(const struct expr *product, const struct expr *part,
                          struct interval *rest) {
    size_t matched = 0;
    *rest = interval_point(1);
    for (size_t i = 0; i < product->count; i++) {
        if (matched < factor_count(part) && expr_operand(product, i) == factor_of(part, matched)) {
            matched++;
        } else {
            *rest = interval_multiply(*rest, expr_operand(product, i)->extent.integers);
        }
    }
    return matched == factor_count(part);
}

/* h*w - h is at least (least w)*h - h, where h is not negative. */
static bool open_product(struct relaxation *form, struct term term) {
    for (size_t i = 0; i < form->count; i++) {
        const struct term part = form->terms[i];
        struct interval rest;
        if ((part.coefficient < 0) != (term.coefficient < 0) &&
            part.expr->extent.integers.low >= 0 && split_product(term.expr, part.expr, &rest)) {
            const int64_t least = interval_multiply(interval_point(term.coefficient), rest).low;
            return least != NO_LOWER_BOUND && add_term(form, least, part.expr);
        }
    }
    return false;
}

static bool open_quotient(struct relaxation *form, struct term term) {
    const int64_t divisor = constant_divisor(term.expr);
    const int64_t common = greatest_common_divisor(term.coefficient, divisor);
    const int64_t factor = term.coefficient / common;
    return rescale(form, divisor / common) &&
           add_multiple(form, factor, expr_operand(term.expr, 0)) &&
           (factor < 0 || add_constant(form, -factor, divisor - 1));
}

static bool can_open(const struct expr *e) {
    return constant_divisor(e) || e->kind == EXPR_MIN || e->kind == EXPR_MAX ||
           e->kind == EXPR_CHOICE || e->kind == EXPR_PRODUCT;
}

/* The newest compound term that shares a symbol with another, or `count`. */
static size_t term_to_open(const struct relaxation *form) {
    uint64_t seen = 0;
    uint64_t shared = 0;
    for (size_t i = 0; i < form->count; i++) {
        shared |= seen & form->terms[i].expr->symbol_mask;
        seen |= form->terms[i].expr->symbol_mask;
    }
    size_t best = form->count;
    for (size_t i = 0; i < form->count; i++) {
        const struct expr *e = form->terms[i].expr;
        if ((e->symbol_mask & shared) && can_open(e) &&
            (best == form->count || e->id > form->terms[best].expr->id)) {
            best = i;
        }
    }
    return best;
}

static int64_t least_value(struct relaxation form, int *openings);

static int64_t least_with(struct relaxation form, struct term term, size_t arm, int *openings) {
    return add_multiple(&form, term.coefficient, expr_operand(term.expr, arm))
               ? least_value(form, openings)
               : NO_LOWER_BOUND;
}

static int64_t least_value(struct relaxation form, int *openings) {
    const int64_t termwise = termwise_least(&form);
    const size_t index = term_to_open(&form);
    if (index == form.count || --*openings < 0) {
        return termwise;
    }
    const struct term term = form.terms[index];
    const enum expr_kind kind = term.expr->kind;
    form.terms[index] = form.terms[--form.count];
    int64_t opened = NO_LOWER_BOUND;
    if (kind == EXPR_QUOTIENT || kind == EXPR_PRODUCT) {
        if (kind == EXPR_QUOTIENT ? open_quotient(&form, term) : open_product(&form, term)) {
            opened = least_value(form, openings);
        }
    } else {
        const int64_t first = least_with(form, term, term.expr->count - 2, openings);
        const int64_t second = least_with(form, term, term.expr->count - 1, openings);
        const bool exceeds_both = kind == (term.coefficient > 0 ? EXPR_MAX : EXPR_MIN);
        opened = (first > second) == exceeds_both ? first : second;
    }
    return opened > termwise ? opened : termwise;
}

static int64_t least_multiple(const struct expr *sum, int64_t sign) {
    struct relaxation form = {.scale = 1};
    int openings = MAX_OPENINGS;
    return add_multiple(&form, sign, sum) ? least_value(form, &openings) : NO_LOWER_BOUND;
}

struct interval relaxed_bounds(const struct expr *sum) {
    if (sum->count < 2 || sum->depth < 2) {
        return EVERY_INTEGER;
    }
    const int64_t negated = least_multiple(sum, -1);
    return (struct interval){least_multiple(sum, 1),
                             negated == NO_LOWER_BOUND ? NO_UPPER_BOUND : -negated};
}
