/* Compares the trees of two specs. */
#ifndef ANALYSIS_DIFF_STRUCTURE_H
#define ANALYSIS_DIFF_STRUCTURE_H

#include "analysis/diff/differ.h"

/* Lists the changes of structure, and collects the shared axes. */
void compare_structure(struct differ *differ, const dynshape_node *old, const dynshape_node *new);

#endif
