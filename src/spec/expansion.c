#include "spec/expansion.h"

#include "base/identifier.h"
#include "base/text.h"
#include "spec/expression.h"

#include <stdlib.h>

/* After a fault every result is empty. */
struct expander {
    const dynshape_spec *spec;
    struct arena *scratch;
    const char *at;
    enum expansion_fault fault;
};

static int compare_monomials(const void *a, const void *b) {
    const struct monomial *left = a;
    const struct monomial *right = b;
    for (size_t i = 0; i < left->degree && i < right->degree; i++) {
        if (left->dims[i] != right->dims[i]) {
            return left->dims[i] < right->dims[i] ? -1 : 1;
        }
    }
    return (left->degree > right->degree) - (left->degree < right->degree);
}

static void require(struct expander *expander, bool condition, enum expansion_fault otherwise) {
    if (!condition && !expander->fault) {
        expander->fault = otherwise;
    }
}

static struct expansion with_room(struct expander *expander, size_t count) {
    require(expander, count <= MAX_EXPRESSION_NAMES, EXPANSION_TOO_LONG);
    return (struct expansion){
        expander->fault ? NULL : ARENA_ARRAY(expander->scratch, struct monomial, count), 0};
}

/* Sorts the terms, joins like ones, and drops those that cancel. */
static struct expansion collect(struct expander *expander, struct expansion sum) {
    if (sum.count > 1) {
        qsort(sum.terms, sum.count, sizeof *sum.terms, compare_monomials);
    }
    size_t kept = 0;
    for (size_t i = 0; i < sum.count;) {
        struct monomial term = sum.terms[i++];
        for (; i < sum.count && compare_monomials(&term, &sum.terms[i]) == 0; i++) {
            require(expander,
                    add_int64(term.coefficient, sum.terms[i].coefficient, &term.coefficient),
                    EXPANSION_OVERFLOWS);
        }
        if (term.coefficient) {
            sum.terms[kept++] = term;
        }
    }
    return (struct expansion){sum.terms, kept};
}

static struct monomial multiply_terms(struct expander *expander, struct monomial a,
                                      struct monomial b) {
    struct monomial product = {0};
    require(expander, multiply_int64(a.coefficient, b.coefficient, &product.coefficient),
            EXPANSION_OVERFLOWS);
    size_t *dims = ARENA_ARRAY(expander->scratch, size_t, a.degree + b.degree);
    for (size_t i = 0, j = 0; dims && (i < a.degree || j < b.degree);) {
        const bool takes_a = j == b.degree || (i < a.degree && a.dims[i] <= b.dims[j]);
        dims[product.degree++] = takes_a ? a.dims[i++] : b.dims[j++];
    }
    product.dims = dims;
    return product;
}

static struct expansion multiply(struct expander *expander, struct expansion a,
                                 struct expansion b) {
    struct expansion product = with_room(expander, a.count * b.count);
    for (size_t i = 0; product.terms && i < a.count * b.count; i++) {
        product.terms[product.count++] =
            multiply_terms(expander, a.terms[i / b.count], b.terms[i % b.count]);
    }
    return collect(expander, product);
}

static struct expansion single(struct expander *expander, struct monomial term) {
    struct expansion result = with_room(expander, 1);
    if (result.terms && term.coefficient) {
        result.terms[result.count++] = term;
    }
    return result;
}

static struct expansion expand_sum(struct expander *expander);

static struct expansion expand_factor(struct expander *expander) {
    int64_t sign = 1;
    while (take_token(&expander->at, "+") || take_token(&expander->at, "-")) {
        sign *= expander->at[-1] == '-' ? -1 : 1;
    }
    if (take(&expander->at, "(")) {
        const struct expansion inner = expand_sum(expander);
        take_token(&expander->at, ")");
        return multiply(expander, single(expander, (struct monomial){.coefficient = sign}), inner);
    }
    int64_t number = 0;
    if (take_integer(&expander->at, &number)) {
        return single(expander, (struct monomial){.coefficient = sign * number});
    }
    const size_t length = identifier_length(expander->at);
    size_t *dim = ARENA_NEW(expander->scratch, size_t);
    if (dim) {
        *dim = spec_dim_named(expander->spec, expander->at, length);
    }
    expander->at += length;
    return single(expander, (struct monomial){sign, dim, dim ? 1 : 0});
}

static struct expansion expand_product(struct expander *expander) {
    struct expansion product = expand_factor(expander);
    while (take_token(&expander->at, "*")) {
        product = multiply(expander, product, expand_factor(expander));
    }
    return product;
}

/* The sign between two terms is read as that of the second. */
static struct expansion expand_sum(struct expander *expander) {
    struct expansion sum = expand_product(expander);
    while (*expander->at == '+' || *expander->at == '-') {
        const struct expansion next = expand_product(expander);
        struct expansion both = with_room(expander, sum.count + next.count);
        for (size_t i = 0; both.terms && i < sum.count + next.count; i++) {
            both.terms[both.count++] = i < sum.count ? sum.terms[i] : next.terms[i - sum.count];
        }
        sum = both;
    }
    return collect(expander, sum);
}

enum expansion_fault expand(const dynshape_spec *spec, const char *text, struct arena *scratch,
                            struct expansion *result) {
    struct expander expander = {spec, scratch, text, EXPANSION_OK};
    *result = expand_sum(&expander);
    return expander.fault;
}
