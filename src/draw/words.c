#include "draw/forms.h"

#include <inttypes.h>

const char *element_type_word(enum element_type type) {
    static const char *const words[] = {NULL,
                                        "float32",
                                        "uint8",
                                        "int8",
                                        "uint16",
                                        "int16",
                                        "int32",
                                        "int64",
                                        "string",
                                        "bool",
                                        "float16",
                                        "float64",
                                        "uint32",
                                        "uint64",
                                        "complex64",
                                        "complex128",
                                        "bfloat16",
                                        "float8e4m3fn",
                                        "float8e4m3fnuz",
                                        "float8e5m2",
                                        "float8e5m2fnuz",
                                        "uint4",
                                        "int4",
                                        "float4e2m1",
                                        "float8e8m0",
                                        "uint2",
                                        "int2"};
    return (size_t)type < COUNT_OF(words) ? words[type] : NULL;
}

const char *layer_state_word(enum layer_state state) {
    return state == STATE_FAILS ? "fails" : state == STATE_UNDECIDED ? "undecided" : NULL;
}

const char *verdict_word(dynshape_proof_verdict verdict) {
    return verdict == DYNSHAPE_PROOF_HOLDS   ? "holds"
           : verdict == DYNSHAPE_PROOF_FAILS ? "fails"
                                             : "undecided";
}

void write_view_shape(struct buffer *out, const struct view_tensor *tensor) {
    const struct view_shape *shape = &tensor->shape;
    if (!shape->has_rank) {
        buffer_char(out, '?');
        return;
    }
    buffer_string(out, shape->is_guess ? "~[" : "[");
    for (size_t i = 0; i < shape->rank; i++) {
        buffer_string(out, i ? ", " : "");
        buffer_string(out, shape->sizes[i] ? shape->sizes[i] : "?");
    }
    buffer_char(out, ']');
}

void write_layer_shapes(struct buffer *out, const struct layer *layer) {
    const char *separator = "";
    if (layer->kind == LAYER_OUTPUT && layer->operands[0].tensor) {
        write_view_shape(out, layer->operands[0].tensor);
    }
    for (size_t i = 0; i < layer->output_count; i++) {
        if (layer->outputs[i]) {
            buffer_string(out, separator);
            write_view_shape(out, layer->outputs[i]);
            separator = ", ";
        }
    }
}

void write_count(struct buffer *out, int64_t count) {
    if (count >= 1000) {
        write_count(out, count / 1000);
    }
    buffer_format(out, count >= 1000 ? ",%03" PRId64 : "%" PRId64, count % 1000);
}
