/* How ONNX stores the elements of each type that a size may go through. */
#ifndef FORMATS_ONNX_ELEMENTS_H
#define FORMATS_ONNX_ELEMENTS_H

#include "graph/graph.h"

#include <pb.h>

enum integer_coding { CODING_UNSIGNED, CODING_SIGNED, CODING_BOOLEAN };

struct element_format {
    unsigned bits;
    uint32_t field; /* of TensorProto, where the data is not raw */
    pb_wire_type_t wire_type;
    enum integer_coding coding;
    double (*to_real)(uint64_t bits); /* NULL for an integer type */
};

/* NULL for any other type. */
const struct element_format *element_format_of(enum element_type type);

/* Reads the low bits. Returns false if the integer is too large for `value`. */
bool element_to_integer(const struct element_format *format, uint64_t bits, int64_t *value);

double float32_to_real(uint64_t bits);

#endif
