#include "graph/link.h"

#include "graph/order.h"

#include <stdio.h>

struct linker {
    struct model *model;
    struct arena *scratch;
    struct reporter *reporter;
    bool has_fault;
};

struct definition {
    const struct value *value;
    struct value *made; /* the same if a node gives it, else NULL */
    size_t producer;    /* that node's place in the file */
};

struct scope {
    const struct unlinked_graph *graph;
    struct scope *outer;
    struct map definitions;
    struct needs *needs;  /* of each node */
    struct needs *reader; /* of the node being linked; NULL for the graph's outputs */
};

struct node_label label_of_unlinked(const struct unlinked_node *node) {
    struct node_label label;
    const struct quoted op = escaped(node->node->op);
    if (*node->node->name) {
        (void)snprintf(label.text, sizeof label.text, "%s %s", op.text,
                       quote(node->node->name).text);
    } else if (node->outputs.count) {
        (void)snprintf(label.text, sizeof label.text, "the %s that gives %s", op.text,
                       quote(node->outputs.items[0]).text);
    } else {
        (void)snprintf(label.text, sizeof label.text, "an unnamed %s", op.text);
    }
    return label;
}

static bool is_sound(const struct linker *linker) {
    return !linker->has_fault && !linker->scratch->failed && !linker->model->arena.failed;
}

/* Only the first fault is reported, and none that a lack of memory may have caused. */
PRINTF_LIKE(2, 3) static void refuse(struct linker *linker, const char *format, ...) {
    if (is_sound(linker)) {
        char message[3 * sizeof(struct node_label)];
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        report(linker->reporter, RULE_BAD_MODEL, at_origin(0), "%s", message);
        report_help(linker->reporter, DAMAGED_GRAPH_HELP);
    }
    linker->has_fault = true;
}

/* Returns the earlier definition of the name, which then stays in force. */
static const struct definition *define(struct linker *linker, struct scope *scope,
                                       struct definition definition) {
    struct definition *kept = ARENA_NEW(linker->scratch, struct definition);
    if (!kept) {
        return NULL;
    }
    *kept = definition;
    return map_add(&scope->definitions, linker->scratch, definition.value->name, kept);
}

static const struct value **value_array(struct linker *linker, size_t count) {
    return ARENA_ARRAY(&linker->model->arena, const struct value *, count);
}

/* Of two weights of one name, ONNX Runtime takes the later. */
static void define_weights(struct linker *linker, struct scope *scope) {
    const struct values *weights = &scope->graph->weights;
    const struct value **kept = value_array(linker, weights->count);
    if (!kept) {
        return;
    }
    size_t first = weights->count;
    for (size_t i = weights->count; i-- > 0;) {
        if (!define(linker, scope, (struct definition){.value = weights->items[i]})) {
            kept[--first] = weights->items[i];
        }
    }
    scope->graph->graph->weights = kept + first;
    scope->graph->graph->weight_count = weights->count - first;
}

static void define_inputs(struct linker *linker, struct scope *scope) {
    struct graph *graph = scope->graph->graph;
    graph->inputs = value_array(linker, scope->graph->input_count);
    for (size_t i = 0; graph->inputs && i < scope->graph->input_count; i++) {
        const struct value *input = scope->graph->inputs[i];
        const struct definition *earlier =
            define(linker, scope, (struct definition){.value = input});
        if (!earlier) {
            graph->inputs[graph->input_count++] = input;
        } else if (!earlier->value->is_weight) {
            refuse(linker, "a subgraph or a function has two inputs named %s",
                   quote(input->name).text);
        }
    }
}

static void refuse_second_maker(struct linker *linker, const struct scope *scope,
                                const struct unlinked_node *node,
                                const struct definition *earlier) {
    const struct quoted name = quote(earlier->value->name);
    if (earlier->made) {
        refuse(linker, "%s gives %s, and so does %s", label_of_unlinked(node).text, name.text,
               label_of_unlinked(&scope->graph->nodes[earlier->producer]).text);
    } else {
        refuse(linker, "%s gives %s, which is already %s", label_of_unlinked(node).text, name.text,
               earlier->value->is_weight ? "a weight" : "an input");
    }
}

static void define_outputs(struct linker *linker, struct scope *scope, size_t place) {
    const struct unlinked_node *unlinked = &scope->graph->nodes[place];
    struct node *node = unlinked->node;
    node->outputs = value_array(linker, unlinked->outputs.count);
    node->output_count = unlinked->outputs.count;
    for (size_t i = 0; i < node->output_count && is_sound(linker); i++) {
        const char *name = unlinked->outputs.items[i];
        struct value *value = *name ? model_value(linker->model, name) : NULL;
        if (!value) {
            continue;
        }
        value->producer = node;
        node->outputs[i] = value;
        const struct definition *earlier =
            define(linker, scope, (struct definition){value, value, place});
        if (earlier) {
            refuse_second_maker(linker, scope, unlinked, earlier);
        }
    }
}

