/* The values that a spec's roots may take together. Every limit on them only grows with each root,
 * so lowering a root of an allowed point to another of its values gives an allowed point.
 *
 * A point has a value for each root, and may go on with other variables, which nothing limits. */
#ifndef ANALYSIS_DOMAIN_DOMAIN_H
#define ANALYSIS_DOMAIN_DOMAIN_H

#include "spec/constraint.h"

/* One of the two is set. */
struct domain_limit {
    const struct constraint *constraint;
    const struct affine *sum; /* an axis that can pass INT64_MAX */
};

struct domain_root {
    int64_t highest; /* at which no axis passes INT64_MAX, with the other roots lowest */
    struct domain_limit *limits;
    size_t limit_count;
};

struct domain {
    const dynshape_spec *spec;
    struct domain_root *roots;
    const struct constraint *waived; /* counts as true; or NULL */
    uint64_t steps;                  /* terms evaluated so far */
};

/* Whether any root has `values` or is in a constraint. If not, the roots range over a box. */
bool spec_restricts_roots(const dynshape_spec *spec);

/* Returns false if memory runs out. */
bool domain_of(struct domain *domain, const dynshape_spec *spec, struct arena *arena);

static inline bool domain_is_listed(const struct domain *domain, size_t variable) {
    return variable < domain->spec->dim_count && domain->spec->dims[variable].value_count;
}

static inline size_t domain_limit_count(const struct domain *domain, size_t variable) {
    return variable < domain->spec->dim_count ? domain->roots[variable].limit_count : 0;
}

/* The variable's greatest value up to `size`, which is at least its minimum. */
int64_t domain_floor(const struct domain *domain, size_t variable, int64_t size);

/* Its least value above `size`, which is below its maximum. */
int64_t domain_next(const struct domain *domain, size_t variable, int64_t size);

/* Whether the point keeps to the limits that the variable is in. */
bool domain_allows(struct domain *domain, const int64_t *point, size_t variable);

/* The greatest value up to `high` to which one variable of an allowed point can be raised. The
 * point is left as it was. */
int64_t domain_largest(struct domain *domain, int64_t *point, size_t variable, int64_t high);

/* A set of variables, in the order in which they were added. */
struct variables {
    size_t *items;
    size_t count;
};

/* A failure shows in `arena`. */
void variables_add(struct variables *variables, size_t variable, struct arena *arena);
struct variables roots_of_constraint(const struct constraint *constraint, struct arena *arena);

#endif
