/* Finds an operator by any of the names that people give it. */
#ifndef ANALYSIS_OPS_LOOKUP_H
#define ANALYSIS_OPS_LOOKUP_H

#include "ops/declared.h"

/* The file of a finding on an operator's name or arguments. */
#define ARGUMENTS_NAME "<arguments>"

/* NULL, having reported why. */
const struct op *look_up_op(const struct dynshape_ops *ops, const char *name,
                            struct reporter *reporter);

#endif
