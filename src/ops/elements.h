/* The contents of tensors, worked out only when a size or an index depends on them. None of these
 * stops a step, so element rules may call them. */
#ifndef OPS_ELEMENTS_H
#define OPS_ELEMENTS_H

#include "ops/run.h"

/* `position` has one expression an axis. An integer or a boolean that is not known comes as an
 * unknown within its type, and a real as NULL. Outside the tensor the result means nothing. */
const struct expr *element_at(const struct tensor *tensor, const struct expr *const *position);

/* By its place in row-major order. */
const struct expr *element_at_offset(const struct tensor *tensor, const struct expr *offset);
const struct expr *nth_element(const struct tensor *tensor, int64_t offset);

/* Where `tensor` has been broadcast to `result`, and `position` is in the latter. */
const struct expr *broadcast_element(const struct tensor *tensor, const struct tensor *result,
                                     const struct expr *const *position);

const struct expr *offset_of(const struct tensor *tensor, const struct expr *const *position);

/* An integer of which only `range` is known: the same for the same position of the same tensor. */
const struct expr *unknown_element(const struct tensor *tensor, const struct expr *const *position,
                                   struct interval range);

/* How many elements are not 0, where that is unknown: `fresh`, unless the same elements have been
 * counted before. So x[mask] and y[mask] have one length. */
const struct expr *shared_nonzero_count(const struct tensor *tensor, const struct expr *fresh);

/* The element rule of a tensor whose context is its one value. */
const struct expr *same_everywhere(const struct tensor *tensor, const struct expr *const *position);

/* Works out the elements of a small tensor now, so that a long chain of them needs no recursion. */
void settle_small_tensor(const struct tensor *tensor);

/* Wherever `is_met` is true, `element` is an element of the tensor; and the extreme that was asked
 * for is among these. Both may hold symbols of ROLE_STEP. */
struct extreme_element {
    const struct expr *element;
    const struct expr *is_met;
};

/* With `last`, only of the elements that have this position on the last axis; else pass NULL. */
struct extreme_element extreme_element(const struct tensor *tensor, bool is_greatest,
                                       const struct expr *last);

#endif
