/* What a file declares of a value: its name, its type and its shape. */
#ifndef FORMATS_ONNX_TYPES_H
#define FORMATS_ONNX_TYPES_H

#include "formats/onnx/wire.h"

/* These read a TypeProto and a ValueInfoProto into `value`. An axis that has a name is left with
 * only its text, so that a value that is dropped adds no symbol to the model. */
void read_type(struct wire *wire, struct wire_bytes message, struct value *value);
void read_value_info(struct wire *wire, struct wire_bytes message, struct value *value);

/* Gives those axes their sizes. `known` maps each text to its axis, and starts empty. */
void resolve_axes(struct wire *wire, struct map *known, struct value *value);

/* ELEMENT_UNKNOWN if no type can have this number. */
enum element_type element_type_of(uint64_t number);

#endif
