/* Works out what a list of suggestions makes of each dim: a size, a root, or a*root + b. */
#ifndef ANALYSIS_REFINE_SOLVE_H
#define ANALYSIS_REFINE_SOLVE_H

#include "analysis/refine/refinement.h"

/* Fills in all that follows `suggestions`. If it returns true, each dim's value is in terms of a
 * root; if not, the reporter knows why. */
bool solve_suggestions(struct refinement *refinement);

#endif
