/* Matches the tree of an inputs document with the slots of a spec. */
#ifndef ANALYSIS_CHECK_MATCH_H
#define ANALYSIS_CHECK_MATCH_H

#include "analysis/check/solve.h"

/* One argument a slot, in `scratch`; NULL if memory runs out. Reports what does not match in
 * structure, and leaves those slots not given. */
struct slot_argument *match_inputs(const dynshape_spec *spec, const dynshape_node *inputs,
                                   struct reporter *reporter, struct arena *scratch);

/* Whether a tensor of the spec, read as a list of hints and nulls, fits a list of the inputs. */
bool fits_as_list(const dynshape_node *tensor, const dynshape_node *list);

#endif
