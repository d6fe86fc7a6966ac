#include "formats/onnx/interface.h"

#include "base/quote.h"
#include "formats/onnx/claim.h"
#include "formats/onnx/fields.h"
#include "formats/onnx/ranges.h"
#include "formats/onnx/types.h"

enum { MAX_LABEL_BYTES = 64, FIRST_IR_WITH_DEFAULTS = 4 };

struct interface {
    struct wire *wire;
    struct value **inputs;
    size_t input_count;
    struct map inputs_by_name;
    struct map weight_names;
    const char *ranges;
    uint64_t ir_version;
};

/* The protobuf is whole, so this is the fault of what wrote it. */
static void refuse_input(struct wire *wire, const char *name, int64_t offset) {
    if (!wire->is_onnx) {
        wire_fault(wire, offset, "an input has no name");
    } else if (wire_refuse(wire, RULE_BAD_MODEL, "at byte %lld of the ONNX model, %s%s",
                           (long long)offset,
                           *name ? "a second input is named " : "an input has no name",
                           *name ? quote(name).text : "")) {
        report_help(wire->reading->reporter,
                    "give each input a name of its own, and export the model again");
    }
}

static void read_input(struct interface *interface, const struct wire_field *field) {
    struct wire *wire = interface->wire;
    struct value *input = model_value(wire->reading->model, "");
    if (!input) {
        wire->failed = true;
        return;
    }
    read_value_info(wire, field->content, input);
    if (!*input->name || map_add(&interface->inputs_by_name, &wire->scratch, input->name, input)) {
        refuse_input(wire, input->name, field->offset);
    }
    struct value **inputs = claim_item(wire, &wire->scratch, interface->inputs,
                                       interface->input_count, sizeof(struct value *));
    if (inputs) {
        inputs[interface->input_count++] = input;
        interface->inputs = inputs;
        wire->is_onnx = true;
    }
}

static void read_weight_name(struct interface *interface, struct wire_bytes tensor) {
    struct wire *wire = interface->wire;
    const char *name = claim_text(wire, &wire->scratch, wire_find(wire, tensor, TENSOR_NAME));
    if (name) {
        map_add(&interface->weight_names, &wire->scratch, name, name);
    }
}

static void read_metadata(struct interface *interface, struct wire_bytes entry) {
    struct wire *wire = interface->wire;
    if (wire_equals(wire, wire_find(wire, entry, ENTRY_KEY), RANGES_KEY)) {
        interface->ranges = claim_formula(wire, wire_find(wire, entry, ENTRY_VALUE));
    }
}

static void scan_graph(struct interface *interface, struct wire_bytes message) {
    struct wire *wire = interface->wire;
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (wire_holds(wire, &field, GRAPH_NODE)) {
            continue; /* with its constants and subgraphs */
        }
        if (wire_holds(wire, &field, GRAPH_INPUT)) {
            read_input(interface, &field);
        } else if (wire_holds(wire, &field, GRAPH_INITIALIZER)) {
            read_weight_name(interface, field.content);
        } else if (wire_holds(wire, &field, GRAPH_SPARSE_INITIALIZER)) {
            read_weight_name(interface, wire_find(wire, field.content, SPARSE_VALUES));
        } else if (wire_holds(wire, &field, GRAPH_METADATA)) {
            read_metadata(interface, field.content);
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
static void scan_model(struct interface *interface) {
    struct wire *wire = interface->wire;
    struct wire_bytes message = {0, wire->reading->size};
    bool has_version = false;
    bool has_graph = false;
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (wire_is(wire, &field, MODEL_IR_VERSION, PB_WT_VARINT)) {
            has_version = true;
            interface->ir_version = field.bits;
        } else if (wire_holds(wire, &field, MODEL_GRAPH)) {
            has_graph = true;
            scan_graph(interface, field.content);
        } else if (wire_holds(wire, &field, MODEL_PRODUCER) ||
                   wire_holds(wire, &field, MODEL_OPSET)) {
            wire->is_onnx |= has_version && wire_length(field.content) < MAX_LABEL_BYTES;
        }
        wire->is_onnx |= has_version && (has_graph || graph_is_next(wire, message));
    }
    if (!has_graph || !wire->is_onnx) {
        wire_fault(wire, wire->reading->size,
                   has_graph ? "the protobuf ends with no IR version"
                             : "the protobuf ends with no graph");
    }
}

/* Files before IR version 4, and some since, list their weights among the inputs. Only in
 * the latter may a caller give one. */
static void add_arguments(const struct interface *interface) {
    struct wire *wire = interface->wire;
    struct model *model = wire->reading->model;
    const bool keeps_defaults =
        wire->reading->depth == READ_LAYERS && interface->ir_version >= FIRST_IR_WITH_DEFAULTS;
    struct map known_axes = {0};
    for (size_t i = 0; i < interface->input_count && wire_is_sound(wire); i++) {
        struct value *input = interface->inputs[i];
        const bool is_weight = map_get(&interface->weight_names, input->name) != NULL;
        struct argument *argument =
            is_weight && !keeps_defaults
                ? NULL
                : add_argument(model, is_weight ? &model->defaulted : &model->arguments,
                               ARGUMENT_LEAF, input->name);
        if (argument) {
            resolve_axes(wire, &known_axes, input);
            argument->value = input;
        }
    }
}

const char *read_interface(struct wire *wire) {
    struct interface interface = {.wire = wire};
    scan_model(&interface);
    add_arguments(&interface);
    return wire_is_sound(wire) ? interface.ranges : NULL;
}
