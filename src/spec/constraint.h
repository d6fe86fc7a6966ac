/* What a spec says of its roots beyond their ranges: listed values, and constraints.
 *
 * A constraint's left side never falls as a root grows, and it holds at the minima. So lowering a
 * root of a point that fits, to another size that it takes, gives a point that fits. */
#ifndef SPEC_CONSTRAINT_H
#define SPEC_CONSTRAINT_H

#include "spec/spec.h"

#define CONSTRAINTS_KEY "constraints"

/* `coefficient` times `degree` roots, whose indexes ascend and may repeat. */
struct monomial {
    int64_t coefficient;
    const size_t *dims;
    size_t degree;
};

/* The terms add up to at most `bound`. Each has a positive coefficient and at least one root. */
struct constraint {
    const char *text; /* canonical */
    const struct monomial *terms;
    size_t count;
    int64_t bound;
    origin_t origin;
    size_t written_index; /* in the file's list */
};

/* The left side where dim i is point[i] >= 0, or UINT64_MAX if it is at least that. */
uint64_t constraint_total(const struct constraint *constraint, const int64_t *point);

bool constraint_holds(const struct constraint *constraint, const int64_t *point);
bool constraint_has_dim(const struct constraint *constraint, size_t dim);

/* The least of its roots from the index `first` on, or SIZE_MAX. */
size_t next_constrained_dim(const struct constraint *constraint, size_t first);

/* The first constraint that the point breaks, or NULL. */
const struct constraint *broken_constraint(const dynshape_spec *spec, const int64_t *point);

/* Appends the canonical spelling. */
void constraint_write(struct buffer *out, const dynshape_spec *spec,
                      const struct constraint *constraint);

/* Sets the pointer of the next finding, and returns its place. */
struct place at_constraint(struct reporter *reporter, const dynshape_spec *spec,
                           const struct constraint *constraint);

/* How many of a root's listed values are below `size`. */
size_t values_below(const struct dim *dim, int64_t size);

/* Whether the size is in the root's range, and among its values if it lists any. */
bool dim_takes(const struct dim *dim, int64_t size);

/* The greatest size up to `size` that the root takes, or its min if there is none. */
int64_t dim_round_down(const struct dim *dim, int64_t size);

/* The root within `range`: its ends move in to listed values, and an opt outside them is dropped.
 * The result's range may be one size, or empty. */
struct dim dim_within(const struct dim *dim, struct interval range);

/* The greatest size of a root within `sizes` at which the constraint holds, with the others as in
 * `point`; the least if there is none. The point ends as it began. */
int64_t greatest_under(const struct constraint *constraint, size_t dim, struct interval sizes,
                       int64_t *point);

/* The greatest size that a root takes with the others as in `point`, which fits the constraints
 * when that root is at its min. The point ends as it began. */
int64_t dim_greatest_at(const dynshape_spec *spec, size_t dim, int64_t *point);

/* The least of each root, or NULL if memory runs out. */
int64_t *least_point(const dynshape_spec *spec, struct arena *arena);

#endif
