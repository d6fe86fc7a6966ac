#include "formats/onnx/graphs.h"

#include "formats/onnx/attributes.h"
#include "formats/onnx/claim.h"
#include "formats/onnx/fields.h"
#include "formats/onnx/values.h"

static void read_graph(struct layer_reader *reader, struct wire_bytes message, size_t depth,
                       struct unlinked_graph *graph);

static const struct graph *read_subgraph(struct layer_reader *reader, struct wire_bytes message,
                                         size_t depth, struct unlinked_node *owner) {
    struct wire *wire = reader->wire;
    if (depth > MAX_GRAPH_DEPTH) {
        wire_refuse(wire, RULE_LIMIT_EXCEEDED,
                    "at %s, subgraphs nest deeper than the limit of %d levels",
                    label_of_unlinked(owner).text, MAX_GRAPH_DEPTH);
    }
    struct graph *graph = claim_array(wire, wire_kept(wire), 1, sizeof *graph);
    struct unlinked_graph *subgraphs = claim_item(wire, &wire->scratch, owner->subgraphs,
                                                  owner->subgraph_count, sizeof *subgraphs);
    if (subgraphs) {
        owner->subgraphs = subgraphs;
        subgraphs[owner->subgraph_count].graph = graph;
        read_graph(reader, message, depth, &subgraphs[owner->subgraph_count++]);
    }
    return graph;
}

static const char *fault_of(struct layer_reader *reader, const struct stored_attribute *stored,
                            struct map *earlier) {
    const struct attribute *attribute = &stored->attribute;
    if (!*attribute->name) {
        return "has no name";
    }
    if (earlier && map_add(earlier, &reader->wire->scratch, attribute->name, attribute->name)) {
        return "is given twice";
    }
    if (attribute->kind == ATTRIBUTE_REFERENCE && !reader->within) {
        return "refers to an attribute of a function, but is in none";
    }
    return stored->fault;
}

/* Reads the fields of this number into `owner`, which is in a graph at this depth. */
static void read_attributes(struct layer_reader *reader, struct attribute_fields fields,
                            uint32_t number, size_t depth, struct unlinked_node *owner) {
    struct wire *wire = reader->wire;
    struct attribute *attributes =
        fields.count ? claim_array(wire, wire_kept(wire), fields.count, sizeof *attributes) : NULL;
    struct map names = {0};
    size_t count = 0;
    struct wire_field field;
    while (attributes && count < fields.count && wire_next(wire, &fields.bytes, &field)) {
        if (!wire_holds(wire, &field, number)) {
            continue;
        }
        struct stored_attribute stored = read_attribute(wire, &reader->known_axes, field.content);
        if (!wire_is_sound(wire)) {
            return;
        }
        const char *fault = fault_of(reader, &stored, fields.count > 1 ? &names : NULL);
        if (fault) {
            wire_refuse(wire, RULE_BAD_MODEL, "attribute %s of %s %s",
                        quote(stored.attribute.name).text, label_of_unlinked(owner).text, fault);
            report_help(wire->reading->reporter, DAMAGED_GRAPH_HELP);
        } else if (stored.attribute.kind == ATTRIBUTE_GRAPH) {
            stored.attribute.graph = read_subgraph(reader, stored.graph, depth + 1, owner);
        }
        attributes[count++] = stored.attribute;
        owner->node->attributes = attributes;
        owner->node->attribute_count = count;
    }
}

static void add_node(struct layer_reader *reader, struct wire_bytes message, size_t depth,
                     struct unlinked_graph *graph) {
    struct wire *wire = reader->wire;
    if (++reader->node_count > MAX_NODES) {
        wire_refuse(wire, RULE_LIMIT_EXCEEDED, "the model has more than the limit of %d nodes",
                    MAX_NODES);
    }
    struct unlinked_node *nodes =
        claim_item(wire, &wire->scratch, graph->nodes, graph->node_count, sizeof *nodes);
    if (nodes) {
        struct unlinked_node *node = &nodes[graph->node_count++];
        graph->nodes = nodes;
        read_attributes(reader, read_node(reader, message, node), NODE_ATTRIBUTE, depth, node);
    }
}

