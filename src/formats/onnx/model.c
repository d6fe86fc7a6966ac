/* Decodes the few messages of onnx.proto that describe inputs. As in any protobuf, fields come in
 * any order, the last of a scalar or a oneof wins, and the parts of a repeated message merge. */
#include "formats/onnx/model.h"

#include "base/quote.h"
#include "base/text.h"
#include "formats/onnx/wire.h"
#include "import/symbols.h"

enum { MODEL_IR_VERSION = 1, MODEL_PRODUCER = 2, MODEL_GRAPH = 7, MODEL_OPSET = 8 };
enum {
    GRAPH_NODE = 1,
    GRAPH_INITIALIZER = 5,
    GRAPH_INPUT = 11,
    GRAPH_SPARSE_INITIALIZER = 15,
    GRAPH_METADATA = 16
};
enum { TENSOR_NAME = 8, SPARSE_TENSOR_VALUES = 1 };
enum { VALUE_NAME = 1, VALUE_TYPE = 2 };
enum { TYPE_TENSOR = 1, TENSOR_TYPE_SHAPE = 2, SHAPE_DIM = 1 };
enum { DIM_VALUE = 1, DIM_PARAM = 2 };
enum { ENTRY_KEY = 1, ENTRY_VALUE = 2 };

enum { MAX_LABEL_BYTES = 64 };

#define RANGES_KEY "pkg.torch.export.ExportedProgram.range_constraints"

/* By field number in TypeProto. */
static const char *const OTHER_TYPES[] = {[4] = "a sequence",
                                          [5] = "a map",
                                          [7] = "an opaque value",
                                          [8] = "a sparse tensor",
                                          [9] = "an optional value"};

struct decoder {
    struct wire wire;
    struct onnx_model *model;
    struct map inputs;
    struct map initializers;
};

static bool holds(struct wire *wire, const struct wire_field *field, uint32_t number) {
    return wire_is(wire, field, number, PB_WT_STRING);
}

/* The content of a string field, which is empty if the message lacks it. */
static struct wire_bytes find_string(struct wire *wire, struct wire_bytes message,
                                     uint32_t number) {
    struct wire_bytes found = {message.start, message.start};
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (holds(wire, &field, number)) {
            found = field.content;
        }
    }
    return found;
}

static struct onnx_axis axis_from_text(const char *text) {
    if (!text || is_placeholder(text)) {
        return (struct onnx_axis){.size = -1};
    }
    int64_t size = 0;
    return parse_integer(text, &size) ? (struct onnx_axis){.size = size}
                                      : (struct onnx_axis){.text = text};
}

static struct onnx_axis decode_dim(struct wire *wire, struct wire_bytes message) {
    struct onnx_axis axis = {.size = -1};
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (wire_is(wire, &field, DIM_VALUE, PB_WT_VARINT)) {
            const bool is_negative = field.integer > INT64_MAX;
            axis = (struct onnx_axis){.size = is_negative ? -1 : (int64_t)field.integer};
        } else if (holds(wire, &field, DIM_PARAM)) {
            axis = axis_from_text(wire_formula(wire, field.content));
        }
    }
    return axis;
}

static void decode_shape(struct wire *wire, struct wire_bytes message, struct onnx_input *input) {
    input->has_shape = true;
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (holds(wire, &field, SHAPE_DIM)) {
            struct onnx_axis *axes = wire_grow(wire, input->axes, input->rank, sizeof *axes);
            if (axes) {
                axes[input->rank++] = decode_dim(wire, field.content);
                input->axes = axes;
            }
        }
    }
}

static void decode_tensor_type(struct wire *wire, struct wire_bytes message,
                               struct onnx_input *input) {
    input->other_type = NULL;
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (holds(wire, &field, TENSOR_TYPE_SHAPE)) {
            decode_shape(wire, field.content, input);
        }
    }
}

static void decode_type(struct wire *wire, struct wire_bytes message, struct onnx_input *input) {
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (holds(wire, &field, TYPE_TENSOR)) {
            decode_tensor_type(wire, field.content, input);
        } else if (field.number < COUNT_OF(OTHER_TYPES) && OTHER_TYPES[field.number]) {
            *input =
                (struct onnx_input){.name = input->name, .other_type = OTHER_TYPES[field.number]};
        }
    }
}

/* The protobuf is whole, so this is the fault of what wrote it. A NULL name is a missing one. */
static void refuse_input(struct wire *wire, const char *name, int64_t offset) {
    struct reporter *reporter = wire->importer->reporter;
    if (wire->failed) {
        return;
    }
    if (!wire->is_onnx) {
        wire_fault(wire, offset, "an input has no name");
        return;
    }
    wire->failed = true;
    report(reporter, RULE_BAD_MODEL, at_origin(0), "at byte %lld of the ONNX model, %s%s",
           (long long)offset, name ? "a second input is named " : "an input has no name",
           name ? quote(name).text : "");
    report_help(reporter, "give each input a name of its own, and export the model again");
}

