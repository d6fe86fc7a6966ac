#include "spec/effective.h"

void find_greatest_sizes(dynshape_spec *spec, int64_t *minima) {
    for (size_t i = 0; i < spec->constraint_count; i++) {
        const struct constraint *constraint = &spec->constraints[i];
        for (size_t index = next_constrained_dim(constraint, 0); index != SIZE_MAX;
             index = next_constrained_dim(constraint, index + 1)) {
            struct dim *dim = &spec->dims[index];
            const struct interval left = {dim->range.low, dim->greatest};
            dim->greatest = dim_round_down(dim, greatest_under(constraint, index, left, minima));
        }
    }
}

dynshape_range dynshape_dim_effective_range(const dynshape_spec *spec, size_t dim) {
    if (dim >= spec->dim_count) {
        return (dynshape_range){0, 0};
    }
    const struct dim *root = &spec->dims[dim];
    return range_as_stated((struct interval){root->range.low, root->greatest},
                           dim_is_bounded(root));
}

/* The left side at the minima, with the root `raised` one above its own. False on overflow. */
static bool total_near_minima(const dynshape_spec *spec, const struct constraint *constraint,
                              size_t raised, int64_t *total) {
    bool fits = true;
    *total = 0;
    for (size_t i = 0; i < constraint->count; i++) {
        const struct monomial *term = &constraint->terms[i];
        int64_t product = term->coefficient;
        for (size_t j = 0; j < term->degree; j++) {
            const size_t dim = term->dims[j];
            fits &= multiply_int64(product, spec->dims[dim].range.low + (dim == raised), &product);
        }
        fits &= add_int64(*total, product, total);
    }
    return fits;
}

/* How far a form can rise from its least value, or INT64_MAX if the constraint does not tell. No
 * step of a root adds less to the left side than its first, so at best all goes to the cheapest. */
static int64_t greatest_rise(const dynshape_spec *spec, const struct constraint *constraint,
                             const struct affine *form) {
    int64_t least = 0;
    int64_t rise = 0;
    if (!total_near_minima(spec, constraint, SIZE_MAX, &least)) {
        return INT64_MAX;
    }
    for (size_t i = 0; i < form->count; i++) {
        int64_t raised = 0;
        int64_t scaled = 0;
        if (!total_near_minima(spec, constraint, form->terms[i].dim, &raised) || raised == least ||
            !multiply_int64(constraint->bound - least, form->terms[i].coefficient, &scaled)) {
            return INT64_MAX;
        }
        rise = scaled / (raised - least) > rise ? scaled / (raised - least) : rise;
    }
    return rise;
}

dynshape_range dynshape_axis_effective_range(const dynshape_spec *spec, const dynshape_axis *axis) {
    dynshape_range range = dynshape_axis_range(spec, axis);
    if (!spec->constraint_count || axis->kind != DYNSHAPE_AXIS_EXPRESSION) {
        return range;
    }
    struct affine_total total = {0};
    bool is_bounded = true;
    for (size_t i = 0; i < axis->form.count; i++) {
        const struct dim *dim = &spec->dims[axis->form.terms[i].dim];
        affine_total_add(&total, axis->form.terms[i].coefficient, dim->greatest);
        is_bounded &= dim_is_bounded(dim);
    }
    int64_t max = 0;
    if (is_bounded && affine_total_finish(total, axis->form.constant, &max)) {
        range.max = max;
    }
    for (size_t i = 0; axis_is_sum(axis) && i < spec->constraint_count; i++) {
        const int64_t rise = greatest_rise(spec, &spec->constraints[i], &axis->form);
        if (rise < INT64_MAX && add_int64(range.min, rise, &max) &&
            (range.max == DYNSHAPE_UNBOUNDED || max < range.max)) {
            range.max = max;
        }
    }
    return range;
}