static void read_graph(struct layer_reader *reader, struct wire_bytes message, size_t depth,
                       struct unlinked_graph *graph) {
    struct wire *wire = reader->wire;
    struct values outputs = {0};
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (wire_holds(wire, &field, GRAPH_NODE)) {
            add_node(reader, field.content, depth, graph);
        } else if (wire_holds(wire, &field, GRAPH_INITIALIZER)) {
            add_weight(wire, read_tensor(wire, field.content), graph);
        } else if (wire_holds(wire, &field, GRAPH_SPARSE_INITIALIZER)) {
            add_weight(wire, read_sparse_tensor(wire, field.content), graph);
        } else if (depth > 0 && wire_holds(wire, &field, GRAPH_INPUT)) {
            read_input(wire, &reader->known_axes, field.content, graph);
        } else if (wire_holds(wire, &field, GRAPH_OUTPUT)) {
            add_name(wire, &graph->outputs,
                     read_declaration(wire, &reader->known_axes, field.content, &outputs));
        } else if (wire_holds(wire, &field, GRAPH_VALUE_INFO)) {
            read_declaration(wire, &reader->known_axes, field.content, &graph->declarations);
        }
    }
    /* These come last, so that they prevail over a stale value_info. */
    for (size_t i = 0; i < outputs.count; i++) {
        add_value(wire, &graph->declarations, outputs.items[i]);
    }
}

static void link_or_fail(struct wire *wire, const struct unlinked_graph *graph) {
    const struct reading *reading = wire->reading;
    wire->failed = !wire_is_sound(wire) ||
                   !link_graph(reading->model, &wire->scratch, reading->reporter, graph);
}

const struct graph *read_main_graph(struct layer_reader *reader, struct wire_bytes model) {
    struct wire *wire = reader->wire;
    const struct argument *arguments = &wire->reading->model->arguments;
    struct unlinked_graph graph = {.graph =
                                       claim_array(wire, wire_kept(wire), 1, sizeof(struct graph))};
    for (size_t i = 0; i < arguments->child_count; i++) {
        add_input(wire, &graph, arguments->children[i]->value);
    }
    for (struct wire_field field; wire_next(wire, &model, &field);) {
        if (wire_holds(wire, &field, MODEL_GRAPH)) {
            read_graph(reader, field.content, 0, &graph);
        }
    }
    link_or_fail(wire, &graph);
    return wire->failed ? NULL : graph.graph;
}

/* They are read as the attributes of a node that stands for the function. A graph among them can
 * take nothing from outside. */
static void read_defaults(struct layer_reader *reader, struct attribute_fields fields) {
    struct wire *wire = reader->wire;
    struct node node = {.name = reader->within->op, .op = "function"};
    struct unlinked_node owner = {.node = &node};
    read_attributes(reader, fields, FUNCTION_DEFAULT, 0, &owner);
    for (size_t i = 0; i < owner.subgraph_count; i++) {
        link_or_fail(wire, &owner.subgraphs[i]);
    }
    reader->within->function.defaults = node.attributes;
    reader->within->function.default_count = node.attribute_count;
}

void read_function_body(struct layer_reader *reader) {
    struct wire *wire = reader->wire;
    struct wire_bytes message = reader->within->message;
    struct unlinked_graph body = {.graph = &reader->within->function.body};
    struct attribute_fields defaults = {.bytes = message};
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (wire_holds(wire, &field, FUNCTION_NODE)) {
            add_node(reader, field.content, 0, &body);
        } else if (wire_holds(wire, &field, FUNCTION_INPUT)) {
            const char *name = claim_text(wire, wire_kept(wire), field.content);
            add_input(wire, &body, model_value(wire->reading->model, name));
        } else if (wire_holds(wire, &field, FUNCTION_OUTPUT)) {
            add_name(wire, &body.outputs, claim_text(wire, &wire->scratch, field.content));
        } else if (wire_holds(wire, &field, FUNCTION_VALUE_INFO)) {
            read_declaration(wire, &reader->known_axes, field.content, &body.declarations);
        } else if (wire_holds(wire, &field, FUNCTION_DEFAULT)) {
            defaults.count++;
        }
    }
    read_defaults(reader, defaults);
    link_or_fail(wire, &body);
}
