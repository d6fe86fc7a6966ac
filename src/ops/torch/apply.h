#ifndef OPS_TORCH_APPLY_H
#define OPS_TORCH_APPLY_H

#include "ops/rule.h"

/* Applies a node of a .pt2: by its rule if it has one, and else on PyTorch's word. */
void apply_torch_node(struct step *step);

#endif
