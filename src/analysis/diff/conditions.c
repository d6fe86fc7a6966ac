#include "analysis/diff/conditions.h"

const struct expr *constraint_condition(struct algebra *algebra,
                                        const struct constraint *constraint,
                                        const struct expr *const *roots) {
    const struct expr *total = expr_integer(algebra, 0);
    for (size_t i = 0; i < constraint->count; i++) {
        const struct expr *product = expr_integer(algebra, constraint->terms[i].coefficient);
        for (size_t j = 0; j < constraint->terms[i].degree; j++) {
            product = expr_multiply(product, roots[constraint->terms[i].dims[j]]);
        }
        total = expr_add(total, product);
    }
    return expr_at_most(total, constraint->bound);
}

const struct expr *values_condition(const struct dim *dim, const struct expr *root) {
    const struct expr *any = dim->value_count ? expr_is(root, dim->values[0]) : NULL;
    for (size_t i = 1; any && i < dim->value_count; i++) {
        any = expr_or(any, expr_is(root, dim->values[i]));
    }
    return any;
}

const struct expr *and_if_built(const struct expr *given, const struct expr *more) {
    const struct expr *both = more ? expr_and(given, more) : NULL;
    return both ? both : given;
}
