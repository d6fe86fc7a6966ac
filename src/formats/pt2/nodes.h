/* The nodes of a graph, with the graphs inside them. */
#ifndef FORMATS_PT2_NODES_H
#define FORMATS_PT2_NODES_H

#include "formats/pt2/scope.h"

/* The scope has the graph's inputs and weights. PyTorch writes each node after those that it needs,
 * so a cycle shows as a tensor that is missing. */
bool pt2_read_nodes(struct pt2_scope *scope, struct graph *graph);

/* Appends the value that an Argument returns to the graph's outputs. */
bool pt2_add_output(struct pt2_scope *scope, const json_value *argument, struct graph *graph);

#endif
