/* The sizes that a spec can say: a constant, plus symbols with positive coefficients. */
#ifndef IMPORT_LINEAR_H
#define IMPORT_LINEAR_H

#include "symbolic/expr.h"

/* These three see any expression as a sum. */
static inline size_t term_count(const struct expr *e) {
    return e->kind == EXPR_SUM ? e->count : e->kind != EXPR_INTEGER;
}

static inline struct term term_of(const struct expr *e, size_t index) {
    return e->kind == EXPR_SUM ? e->terms[index] : (struct term){1, e};
}

static inline int64_t constant_of(const struct expr *e) {
    return e->kind == EXPR_SUM || e->kind == EXPR_INTEGER ? e->integer : 0;
}

/* Whether it has terms, and each is a positive multiple of a symbol. `e` may be NULL. */
static inline bool is_increasing(const struct expr *e) {
    for (size_t i = 0; e && i < term_count(e); i++) {
        const struct term term = term_of(e, i);
        if (term.coefficient < 0 || term.expr->kind != EXPR_SYMBOL || !term.expr->name) {
            return false;
        }
    }
    return e && term_count(e);
}

/* For an increasing expression of one term: the values of its symbol that put it in `image`. */
static inline struct interval symbol_preimage(const struct expr *e, struct interval image) {
    return interval_preimage(image, term_of(e, 0).coefficient, constant_of(e));
}

#endif
