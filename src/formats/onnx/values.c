#include "formats/onnx/values.h"

#include "formats/onnx/claim.h"
#include "formats/onnx/types.h"

void add_value(struct wire *wire, struct values *values, struct value *value) {
    struct value **items =
        claim_item(wire, &wire->scratch, values->items, values->count, sizeof(struct value *));
    if (items) {
        items[values->count++] = value;
        values->items = items;
    }
}

void add_input(struct wire *wire, struct unlinked_graph *graph, const struct value *input) {
    const struct value **inputs = claim_item(wire, &wire->scratch, graph->inputs,
                                             graph->input_count, sizeof(const struct value *));
    if (inputs && input) {
        inputs[graph->input_count++] = input;
        graph->inputs = inputs;
    }
}

void read_input(struct wire *wire, struct map *known_axes, struct wire_bytes message,
                struct unlinked_graph *graph) {
    struct value *input = model_value(wire->reading->model, "");
    if (input) {
        read_value_info(wire, message, input);
        resolve_axes(wire, known_axes, input);
        add_input(wire, graph, input);
    }
}

const char *read_declaration(struct wire *wire, struct map *known_axes, struct wire_bytes message,
                             struct values *declarations) {
    struct value *declared = claim_array(wire, &wire->scratch, 1, sizeof *declared);
    if (!declared) {
        return NULL;
    }
    read_value_info(wire, message, declared);
    resolve_axes(wire, known_axes, declared);
    add_value(wire, declarations, declared);
    return declared->name;
}

void add_weight(struct wire *wire, struct stored_tensor tensor, struct unlinked_graph *graph) {
    struct model *model = wire->reading->model;
    const struct constant *constant = tensor.constant;
    const char *name = constant ? claim_text(wire, wire_kept(wire), tensor.name) : NULL;
    struct value *weight = name ? model_value(model, name) : NULL;
    struct stored_axis *axes =
        weight ? claim_array(wire, wire_kept(wire), constant->rank, sizeof *axes) : NULL;
    if (!axes) {
        return;
    }
    if (tensor.fault &&
        wire_refuse(wire, RULE_BAD_MODEL, "weight %s %s", quote(name).text, tensor.fault)) {
        report_help(wire->reading->reporter, DAMAGED_GRAPH_HELP);
    }
    for (size_t i = 0; i < constant->rank; i++) {
        axes[i].size = expr_integer(&model->algebra, constant->sizes[i]);
    }
    weight->kind = VALUE_TENSOR;
    weight->type = constant->type;
    weight->has_shape = true;
    weight->is_weight = true;
    weight->axes = axes;
    weight->rank = constant->rank;
    weight->constant = constant;
    add_value(wire, &graph->weights, weight);
}

void add_name(struct wire *wire, struct names *names, const char *name) {
    const char **items =
        name ? claim_item(wire, &wire->scratch, names->items, names->count, sizeof *items) : NULL;
    if (items) {
        items[names->count++] = name;
        names->items = items;
    }
}
