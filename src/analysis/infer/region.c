#include "analysis/infer/region.h"

#include "symbolic/node.h"
#include "symbolic/substitute.h"

struct region_dim *region_dim_named(const struct region *region, const char *name) {
    size_t index = 0;
    return name && dynshape_dim_find(region->spec, name, &index) ? &region->dims[index] : NULL;
}

static const struct expr *tried_value(void *context, const struct expr *symbol) {
    const struct region_dim *dim = region_dim_named(context, symbol->name);
    return dim && symbol->roles == ROLE_DIM ? dim->tried : NULL;
}

const struct expr *region_translate(struct region *region, const struct expr *e) {
    return expr_translate(e, &region->algebra, tried_value, region);
}

bool is_rising_polynomial(const struct expr *e, size_t degree) {
    bool is = is_integral(e);
    for (size_t i = 0; is && i < sum_count(e); i++) {
        const struct term term = sum_term(e, i);
        is = term.coefficient > 0 && factor_count(term.expr) <= degree;
        for (size_t j = 0; is && j < factor_count(term.expr); j++) {
            is = factor_of(term.expr, j)->kind == EXPR_SYMBOL;
        }
    }
    return is;
}

struct interval region_bounds(const struct region *region, const struct expr *polynomial) {
    struct interval total = interval_point(0);
    for (size_t i = 0; i < sum_count(polynomial); i++) {
        const struct term term = sum_term(polynomial, i);
        struct interval product = interval_point(term.coefficient);
        for (size_t j = 0; j < factor_count(term.expr); j++) {
            product = interval_multiply(
                product, region_dim_named(region, factor_of(term.expr, j)->name)->range);
        }
        total = interval_add(total, product);
    }
    /* A total past 64 bits stays so, whatever is taken from it. */
    const struct interval bounds = interval_add(total, interval_point(sum_constant(polynomial)));
    return (struct interval){bounds.low, total.high == NO_UPPER_BOUND ? total.high : bounds.high};
}

bool is_constraint_needed(const struct region *region, size_t index) {
    const struct expr *excess = region->constraints[index];
    for (size_t i = 0; i < region->constraint_count; i++) {
        int64_t tighter = 0;
        if (expr_is_integer(expr_subtract(region->constraints[i], excess), &tighter) &&
            (tighter > 0 || (tighter == 0 && i < index))) {
            return false;
        }
    }
    return region_bounds(region, excess).high > 0;
}

static void replace(struct region *region, const struct expr *symbol, const struct expr *value) {
    for (size_t i = 0; i < region->spec->dim_count; i++) {
        struct region_dim *dim = &region->dims[i];
        dim->given = expr_replace(dim->given, symbol, value);
        dim->tried = expr_replace(dim->tried, symbol, value);
        region->is_void |= !dim->given || !dim->tried;
    }
    for (size_t i = 0; i < region->constraint_count; i++) {
        region->constraints[i] = expr_replace(region->constraints[i], symbol, value);
        region->is_void |= !region->constraints[i];
    }
}

/* A constraint that has come down to one root is a range. */
static void settle_constraints(struct region *region) {
    for (size_t i = 0; i < region->constraint_count && !region->is_void; i++) {
        const struct expr *excess = region->constraints[i];
        if (sum_count(excess) == 1 && is_rising_polynomial(excess, 1)) {
            const struct term term = sum_term(excess, 0);
            const struct interval sizes = {0,
                                           floor_divide(-sum_constant(excess), term.coefficient)};
            region->constraints[i] = expr_integer(&region->algebra, 0);
            region->is_void |= !region->constraints[i];
            region_narrow(region, region_dim_named(region, term.expr->name), sizes, 1);
        } else {
            region->is_void |= region_bounds(region, excess).low > 0;
        }
    }
}

static void keep_values(struct region_dim *dim, struct interval sizes, int64_t stride) {
    size_t kept = 0;
    for (size_t i = 0; i < dim->value_count; i++) {
        if (interval_holds(sizes, dim->values[i]) && (dim->values[i] - sizes.low) % stride == 0) {
            dim->values[kept++] = dim->values[i];
        }
    }
    dim->value_count = kept;
    dim->range =
        kept ? (struct interval){dim->values[0], dim->values[kept - 1]} : (struct interval){1, 0};
}

/* The root goes on under its name, as the number of steps. */
static void rescale(struct region *region, struct region_dim *dim, int64_t stride, int64_t offset) {
    dim->range = interval_intersect(interval_preimage(dim->range, stride, offset), EVERY_SIZE);
    dim->range.high = dim->has_max ? dim->range.high : NO_UPPER_BOUND;
    dim->opt = dim->opt == NO_VALUE ? NO_VALUE
                                    : dim->opt / stride + (dim->opt % stride - offset > stride / 2);
    dim->example = dim->example == NO_VALUE ? NO_VALUE : dim->example / stride;
    replace(region, dim->symbol, expr_plus(expr_times(dim->symbol, stride), offset));
}

static void move_opt_inside(struct region_dim *dim) {
    int64_t nearest = dim->opt > dim->range.high ? dim->range.high : dim->range.low;
    nearest = !dim->values && interval_holds(dim->range, dim->opt) ? dim->opt : nearest;
    for (size_t i = 0; i < dim->value_count; i++) {
        nearest = dim->values[i] <= dim->opt ? dim->values[i] : nearest;
    }
    dim->opt = dim->opt == NO_VALUE ? NO_VALUE : nearest;
}

