/* What an ONNX file says of its graph's inputs. It all lives in the importer's scratch memory. */
#ifndef FORMATS_ONNX_MODEL_H
#define FORMATS_ONNX_MODEL_H

#include "base/map.h"
#include "import/importer.h"

struct onnx_axis {
    const char *text; /* a name or an expression, or NULL */
    int64_t size;     /* without text; negative if unknown */
};

struct onnx_input {
    const char *name;
    const char *other_type; /* such as "a sequence"; NULL for a tensor */
    bool has_shape;
    struct onnx_axis *axes;
    size_t rank;
};

struct onnx_model {
    struct onnx_input *inputs; /* with distinct names, and no initializer among them */
    size_t input_count;
    const char *ranges; /* as PyTorch's dynamo exporter prints them, or NULL */
};

/* On failure the cause is recorded in the importer. */
bool onnx_decode(struct importer *importer, FILE *file, int64_t size, struct onnx_model *model);

/* Gives the importer the model's stored ranges, and warns of those that are lost. */
void onnx_add_ranges(struct importer *importer, const struct onnx_model *model);

#endif
