/* The tensors that a file holds: always their shapes, and the data of small ones. */
#ifndef FORMATS_ONNX_TENSORS_H
#define FORMATS_ONNX_TENSORS_H

#include "formats/onnx/wire.h"

struct stored_tensor {
    struct constant *constant; /* NULL after a failure of the wire */
    struct wire_bytes name;
    const char *fault; /* such as "has a negative size", for the caller to report; else NULL */
};

struct stored_tensor read_tensor(struct wire *wire, struct wire_bytes message);

/* Its data is never read. */
struct stored_tensor read_sparse_tensor(struct wire *wire, struct wire_bytes message);

#endif
