/* Works out what a list of fixes makes of each dim: a size, a root, or a*root + b. */
#ifndef ANALYSIS_REFINE_SOLVE_H
#define ANALYSIS_REFINE_SOLVE_H

#include "analysis/refinement.h"

/* Fills in all that follows `fixes`. If it returns true, each dim's value is in terms of a root;
 * if not, the reporter knows why. */
bool solve_fixes(struct refinement *refinement);

#endif