/* A later declaration replaces an earlier one, unless it says less. */
static void declare(const struct scope *scope, const struct value *declared) {
    const struct definition *definition = map_get(&scope->definitions, declared->name);
    struct value *value = definition ? definition->made : NULL;
    if (value && declared->kind != VALUE_UNSTATED && (declared->has_shape || !value->has_shape)) {
        const struct value identity = *value;
        *value = *declared;
        value->index = identity.index;
        value->producer = identity.producer;
    }
}

/* The node that is being linked in the value's own graph comes to need the value's producer. For a
 * name from outside, that is the node that holds the subgraph. */
static const struct value *use(struct linker *linker, struct scope *scope, const char *name) {
    for (; scope; scope = scope->outer) {
        const struct definition *definition = map_get(&scope->definitions, name);
        if (definition) {
            if (definition->made && scope->reader) {
                add_need(linker->scratch, scope->reader, definition->producer);
            }
            return definition->value;
        }
    }
    return NULL;
}

static void link_inputs(struct linker *linker, struct scope *scope,
                        const struct unlinked_node *unlinked) {
    struct node *node = unlinked->node;
    node->inputs = value_array(linker, unlinked->inputs.count);
    node->input_count = unlinked->inputs.count;
    for (size_t i = 0; i < node->input_count && is_sound(linker); i++) {
        const char *name = unlinked->inputs.items[i];
        node->inputs[i] = *name ? use(linker, scope, name) : NULL;
        if (*name && !node->inputs[i]) {
            refuse(linker, "%s takes %s, which no input, weight or node gives",
                   label_of_unlinked(unlinked).text, quote(name).text);
        }
    }
}

/* `owner` is the node that holds the graph, or NULL. */
static void link_outputs(struct linker *linker, struct scope *scope,
                         const struct unlinked_node *owner) {
    const struct names *names = &scope->graph->outputs;
    struct graph *graph = scope->graph->graph;
    scope->reader = NULL;
    graph->outputs = value_array(linker, names->count);
    graph->output_count = names->count;
    for (size_t i = 0; i < names->count && is_sound(linker); i++) {
        graph->outputs[i] = use(linker, scope, names->items[i]);
        if (!graph->outputs[i]) {
            refuse(linker, "no input, weight or node gives the output %s%s%s",
                   quote(names->items[i]).text, owner ? " of a subgraph of " : "",
                   owner ? label_of_unlinked(owner).text : "");
        }
    }
}

static void order_nodes(struct linker *linker, const struct scope *scope) {
    const struct unlinked_graph *unlinked = scope->graph;
    const struct order order = order_by_needs(linker->scratch, scope->needs, unlinked->node_count);
    const struct node **nodes =
        ARENA_ARRAY(&linker->model->arena, const struct node *, unlinked->node_count);
    if (order.has_cycle) {
        refuse(linker, "the graph has a cycle: %s depends on its own output",
               label_of_unlinked(&unlinked->nodes[order.on_cycle]).text);
    } else if (order.items && nodes) {
        for (size_t i = 0; i < unlinked->node_count; i++) {
            nodes[i] = unlinked->nodes[order.items[i]].node;
        }
        unlinked->graph->nodes = nodes;
        unlinked->graph->node_count = unlinked->node_count;
    }
}

static void link_within(struct linker *linker, const struct unlinked_graph *graph,
                        struct scope *outer, const struct unlinked_node *owner) {
    struct scope scope = {.graph = graph,
                          .outer = outer,
                          .needs = ARENA_ARRAY(linker->scratch, struct needs, graph->node_count)};
    map_reserve(&scope.definitions, linker->scratch,
                graph->weights.count + graph->input_count + graph->node_count);
    define_weights(linker, &scope);
    define_inputs(linker, &scope);
    for (size_t i = 0; i < graph->node_count && is_sound(linker); i++) {
        define_outputs(linker, &scope, i);
    }
    for (size_t i = 0; i < graph->declarations.count; i++) {
        declare(&scope, graph->declarations.items[i]);
    }
    for (size_t i = 0; i < graph->node_count && is_sound(linker); i++) {
        const struct unlinked_node *node = &graph->nodes[i];
        scope.reader = &scope.needs[i];
        link_inputs(linker, &scope, node);
        for (size_t j = 0; j < node->subgraph_count; j++) {
            link_within(linker, &node->subgraphs[j], &scope, node);
        }
    }
    link_outputs(linker, &scope, owner);
    if (is_sound(linker)) {
        order_nodes(linker, &scope);
    }
}

bool link_graph(struct model *model, struct arena *scratch, struct reporter *reporter,
                const struct unlinked_graph *graph) {
    struct linker linker = {.model = model, .scratch = scratch, .reporter = reporter};
    link_within(&linker, graph, NULL, NULL);
    return is_sound(&linker);
}
