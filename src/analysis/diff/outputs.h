/* Compares what two specs say that the model returns. */
#ifndef ANALYSIS_DIFF_OUTPUTS_H
#define ANALYSIS_DIFF_OUTPUTS_H

#include "analysis/diff/differ.h"

/* Follows compare_structure, whose shared axes tie the new dims to the old. Whether a caller minds
 * another output is not in the specs, so each change is undecided. */
void compare_outputs(struct differ *differ);

#endif
