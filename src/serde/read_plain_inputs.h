/* A short way from text to a tree of inputs, for what nearly every line of a log looks like. */
#ifndef SERDE_READ_PLAIN_INPUTS_H
#define SERDE_READ_PLAIN_INPUTS_H

#include "spec/tree.h"

/* Gives the tree that json_parse and read_tree would, where loading has nothing to report. Returns
 * NULL for anything faulty or unusual, such as an escape or a negative integer, and if memory runs
 * out, which shows in `arena`. The text is terminated. */
dynshape_node *read_plain_inputs(const char *text, size_t length, struct arena *arena);

#endif
