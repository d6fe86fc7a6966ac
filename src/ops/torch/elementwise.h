#ifndef OPS_TORCH_ELEMENTWISE_H
#define OPS_TORCH_ELEMENTWISE_H

#include "ops/rule.h"

/* The rule for `self` and `other`, where the operator's variant is a number_operator. */
void torch_arithmetic(struct step *step);

#endif
