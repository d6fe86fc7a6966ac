/* Nodes that call a function of Python's on sizes, such as _operator::floordiv. */
#ifndef OPS_TORCH_SCALARS_H
#define OPS_TORCH_SCALARS_H

#include "ops/rule.h"

bool is_python_function(const struct node *node);

/* Later nodes read the result from the file, so this only says where that is right. */
void apply_python_function(struct step *step);

#endif
