#include "formats/onnx/layers.h"

#include "formats/onnx/claim.h"
#include "formats/onnx/fields.h"
#include "formats/onnx/graphs.h"
#include "formats/onnx/operators.h"

struct function_list {
    struct local_function **items;
    size_t count;
};

static void refuse_function(struct wire *wire, const char *op, const char *fault) {
    if (wire_refuse(wire, RULE_BAD_MODEL, "function %s %s", quote(op).text, fault)) {
        report_help(wire->reading->reporter, DAMAGED_GRAPH_HELP);
    }
}

static void declare_function(struct layer_reader *reader, struct wire_bytes message,
                             struct function_list *list) {
    struct wire *wire = reader->wire;
    const struct stored_operator stored = {.domain = wire_find(wire, message, FUNCTION_DOMAIN),
                                           .name = wire_find(wire, message, FUNCTION_NAME),
                                           .overload = wire_find(wire, message, FUNCTION_OVERLOAD)};
    struct operator_name name;
    struct local_function *function = claim_array(wire, wire_kept(wire), 1, sizeof *function);
    struct local_function **items =
        claim_item(wire, &wire->scratch, list->items, list->count, sizeof(struct local_function *));
    if (!function || !items || !name_operator(wire, stored, &name)) {
        return;
    }
    *function = (struct local_function){.op = name.op, .index = list->count, .message = message};
    read_opsets(wire, message, FUNCTION_OPSET, &function->versions);
    items[list->count++] = function;
    list->items = items;
    if (map_add(&reader->functions, &wire->scratch, name.key, function)) {
        refuse_function(wire, name.op, "is defined twice");
    }
}

/* All are declared before any is read, since one may call another that comes later. */
static void read_functions(struct layer_reader *reader, struct wire_bytes model) {
    struct wire *wire = reader->wire;
    struct function_list list = {0};
    for (struct wire_field field; wire_next(wire, &model, &field);) {
        if (wire_holds(wire, &field, MODEL_FUNCTION)) {
            declare_function(reader, field.content, &list);
        }
    }
    struct needs *calls = claim_array(wire, &wire->scratch, list.count, sizeof *calls);
    if (!calls || !list.items) {
        return;
    }
    for (size_t i = 0; i < list.count; i++) {
        reader->within = list.items[i];
        reader->within->calls = &calls[i];
        read_function_body(reader);
    }
    reader->within = NULL;
    const struct order order = order_by_needs(&wire->scratch, calls, list.count);
    if (order.has_cycle) {
        refuse_function(wire, list.items[order.on_cycle]->op,
                        "calls itself, directly or through others");
    }
}

void read_layers(struct wire *wire) {
    const struct wire_bytes model = {0, wire->reading->size};
    struct layer_reader reader = {.wire = wire};
    wire->is_reading_layers = true;
    read_opsets(wire, model, MODEL_OPSET, &reader.versions);
    read_functions(&reader, model);
    wire->reading->model->graph = read_main_graph(&reader, model);
}
