#include "spec/constraint.h"

/* A product that has saturated still becomes 0 by a later factor of 0. */
static uint64_t monomial_value(const struct monomial *term, const int64_t *point) {
    uint64_t product = (uint64_t)term->coefficient;
    for (size_t i = 0; i < term->degree; i++) {
        if (!multiply_uint64(product, (uint64_t)point[term->dims[i]], &product)) {
            product = UINT64_MAX;
        }
    }
    return product;
}

uint64_t constraint_total(const struct constraint *constraint, const int64_t *point) {
    uint64_t total = 0;
    for (size_t i = 0; i < constraint->count; i++) {
        if (!add_uint64(total, monomial_value(&constraint->terms[i], point), &total)) {
            return UINT64_MAX;
        }
    }
    return total;
}

bool constraint_holds(const struct constraint *constraint, const int64_t *point) {
    return constraint->bound >= 0 &&
           constraint_total(constraint, point) <= (uint64_t)constraint->bound;
}

size_t next_constrained_dim(const struct constraint *constraint, size_t first) {
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < constraint->count; i++) {
        for (size_t j = 0; j < constraint->terms[i].degree; j++) {
            const size_t dim = constraint->terms[i].dims[j];
            least = dim >= first && dim < least ? dim : least;
        }
    }
    return least;
}

bool constraint_has_dim(const struct constraint *constraint, size_t dim) {
    return next_constrained_dim(constraint, dim) == dim;
}

const struct constraint *broken_constraint(const dynshape_spec *spec, const int64_t *point) {
    for (size_t i = 0; i < spec->constraint_count; i++) {
        if (!constraint_holds(&spec->constraints[i], point)) {
            return &spec->constraints[i];
        }
    }
    return NULL;
}

void constraint_write(struct buffer *out, const dynshape_spec *spec,
                      const struct constraint *constraint) {
    for (size_t i = 0; i < constraint->count; i++) {
        const struct monomial *term = &constraint->terms[i];
        affine_write_term(out, i, term->coefficient, spec->dims[term->dims[0]].name);
        for (size_t j = 1; j < term->degree; j++) {
            buffer_char(out, '*');
            buffer_string(out, spec->dims[term->dims[j]].name);
        }
    }
    buffer_string(out, " <= ");
    buffer_integer(out, constraint->bound);
}

struct place at_constraint(struct reporter *reporter, const dynshape_spec *spec,
                           const struct constraint *constraint) {
    point_to_key(reporter, CONSTRAINTS_KEY);
    point_to_index(reporter, constraint->origin ? constraint->written_index
                                                : (size_t)(constraint - spec->constraints));
    return at_origin(constraint->origin);
}

size_t values_below(const struct dim *dim, int64_t size) {
    size_t low = 0;
    size_t high = dim->value_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (dim->values[middle] < size) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool dim_takes(const struct dim *dim, int64_t size) {
    return interval_holds(dim->range, size) &&
           (!dim->value_count || dim->values[values_below(dim, size)] == size);
}

int64_t dim_round_down(const struct dim *dim, int64_t size) {
    if (size <= dim->range.low || size >= dim->range.high) {
        return size <= dim->range.low ? dim->range.low : dim->range.high;
    }
    return dim->value_count ? dim->values[values_below(dim, size + 1) - 1] : size;
}

struct dim dim_within(const struct dim *dim, struct interval range) {
    struct dim narrowed = *dim;
    narrowed.range = interval_intersect(dim->range, range);
    narrowed.has_max |= narrowed.range.high < INT64_MAX;
    if (dim->value_count && !interval_is_empty(narrowed.range)) {
        const size_t first = values_below(dim, narrowed.range.low);
        narrowed.range =
            (struct interval){dim->values[first], dim_round_down(dim, narrowed.range.high)};
        narrowed.values += first;
        narrowed.value_count = values_below(dim, narrowed.range.high) + 1 - first;
    }
    narrowed.has_opt &= interval_holds(narrowed.range, dim->opt);
    return narrowed;
}

int64_t greatest_under(const struct constraint *constraint, size_t dim, struct interval sizes,
                       int64_t *point) {
    const int64_t kept = point[dim];
    while (sizes.low < sizes.high) {
        point[dim] = sizes.high - (sizes.high - sizes.low) / 2;
        if (constraint_holds(constraint, point)) {
            sizes.low = point[dim];
        } else {
            sizes.high = point[dim] - 1;
        }
    }
    point[dim] = kept;
    return sizes.low;
}

int64_t dim_greatest_at(const dynshape_spec *spec, size_t dim, int64_t *point) {
    struct interval sizes = spec->dims[dim].range;
    for (size_t i = 0; i < spec->constraint_count; i++) {
        if (constraint_has_dim(&spec->constraints[i], dim)) {
            sizes.high = greatest_under(&spec->constraints[i], dim, sizes, point);
        }
    }
    return dim_round_down(&spec->dims[dim], sizes.high);
}

int64_t *least_point(const dynshape_spec *spec, struct arena *arena) {
    int64_t *point = ARENA_ARRAY(arena, int64_t, spec->dim_count);
    for (size_t i = 0; point && i < spec->dim_count; i++) {
        point[i] = spec->dims[i].range.low;
    }
    return point;
}
