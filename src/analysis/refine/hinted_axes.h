/* Suggestions for an axis that has a hint, which PyTorch names by its source. */
#ifndef ANALYSIS_REFINE_HINTED_AXES_H
#define ANALYSIS_REFINE_HINTED_AXES_H

#include "analysis/refine/refinement.h"

/* Gives each such suggestion to its axis, with the hint's bounds as the range of its dim, or warns
 * that it is left out. The dims must have been declared. */
void place_hint_suggestions(struct refinement *refinement);

/* The suggestion whose right side replaces the hint on this axis, or NULL. */
const struct torch_suggestion *hint_replacement(const struct refinement *refinement,
                                                const dynshape_node *leaf, size_t axis);

#endif
