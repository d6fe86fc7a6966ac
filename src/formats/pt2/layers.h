/* A program's main graph: its inputs, weights, nodes and outputs. */
#ifndef FORMATS_PT2_LAYERS_H
#define FORMATS_PT2_LAYERS_H

#include "formats/pt2/scope.h"

/* The arguments have been read into `scope`. */
bool pt2_read_layers(struct pt2_scope *scope, const json_value *module);

#endif
