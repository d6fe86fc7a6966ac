/* The value of an output's axis, for the analyses that reason about it. */
#ifndef ANALYSIS_OUTPUTS_FORMULA_VALUE_H
#define ANALYSIS_OUTPUTS_FORMULA_VALUE_H

#include "spec/spec.h"
#include "symbolic/expr.h"

struct formula_value {
    const struct expr *size;       /* NULL if it could not be built */
    const struct expr *is_defined; /* where no divisor is 0 */
};

/* `axis` is a size or a formula of `spec`, and `dims` holds what stands for each of its dims. */
struct formula_value formula_value(struct algebra *algebra, const dynshape_spec *spec,
                                   const struct expr *const *dims, const dynshape_axis *axis);

#endif
