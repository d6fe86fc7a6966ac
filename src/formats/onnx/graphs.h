/* Graphs and the bodies of functions, with their subgraphs. */
#ifndef FORMATS_ONNX_GRAPHS_H
#define FORMATS_ONNX_GRAPHS_H

#include "formats/onnx/nodes.h"

/* Reads the graph of a whole ModelProto. Its inputs are the model's arguments. NULL on failure. */
const struct graph *read_main_graph(struct layer_reader *reader, struct wire_bytes model);

/* Reads the body of `reader->within`, and gives it its defaults. */
void read_function_body(struct layer_reader *reader);

#endif
