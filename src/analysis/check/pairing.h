/* Pairs the children of a container in a spec with those of one in inputs. */
#ifndef ANALYSIS_CHECK_PAIRING_H
#define ANALYSIS_CHECK_PAIRING_H

#include "analysis/check/flat_inputs.h"

/* Returns, for each child of `given`, its partner in `expected` or NULL. At the top, the partner
 * of a flat name lies deeper. Reports what has no partner. Returns NULL if the two cannot be paired
 * at all, or memory runs out. */
const dynshape_node **pair_children(const struct pairing *pairing, const dynshape_node *expected,
                                    const dynshape_node *given);

void report_wrong_kind(const struct pairing *pairing, const dynshape_node *expected,
                       const dynshape_node *given);

/* Returns whether `given` is the top of a spec, having said so. `expected` may be NULL. */
bool report_spec_as_inputs(struct reporter *reporter, const dynshape_node *expected,
                           const dynshape_node *given);

#endif