void region_narrow(struct region *region, struct region_dim *dim, struct interval sizes,
                   int64_t stride) {
    if (!dim->is_root) {
        region->is_void |= !interval_holds(sizes, dim->range.low);
        return;
    }
    dim->has_max |= sizes.high != NO_UPPER_BOUND;
    dim->range = interval_intersect(dim->range, sizes);
    if (dim->values) {
        keep_values(dim, sizes, stride);
    } else if (stride > 1 && !interval_is_empty(dim->range)) {
        rescale(region, dim, stride, sizes.low % stride);
    }
    move_opt_inside(dim);
    region->is_void |= interval_is_empty(dim->range);
    if (dim->range.low == dim->range.high) {
        dim->is_root = false;
        replace(region, dim->symbol, expr_integer(&region->algebra, dim->range.low));
    }
    settle_constraints(region);
}

bool region_constrain(struct region *region, const struct expr *excess) {
    if (!is_rising_polynomial(excess, MAX_TERMS)) {
        return false;
    }
    const struct expr **constraints = arena_grow(&region->arena, (void *)region->constraints,
                                                 region->constraint_count, sizeof(struct expr *));
    if (constraints) {
        constraints[region->constraint_count++] = excess;
        region->constraints = constraints;
        settle_constraints(region);
    }
    return constraints != NULL;
}

/* The root of a tie takes over the values and the opt of the dim that it replaces. */
static void inherit(struct region_dim *root, struct region_dim *old, int64_t scale,
                    int64_t offset) {
    const struct affine form = {&(dynshape_term){scale, 0}, 1, offset};
    struct affine_solution at = {0};
    size_t kept = 0;
    size_t next = 0;
    if (root->opt == NO_VALUE && old->opt != NO_VALUE && affine_solve(&form, old->opt, &at)) {
        root->opt = at.root;
    }
    for (size_t i = 0; i < old->value_count; i++) {
        if (affine_solve(&form, old->values[i], &at) && !at.remainder) {
            while (next < root->value_count && root->values[next] < at.root) {
                next++;
            }
            if (root->values ? next < root->value_count && root->values[next] == at.root
                             : interval_holds(root->range, at.root)) {
                old->values[kept++] = at.root;
            }
        }
    }
    if (old->values) {
        root->values = old->values;
        root->value_count = kept;
    }
}

/* No constraint bounds a sum from below, so minima must rise: first that of the widest range. */
static void raise_minima(struct region *region, const struct expr *sum, int64_t least) {
    for (size_t round = 0; round < sum_count(sum); round++) {
        const int64_t low = region_bounds(region, sum).low;
        struct region_dim *widest = NULL;
        int64_t room = 0;
        int64_t coefficient = 1;
        for (size_t i = 0; i < sum_count(sum) && low < least; i++) {
            struct region_dim *dim = region_dim_named(region, sum_term(sum, i).expr->name);
            const int64_t top = dim->example == NO_VALUE ? dim->range.high : dim->example;
            if (top - dim->range.low > room) {
                widest = dim;
                room = top - dim->range.low;
                coefficient = sum_term(sum, i).coefficient;
            }
        }
        int64_t lack = 0;
        if (widest && add_int64(least - 1, -low, &lack)) {
            const int64_t rise = lack / coefficient < room ? lack / coefficient + 1 : room;
            region_narrow(region, widest,
                          (struct interval){widest->range.low + rise, NO_UPPER_BOUND}, 1);
        }
    }
    region->is_void |= region_bounds(region, sum).low < least;
}

static void tie(struct region *region, struct region_dim *dim, const struct expr *form) {
    dim->is_root = false;
    replace(region, dim->symbol, form);
    if (sum_count(form) == 1) {
        const struct term term = sum_term(form, 0);
        struct region_dim *root = region_dim_named(region, term.expr->name);
        struct interval sizes = interval_preimage(dim->range, term.coefficient, sum_constant(form));
        sizes = (struct interval){sizes.low < 0 ? 0 : sizes.low,
                                  dim->has_max ? sizes.high : NO_UPPER_BOUND};
        inherit(root, dim, term.coefficient, sum_constant(form));
        root->has_max |= dim->has_max;
        region_narrow(region, root, sizes, 1);
        return;
    }
    /* The form goes on following the roots, of which narrowing may fix some. */
    if (dim->has_max) {
        region_constrain(region, expr_plus(dim->tried, -dim->range.high));
    }
    if (!region->is_void) {
        raise_minima(region, dim->tried, dim->range.low);
    }
}

static bool can_replace(const struct region *region, const struct region_dim *dim,
                        const struct expr *form) {
    bool can = is_rising_polynomial(form, 1) && sum_count(form) && dim->tried == dim->symbol &&
               (!dim->values || sum_count(form) == 1);
    for (size_t i = 0; can && i < region->constraint_count; i++) {
        can = is_rising_polynomial(expr_replace(region->constraints[i], dim->symbol, form),
                                   MAX_TERMS);
    }
    return can;
}

bool region_equate(struct region *region, const struct expr *difference) {
    struct region_dim *best = NULL;
    const struct expr *best_form = NULL;
    for (size_t i = 0; is_integral(difference) && i < sum_count(difference); i++) {
        const struct term term = sum_term(difference, i);
        if (term.expr->kind != EXPR_SYMBOL || (term.coefficient != 1 && term.coefficient != -1)) {
            continue;
        }
        struct region_dim *dim = region_dim_named(region, term.expr->name);
        const struct expr *form =
            expr_subtract(term.expr, expr_times(difference, term.coefficient));
        /* Write n = k + 1 rather than k = n - 1, and keep the name that comes first. */
        if (can_replace(region, dim, form) &&
            (!best || sum_constant(form) > sum_constant(best_form) ||
             (sum_constant(form) == sum_constant(best_form) &&
              dim->appearance > best->appearance))) {
            best = dim;
            best_form = form;
        }
    }
    if (best) {
        tie(region, best, best_form);
    }
    return best != NULL;
}
