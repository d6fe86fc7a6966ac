/* Gives the spec's roots their symbols, and tells the run what values and constraints allow.
 *
 * A fact too large to build is left out. That proves less, never more, and each counterexample is
 * held against the whole spec afterwards. */
#include "analysis/verify/verification.h"
#include "spec/effective.h"

static const struct expr *among_values(const struct expr *symbol, const struct dim *dim) {
    const struct expr *any = expr_is(symbol, dim->values[0]);
    /* Evenly spaced values make one condition, so that a long list stays short. */
    for (size_t first = 1; any && first < dim->value_count;) {
        const int64_t low = dim->values[first];
        const int64_t stride = low - dim->values[first - 1];
        size_t last = first;
        while (last + 1 < dim->value_count && dim->values[last + 1] - dim->values[last] == stride) {
            last++;
        }
        const struct expr *within =
            expr_and(expr_at_least(symbol, low), expr_at_most(symbol, dim->values[last]));
        const struct expr *in_step = expr_is(expr_modulo(expr_plus(symbol, -low), stride), 0);
        any = expr_or(any, last == first ? expr_is(symbol, low) : expr_and(within, in_step));
        first = last + 1;
    }
    return any;
}

static const struct expr *constraint_expr(struct verification *verification,
                                          const struct constraint *constraint) {
    struct algebra *algebra = &verification->run.algebra;
    const struct expr *total = expr_integer(algebra, 0);
    for (size_t i = 0; i < constraint->count; i++) {
        const struct monomial *term = &constraint->terms[i];
        const struct expr *product = expr_integer(algebra, term->coefficient);
        for (size_t j = 0; j < term->degree; j++) {
            product = expr_multiply(product, verification->dims[term->dims[j]]);
        }
        total = expr_add(total, product);
    }
    return expr_at_most(total, constraint->bound);
}

static void add_fact(struct run *run, const struct expr *fact) {
    const struct expr *all = expr_and(run->facts, fact);
    run->facts = all ? all : run->facts;
}

/* What a constraint leaves of a root is its symbol's range, so that linear proofs have it without
 * the product. A root that is left one size stays a symbol, to keep its name in findings. */
static struct interval symbol_range(const struct dim *dim) {
    const int64_t low = dim->range.low;
    if (!dim_is_bounded(dim)) {
        return interval_add(interval_point(low), (struct interval){0, UNBOUNDED_REACH});
    }
    return (struct interval){low, dim->greatest > low ? dim->greatest : low + 1};
}

void bind_dims(struct verification *verification) {
    struct run *run = &verification->run;
    const dynshape_spec *spec = verification->spec;
    verification->dims = ARENA_ARRAY(&run->arena, const struct expr *, spec->dim_count);
    if (!verification->dims) {
        return;
    }
    for (size_t i = 0; i < spec->dim_count; i++) {
        verification->dims[i] =
            expr_symbol(&run->algebra, spec->dims[i].name, ROLE_DIM, symbol_range(&spec->dims[i]));
        if (spec->dims[i].value_count) {
            add_fact(run, among_values(verification->dims[i], &spec->dims[i]));
        }
    }
    for (size_t i = 0; i < spec->constraint_count; i++) {
        add_fact(run, constraint_expr(verification, &spec->constraints[i]));
    }
}
