/* Positions that a model counts from its mask or its tokens, as RoBERTa and OPT do. They come from
 * values, yet reach the length of the input whenever nothing is padding. */
#ifndef OPS_COUNTING_H
#define OPS_COUNTING_H

#include "ops/elements.h"

/* The greatest element where every entry that is counted is 1. NULL if the tensor is no such count.
 */
const struct expr *greatest_count(const struct tensor *tensor);

#endif
