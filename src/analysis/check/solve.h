/* Solves the roots from concrete shapes, and explains each refusal. */
#ifndef ANALYSIS_CHECK_SOLVE_H
#define ANALYSIS_CHECK_SOLVE_H

#include "spec/spec.h"

#include <dynshape/inputs.h>

/* What was given for one slot of a spec. */
struct slot_argument {
    bool is_given; /* as a shape or an integer */
    dynshape_shape shape;
    const dynshape_node *node; /* in the inputs, if there is a document; a list has no shape */
};

/* `arguments` has one entry a slot. `flags` and `bindings` are as for dynshape_check. */
void solve_arguments(const dynshape_spec *spec, const struct slot_argument *arguments,
                     unsigned flags, struct reporter *reporter, int64_t *bindings);

#endif
