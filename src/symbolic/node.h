/* What the files that keep the normal form share. */
#ifndef SYMBOLIC_NODE_H
#define SYMBOLIC_NODE_H

#include "symbolic/expr.h"

/* No expression has more operands or is deeper, so walks may recurse. */
enum { MAX_TERMS = 64, MAX_EXPR_DEPTH = 400, MAX_SPELT_SIZE = 1 << 20 };

/* An expression before it is stored. */
struct outline_node {
    enum expr_kind kind;
    int64_t integer; /* the bits of the union in struct expr */
    const struct term *terms;
    size_t count;
    const union extent *known; /* bounds that the caller has found, or NULL */
};

/* The one stored copy, or the constant to which its bounds confine it. */
const struct expr *node_store(struct algebra *algebra, struct outline_node outline);

/* A new symbol to stand in for another, with its name and role. */
const struct expr *symbol_like(const struct expr *symbol, struct interval range);

const struct expr *node_unary(enum expr_kind kind, const struct expr *a);
const struct expr *node_binary(enum expr_kind kind, const struct expr *a, const struct expr *b);

/* For an operator whose operands may be swapped. */
const struct expr *node_unordered(enum expr_kind kind, const struct expr *a, const struct expr *b);

static inline bool is_integral(const struct expr *e) {
    return e && !e->is_real;
}

static inline bool is_condition(const struct expr *e) {
    return (e->kind >= EXPR_IS_ZERO && e->kind <= EXPR_REAL_EQUAL) || expr_is_constant(e, 0) ||
           expr_is_constant(e, 1);
}

/* The divisor of a quotient by a constant, which is at least 2; else 0. */
static inline int64_t constant_divisor(const struct expr *e) {
    const bool is_such = e->kind == EXPR_QUOTIENT && expr_operand(e, 1)->kind == EXPR_INTEGER;
    return is_such ? expr_operand(e, 1)->integer : 0;
}

/* Any integer expression seen as a constant plus terms. */
static inline int64_t sum_constant(const struct expr *e) {
    return e->kind == EXPR_SUM || e->kind == EXPR_INTEGER ? e->integer : 0;
}

static inline size_t sum_count(const struct expr *e) {
    return e->kind == EXPR_SUM || e->kind == EXPR_INTEGER ? e->count : 1;
}

static inline struct term sum_term(const struct expr *e, size_t index) {
    return e->kind == EXPR_SUM ? e->terms[index] : (struct term){1, e};
}

/* A term seen as a product. */
static inline size_t factor_count(const struct expr *term) {
    return term->kind == EXPR_PRODUCT ? term->count : 1;
}

static inline const struct expr *factor_of(const struct expr *term, size_t index) {
    return term->kind == EXPR_PRODUCT ? expr_operand(term, index) : term;
}

#endif
