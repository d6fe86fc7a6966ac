/* Multiplies out the left side of a constraint. */
#ifndef SPEC_EXPANSION_H
#define SPEC_EXPANSION_H

#include "spec/constraint.h"

enum expansion_fault { EXPANSION_OK, EXPANSION_OVERFLOWS, EXPANSION_TOO_LONG };

/* The terms are in name order, so a constant comes first. Coefficients may be negative, not 0. */
struct expansion {
    struct monomial *terms;
    size_t count;
};

/* `text` parses as a formula over the spec's dims, and has no operator but +, - and *. A lack of
 * memory shows in `scratch`, which holds the result. */
enum expansion_fault expand(const dynshape_spec *spec, const char *text, struct arena *scratch,
                            struct expansion *result);

#endif
