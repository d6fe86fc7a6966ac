/* The ranges of the roots that the equations among the suggestions have left. */
#ifndef ANALYSIS_REFINE_RANGES_H
#define ANALYSIS_REFINE_RANGES_H

#include "analysis/refine/refinement.h"

/* Takes dims whose values are in terms of roots. A root left with one size becomes that size. */
void settle_ranges(struct refinement *refinement);

#endif