static void add_input(struct decoder *decoder, struct onnx_input input, int64_t offset) {
    struct wire *wire = &decoder->wire;
    struct onnx_model *model = decoder->model;
    if (!input.name || !*input.name) {
        refuse_input(wire, NULL, offset);
    } else if (map_add(&decoder->inputs, &wire->importer->scratch, input.name, input.name)) {
        refuse_input(wire, input.name, offset);
    }
    struct onnx_input *inputs = wire_grow(wire, model->inputs, model->input_count, sizeof input);
    if (inputs) {
        inputs[model->input_count++] = input;
        model->inputs = inputs;
        wire->is_onnx = true;
    }
}

static struct onnx_input decode_input(struct wire *wire, struct wire_bytes message) {
    struct onnx_input input = {0};
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (holds(wire, &field, VALUE_NAME)) {
            input.name = wire_text(wire, field.content);
        } else if (holds(wire, &field, VALUE_TYPE)) {
            decode_type(wire, field.content, &input);
        }
    }
    return input;
}

static void decode_initializer(struct decoder *decoder, struct wire_bytes message) {
    struct wire *wire = &decoder->wire;
    const char *name = wire_text(wire, find_string(wire, message, TENSOR_NAME));
    if (name) {
        map_add(&decoder->initializers, &wire->importer->scratch, name, name);
    }
}

static void decode_sparse_initializer(struct decoder *decoder, struct wire_bytes message) {
    for (struct wire_field field; wire_next(&decoder->wire, &message, &field);) {
        if (holds(&decoder->wire, &field, SPARSE_TENSOR_VALUES)) {
            decode_initializer(decoder, field.content);
        }
    }
}

static void decode_metadata(struct decoder *decoder, struct wire_bytes message) {
    struct wire *wire = &decoder->wire;
    if (wire_equals(wire, find_string(wire, message, ENTRY_KEY), RANGES_KEY)) {
        decoder->model->ranges = wire_formula(wire, find_string(wire, message, ENTRY_VALUE));
    }
}

static void decode_graph(struct decoder *decoder, struct wire_bytes message) {
    struct wire *wire = &decoder->wire;
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (holds(wire, &field, GRAPH_NODE)) {
            continue; /* with its constants and subgraphs */
        }
        if (holds(wire, &field, GRAPH_INPUT)) {
            add_input(decoder, decode_input(wire, field.content), field.offset);
        } else if (holds(wire, &field, GRAPH_INITIALIZER)) {
            decode_initializer(decoder, field.content);
        } else if (holds(wire, &field, GRAPH_SPARSE_INITIALIZER)) {
            decode_sparse_initializer(decoder, field.content);
        } else if (holds(wire, &field, GRAPH_METADATA)) {
            decode_metadata(decoder, field.content);
        }
    }
}

/* Looks at the tag alone, so that it also knows a graph that was cut short. */
static bool graph_is_next(struct wire *wire, struct wire_bytes rest) {
    static const char TAG[] = {MODEL_GRAPH << 3 | PB_WT_STRING, '\0'};
    return rest.start < rest.end &&
           wire_equals(wire, (struct wire_bytes){rest.start, rest.start + 1}, TAG);
}

/* Protobuf has no signature, so a file counts as ONNX once it shows an input, or an IR version and
 * then a graph, a producer or an operator set. The last two are short, unlike what TensorFlow and
 * Core ML keep under those numbers. */
static void decode_model(struct decoder *decoder) {
    struct wire *wire = &decoder->wire;
    struct wire_bytes message = {0, wire->size};
    bool has_version = false;
    bool has_graph = false;
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (wire_is(wire, &field, MODEL_IR_VERSION, PB_WT_VARINT)) {
            has_version = true;
        } else if (holds(wire, &field, MODEL_GRAPH)) {
            has_graph = true;
            decode_graph(decoder, field.content);
        } else if (holds(wire, &field, MODEL_PRODUCER) || holds(wire, &field, MODEL_OPSET)) {
            wire->is_onnx |=
                has_version && field.content.end - field.content.start < MAX_LABEL_BYTES;
        }
        wire->is_onnx |= has_version && (has_graph || graph_is_next(wire, message));
    }
    if (!has_graph || !wire->is_onnx) {
        wire_fault(wire, wire->size,
                   has_graph ? "the protobuf ends with no IR version"
                             : "the protobuf ends with no graph");
    }
}

/* Files before IR version 4, and some since, list their weights among the inputs. */
static void drop_initializers(struct decoder *decoder) {
    struct onnx_model *model = decoder->model;
    size_t kept = 0;
    for (size_t i = 0; i < model->input_count; i++) {
        if (!map_get(&decoder->initializers, model->inputs[i].name)) {
            model->inputs[kept++] = model->inputs[i];
        }
    }
    model->input_count = kept;
}

bool onnx_decode(struct importer *importer, FILE *file, int64_t size, struct onnx_model *model) {
    *model = (struct onnx_model){0};
    struct decoder decoder = {.wire = {.importer = importer, .file = file, .size = size},
                              .model = model};
    decode_model(&decoder);
    if (decoder.wire.failed || importer->scratch.failed) {
        return false;
    }
    drop_initializers(&decoder);
    return true;
}
