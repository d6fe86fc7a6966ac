/* The values that a graph lists apart from its nodes: inputs, weights and declarations. */
#ifndef FORMATS_ONNX_VALUES_H
#define FORMATS_ONNX_VALUES_H

#include "formats/onnx/tensors.h"
#include "graph/link.h"

/* What a failure left NULL is not added. */
void add_name(struct wire *wire, struct names *names, const char *name);
void add_value(struct wire *wire, struct values *values, struct value *value);
void add_input(struct wire *wire, struct unlinked_graph *graph, const struct value *input);
void add_weight(struct wire *wire, struct stored_tensor tensor, struct unlinked_graph *graph);

/* These add a ValueInfoProto, and the second returns its name, or NULL. `known_axes` is as for
 * resolve_axes. */
void read_input(struct wire *wire, struct map *known_axes, struct wire_bytes message,
                struct unlinked_graph *graph);
const char *read_declaration(struct wire *wire, struct map *known_axes, struct wire_bytes message,
                             struct values *declarations);

#endif
