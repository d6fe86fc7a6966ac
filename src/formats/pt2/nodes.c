#include "formats/pt2/nodes.h"

#include "base/quote.h"
#include "formats/pt2/attributes.h"
#include "formats/pt2/labels.h"
#include "formats/pt2/sizes.h"

/* Stands for a constant or a None among a graph's inputs or outputs, which go by position. */
static const struct value *nameless_value(struct pt2_reader *reader, const json_value *argument) {
    const json_value *content = json_first(argument);
    const bool is_wrapped = json_type_of(content) == JSON_OBJECT; /* as in a SymInt */
    const json_value *literal = is_wrapped ? json_first(content) : content;
    const struct expr *number = json_get(argument, "as_none") ? NULL : pt2_literal(reader, literal);
    struct value *value = model_value(reader->model, "");
    struct stored_axis *axis = ARENA_NEW(&reader->model->arena, struct stored_axis);
    if (!value || !axis) {
        return NULL;
    }
    value->kind = number ? VALUE_SCALAR : VALUE_OTHER;
    if (number) {
        value->type = json_type_of(literal) == JSON_BOOLEAN ? ELEMENT_BOOL
                      : number->is_real                     ? ELEMENT_FLOAT64
                                                            : ELEMENT_INT64;
        axis->size = number;
        value->has_shape = true;
        value->axes = axis;
        value->rank = 1;
    }
    return value;
}

bool pt2_add_output(struct pt2_scope *scope, const json_value *argument, struct graph *graph) {
    const struct pt2_mention mention = pt2_mention_in(argument);
    const struct value *value = mention.is_named ? pt2_use(scope, VALUE_UNSTATED, mention.name)
                                                 : nameless_value(scope->reader, argument);
    return value && pt2_append(scope->reader, &graph->outputs, &graph->output_count, value);
}

static bool add_input(struct pt2_scope *scope, const json_value *argument, struct graph *graph) {
    const struct pt2_mention mention = pt2_mention_in(argument);
    const struct value *value = mention.is_named ? pt2_define(scope, mention.sort, mention.name)
                                                 : nameless_value(scope->reader, argument);
    return value && pt2_append(scope->reader, &graph->inputs, &graph->input_count, value);
}

static bool read_nodes(struct pt2_scope *scope, struct graph *graph, size_t depth);

static const struct graph *read_subgraph(struct pt2_reader *reader, const json_value *body,
                                         size_t depth) {
    if (depth > MAX_GRAPH_DEPTH) {
        report(reader->reporter, RULE_LIMIT_EXCEEDED, at_origin(0),
               "at the node %s, subgraphs are nested deeper than the limit of %d",
               quote(reader->node).text, MAX_GRAPH_DEPTH);
        return NULL;
    }
    struct pt2_scope scope = pt2_scope_of(reader, body);
    struct graph *graph = ARENA_NEW(&reader->model->arena, struct graph);
    const json_value *inputs = pt2_array(reader, body, "inputs");
    const json_value *outputs = inputs ? pt2_array(reader, body, "outputs") : NULL;
    bool is_sound = graph && outputs;
    JSON_FOR_EACH (input, inputs) {
        is_sound = is_sound && add_input(&scope, input, graph);
    }
    is_sound = is_sound && read_nodes(&scope, graph, depth);
    JSON_FOR_EACH (output, outputs) {
        is_sound = is_sound && pt2_add_output(&scope, output, graph);
    }
    return is_sound ? graph : NULL;
}

static bool read_argument(struct pt2_scope *scope, const json_value *argument, size_t depth,
                          struct attribute *attribute) {
    const json_value *subgraph = json_get(argument, "as_graph");
    if (!subgraph) {
        return pt2_read_attribute(scope, argument, attribute);
    }
    attribute->kind = ATTRIBUTE_GRAPH;
    attribute->count = 1;
    attribute->graph = read_subgraph(scope->reader, json_get(subgraph, "graph"), depth + 1);
    return attribute->graph != NULL;
}

