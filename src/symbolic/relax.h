/* Bounds of a sum whose terms move together, such as h - 8*(h // 8) or n - min(n, 512). */
#ifndef SYMBOLIC_RELAX_H
#define SYMBOLIC_RELAX_H

#include "symbolic/expr.h"

struct interval relaxed_bounds(const struct expr *sum);

#endif
