#include "analysis/domain/domain.h"

bool spec_restricts_roots(const dynshape_spec *spec) {
    for (size_t i = 0; i < spec->dim_count; i++) {
        if (spec->dims[i].value_count) {
            return true;
        }
    }
    return spec->constraint_count != 0;
}

static void add_limit(struct domain_root *root, struct domain_limit limit, struct arena *arena) {
    struct domain_limit *limits =
        arena_grow(arena, root->limits, root->limit_count, sizeof *limits);
    if (limits) {
        limits[root->limit_count++] = limit;
        root->limits = limits;
    }
}

static void add_axis(struct domain *domain, const struct affine *form, struct arena *arena) {
    int64_t size = 0;
    if (form_max(domain->spec, form, &size) || !form_min(domain->spec, form, &size)) {
        return;
    }
    for (size_t i = 0; i < form->count; i++) {
        struct domain_root *root = &domain->roots[form->terms[i].dim];
        const int64_t low = domain->spec->dims[form->terms[i].dim].range.low;
        const int64_t steps = (INT64_MAX - size) / form->terms[i].coefficient;
        root->highest = steps < root->highest - low ? low + steps : root->highest;
        if (form->count > 1) {
            add_limit(root, (struct domain_limit){.sum = form}, arena);
        }
    }
}

bool domain_of(struct domain *domain, const dynshape_spec *spec, struct arena *arena) {
    *domain = (struct domain){.spec = spec,
                              .roots = ARENA_ARRAY(arena, struct domain_root, spec->dim_count)};
    if (!domain->roots) {
        return false;
    }
    for (size_t i = 0; i < spec->dim_count; i++) {
        domain->roots[i].highest = spec->dims[i].range.high;
    }
    for (size_t slot = 0; slot < spec->slot_count; slot++) {
        for (size_t i = 0; i < spec->slots[slot]->count; i++) {
            if (axis_has_form(&spec->slots[slot]->axes[i])) {
                add_axis(domain, &spec->slots[slot]->axes[i].form, arena);
            }
        }
    }
    for (size_t i = 0; i < spec->constraint_count; i++) {
        const struct constraint *constraint = &spec->constraints[i];
        const struct variables roots = roots_of_constraint(constraint, arena);
        for (size_t j = 0; j < roots.count; j++) {
            add_limit(&domain->roots[roots.items[j]],
                      (struct domain_limit){.constraint = constraint}, arena);
        }
    }
    return !arena->failed;
}

int64_t domain_floor(const struct domain *domain, size_t variable, int64_t size) {
    return domain_is_listed(domain, variable) ? dim_round_down(&domain->spec->dims[variable], size)
                                              : size;
}

int64_t domain_next(const struct domain *domain, size_t variable, int64_t size) {
    if (!domain_is_listed(domain, variable)) {
        return size + 1;
    }
    const struct dim *dim = &domain->spec->dims[variable];
    return dim->values[values_below(dim, size + 1)];
}

bool domain_allows(struct domain *domain, const int64_t *point, size_t variable) {
    if (variable >= domain->spec->dim_count) {
        return true;
    }
    const struct domain_root *root = &domain->roots[variable];
    bool allows = point[variable] <= root->highest;
    for (size_t i = 0; allows && i < root->limit_count; i++) {
        const struct domain_limit limit = root->limits[i];
        int64_t size = 0;
        domain->steps += limit.sum ? limit.sum->count : limit.constraint->count;
        allows = limit.sum ? affine_evaluate(limit.sum, point, &size)
                           : limit.constraint == domain->waived ||
                                 constraint_holds(limit.constraint, point);
    }
    return allows;
}

int64_t domain_largest(struct domain *domain, int64_t *point, size_t variable, int64_t high) {
    const int64_t start = point[variable];
    int64_t low = start;
    for (int64_t trial = high; low < high; trial = high - (high - low) / 2) {
        point[variable] = trial;
        if (domain_allows(domain, point, variable)) {
            low = trial;
        } else {
            high = trial - 1;
        }
    }
    point[variable] = start;
    return domain_floor(domain, variable, low);
}

/* The sets come from a few expressions of limited length, so a scan will do. */
void variables_add(struct variables *variables, size_t variable, struct arena *arena) {
    for (size_t i = 0; i < variables->count; i++) {
        if (variables->items[i] == variable) {
            return;
        }
    }
    size_t *items = arena_grow(arena, variables->items, variables->count, sizeof *items);
    if (items) {
        items[variables->count++] = variable;
        variables->items = items;
    }
}

struct variables roots_of_constraint(const struct constraint *constraint, struct arena *arena) {
    struct variables roots = {0};
    for (size_t i = 0; i < constraint->count; i++) {
        for (size_t j = 0; j < constraint->terms[i].degree; j++) {
            variables_add(&roots, constraint->terms[i].dims[j], arena);
        }
    }
    return roots;
}