static bool add_tensors(struct pt2_reader *reader, const struct attribute *attribute,
                        struct node *node) {
    const bool has_tensors =
        attribute->kind == ATTRIBUTE_VALUE || attribute->kind == ATTRIBUTE_VALUES;
    for (size_t i = 0; has_tensors && i < attribute->count; i++) {
        if (!pt2_append(reader, &node->inputs, &node->input_count, attribute->values[i])) {
            return false;
        }
    }
    return true;
}

static bool read_arguments(struct pt2_scope *scope, const json_value *stored, size_t depth,
                           struct node *node) {
    struct pt2_reader *reader = scope->reader;
    const json_value *inputs = pt2_array(reader, stored, "inputs");
    struct attribute *attributes =
        ARENA_ARRAY(&reader->model->arena, struct attribute, json_count(inputs));
    if (!inputs || !attributes) {
        return false;
    }
    node->attributes = attributes;
    JSON_FOR_EACH (input, inputs) {
        const size_t position = node->attribute_count++;
        const char *name = json_string(json_get(input, "name"));
        struct attribute *attribute = &attributes[position];
        attribute->name =
            name && *name ? pt2_keep(reader, name) : pt2_position_name(reader, "", position);
        if (!attribute->name || !read_argument(scope, json_get(input, "arg"), depth, attribute) ||
            !add_tensors(reader, attribute, node)) {
            return false;
        }
    }
    return true;
}

static bool add_result(struct pt2_scope *scope, struct pt2_mention mention, struct node *node) {
    struct value *value = mention.is_named ? pt2_define(scope, mention.sort, mention.name) : NULL;
    if (value) {
        value->producer = node;
    }
    return (value || !mention.is_named) &&
           pt2_append(scope->reader, &node->outputs, &node->output_count, value);
}

/* A tuple is several outputs, and a list one with several tensors. Both are flattened. */
static bool read_results(struct pt2_scope *scope, const json_value *stored, struct node *node) {
    const json_value *outputs = pt2_array(scope->reader, stored, "outputs");
    bool is_sound = outputs != NULL;
    JSON_FOR_EACH (output, outputs) {
        const json_value *list = json_get(output, "as_tensors");
        JSON_FOR_EACH (item, list) {
            const char *name = json_string(json_get(item, "name"));
            is_sound =
                is_sound && add_result(scope, (struct pt2_mention){true, PT2_TENSOR, name}, node);
        }
        is_sound = is_sound && (list || add_result(scope, pt2_mention_in(output), node));
    }
    return is_sound;
}

static const struct node *read_node(struct pt2_scope *scope, const json_value *stored,
                                    size_t depth) {
    struct pt2_reader *reader = scope->reader;
    const char *outer = reader->node;
    struct node *node = ARENA_NEW(&reader->model->arena, struct node);
    const bool is_sound = node && pt2_label_node(reader, stored, node) &&
                          read_arguments(scope, stored, depth, node) &&
                          read_results(scope, stored, node);
    reader->node = outer;
    return is_sound ? node : NULL;
}

static bool read_nodes(struct pt2_scope *scope, struct graph *graph, size_t depth) {
    struct pt2_reader *reader = scope->reader;
    const json_value *nodes = pt2_array(reader, scope->body, "nodes");
    const size_t count = json_count(nodes);
    reader->node_count += count;
    if (reader->node_count > MAX_NODES) {
        report(reader->reporter, RULE_LIMIT_EXCEEDED, at_origin(0),
               "the model has more nodes than the limit of %d", MAX_NODES);
        return false;
    }
    graph->nodes = ARENA_ARRAY(&reader->model->arena, const struct node *, count);
    if (!nodes || !graph->nodes) {
        return false;
    }
    JSON_FOR_EACH (stored, nodes) {
        const struct node *node = read_node(scope, stored, depth);
        if (!node) {
            return false;
        }
        graph->nodes[graph->node_count++] = node;
    }
    return true;
}

bool pt2_read_nodes(struct pt2_scope *scope, struct graph *graph) {
    return read_nodes(scope, graph, 0);
}
