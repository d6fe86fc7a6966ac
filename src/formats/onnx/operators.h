/* What a node's operator stands for: its full name, its version, and any function behind it. */
#ifndef FORMATS_ONNX_OPERATORS_H
#define FORMATS_ONNX_OPERATORS_H

#include "formats/onnx/wire.h"

/* As a node or a function has it. A field that is absent is empty. */
struct stored_operator {
    struct wire_bytes domain;
    struct wire_bytes name;
    struct wire_bytes overload;
};

struct operator_name {
    const char *op;     /* as in struct node, and in the model's memory */
    const char *domain; /* empty for the standard's */
    const char *key;    /* the same for a function and its calls, and for nothing else */
};

/* Returns false on failure. */
bool name_operator(struct wire *wire, struct stored_operator stored, struct operator_name *name);

/* Adds the operator sets that the fields of this number import to `versions`, which maps a domain
 * to an int64_t. */
void read_opsets(struct wire *wire, struct wire_bytes message, uint32_t number,
                 struct map *versions);

#endif
