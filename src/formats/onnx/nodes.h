/* Nodes, but for their attributes, which may hold graphs. */
#ifndef FORMATS_ONNX_NODES_H
#define FORMATS_ONNX_NODES_H

#include "formats/onnx/wire.h"
#include "graph/link.h"
#include "graph/order.h"

struct local_function {
    struct function function;
    const char *op;
    size_t index; /* in the file's order */
    struct wire_bytes message;
    struct map versions; /* as read_opsets fills it */
    struct needs *calls; /* the indices of the functions that it calls */
};

/* What the nodes of a file share. */
struct layer_reader {
    struct wire *wire;
    struct map versions;           /* the model's, as read_opsets fills it */
    struct map functions;          /* from an operator's key to its local_function */
    struct local_function *within; /* whose body is being read, or NULL */
    struct map known_axes;         /* as for resolve_axes */
    size_t node_count;             /* in all graphs and functions */
};

/* The part of a message from its first attribute to its last. */
struct attribute_fields {
    struct wire_bytes bytes;
    size_t count;
};

/* Fills in `node`, unless the wire fails, and returns what is left to read. */
struct attribute_fields read_node(struct layer_reader *reader, struct wire_bytes message,
                                  struct unlinked_node *node);

#endif
