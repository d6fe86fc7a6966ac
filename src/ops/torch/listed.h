/* What is known of the operators that have no rule of their own. Each takes a name such as
 * "aten::relu". tests/torch/test_verify.py runs them at the sizes for which they are listed. */
#ifndef OPS_TORCH_LISTED_H
#define OPS_TORCH_LISTED_H

#include "ops/torch/stored.h"

/* It takes any sizes that broadcast, and each result has their shape. */
bool is_pointwise(const char *op);

/* `rank` is that of its first input. */
enum safe_from listed_safety(const char *op, size_t rank);

/* Its elements are decided by neither sizes nor arguments. */
bool is_random(const char *op);

#endif
