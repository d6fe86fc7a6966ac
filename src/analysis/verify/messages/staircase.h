/* A plainer spelling for a size that rises with one dim in even stairs. */
#ifndef ANALYSIS_VERIFY_MESSAGES_STAIRCASE_H
#define ANALYSIS_VERIFY_MESSAGES_STAIRCASE_H

#include "symbolic/decide/solver.h"

/* `a*((n + b) // c) + d` where that is shorter and is proved equal, and else `size` itself. Padding
 * that a model works out from its input leaves sums of quotients that the normal form keeps. */
const struct expr *as_staircase(struct solver *solver, const struct expr *size);

#endif
