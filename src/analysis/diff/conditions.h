/* A spec's `values` and `constraints`, as the solver reads them. Each may give NULL, as any
 * expression may. */
#ifndef ANALYSIS_DIFF_CONDITIONS_H
#define ANALYSIS_DIFF_CONDITIONS_H

#include "spec/constraint.h"
#include "symbolic/expr.h"

/* `roots` has an expression for each root in the constraint, by its index. */
const struct expr *constraint_condition(struct algebra *algebra,
                                        const struct constraint *constraint,
                                        const struct expr *const *roots);

/* NULL too if the dim has no `values`. */
const struct expr *values_condition(const struct dim *dim, const struct expr *root);

/* Both, or only `given` if they cannot be joined. Leaving out an assumption is always sound. */
const struct expr *and_if_built(const struct expr *given, const struct expr *more);

#endif
