/* Questions about all the elements of a tensor, which several families of rules ask. */
#ifndef OPS_ONNX_CONTENTS_H
#define OPS_ONNX_CONTENTS_H

#include "ops/rule.h"

/* The most elements that a rule goes through one by one. */
enum { MAX_SPELT_OUT = 32 };

/* Stands for each element in turn, so that a condition on it is one on them all. */
struct extreme_element each_element(const struct tensor *tensor);

/* What every element is, if they are all alike and depend on sizes alone; else NULL. */
const struct expr *uniform_element(const struct tensor *tensor);

/* The integer that a number always is; NULL if it may have a fraction. */
const struct expr *whole_number(const struct expr *e);

/* An element rule for the positions along an axis that an operator picks by value. The context is
 * the size of that axis. */
element_rule picked_position;

/* An index that may count from the end, as one from the start. */
static inline const struct expr *wrapped(const struct expr *index, const struct expr *size) {
    return expr_choice(expr_at_least(index, 0), index, expr_add(index, size));
}

/* Requires a scalar or a list of one, and gives its element. */
const struct expr *scalar_argument(struct step *step, const struct tensor *tensor);

/* The type that an attribute names, or `fallback` if there is no such attribute. */
enum element_type type_attribute(struct step *step, const char *name, enum element_type fallback);

#endif
