/* A node's attributes, and the defaults of a function's. */
#ifndef FORMATS_ONNX_ATTRIBUTES_H
#define FORMATS_ONNX_ATTRIBUTES_H

#include "formats/onnx/wire.h"

struct stored_attribute {
    struct attribute attribute;
    struct wire_bytes graph; /* of an ATTRIBUTE_GRAPH, for the caller to read */
    const char *fault;       /* such as "has no value", for the caller to report; else NULL */
};

/* `known_axes` is as for resolve_axes. Texts that are too long to be names, or are not UTF-8, are
 * ATTRIBUTE_OTHER, as are lists of tensors, graphs and types. */
struct stored_attribute read_attribute(struct wire *wire, struct map *known_axes,
                                       struct wire_bytes message);

#endif
