/* Unfolds a model's graph, with its subgraphs and calls, into a list of layers and tensors. */
#include "base/text.h"
#include "draw/build.h"
#include "draw/names.h"

enum { MAX_BODY_DEPTH = 2 * MAX_GRAPH_DEPTH };

struct unfolder {
    struct view *view;
    const struct model *model;
    struct view_tensor **current; /* by the value's index: a function's are new at each call */
    size_t inner_count;           /* of layers and tensors within calls */
    const struct layer *call;
    bool is_too_large;
};

static bool has_stopped(struct unfolder *unfolder) {
    unfolder->is_too_large |= unfolder->inner_count > 2 * (size_t)MAX_NODES;
    return unfolder->is_too_large || unfolder->view->arena.failed;
}

static struct view_tensor *add_tensor(struct unfolder *unfolder, const struct value *value) {
    struct view *view = unfolder->view;
    struct view_tensor *tensor = ARENA_NEW(&view->arena, struct view_tensor);
    struct view_tensor **all =
        arena_grow(&view->arena, view->tensors, view->tensor_count, sizeof(struct view_tensor *));
    if (!tensor || !all) {
        return NULL;
    }
    *tensor = (struct view_tensor){
        .index = view->tensor_count, .value = value, .call = unfolder->call, .count = -1};
    view->tensors = all;
    all[view->tensor_count++] = tensor;
    unfolder->inner_count += unfolder->call != NULL;
    return unfolder->current[value->index] = tensor;
}

static struct view_tensor *tensor_for(struct unfolder *unfolder, const struct value *value) {
    if (value && !unfolder->current[value->index]) {
        return add_tensor(unfolder, value);
    }
    return value ? unfolder->current[value->index] : NULL;
}

static struct layer *add_layer(struct unfolder *unfolder, struct layer plan) {
    struct view *view = unfolder->view;
    struct layer *layer = ARENA_NEW(&view->arena, struct layer);
    struct layer **all =
        arena_grow(&view->arena, view->layers, view->layer_count, sizeof(struct layer *));
    plan.operands = ARENA_ARRAY(&view->arena, struct operand, plan.operand_count);
    plan.outputs = ARENA_ARRAY(&view->arena, struct view_tensor *, plan.output_count);
    if (!layer || !all || !plan.operands || !plan.outputs) {
        return NULL;
    }
    plan.index = view->layer_count;
    *layer = plan;
    view->layers = all;
    unfolder->inner_count += unfolder->call != NULL;
    return all[view->layer_count++] = layer;
}

static void set_layer_output(struct layer *layer, size_t port, struct view_tensor *tensor) {
    layer->outputs[port] = tensor;
    if (tensor) {
        tensor->producer = layer;
        tensor->port = port;
    }
}

static void add_inputs(struct unfolder *unfolder, struct body *top) {
    const struct graph *graph = top->graph;
    for (size_t i = 0; i < graph->input_count; i++) {
        struct layer *layer = add_layer(unfolder, (struct layer){.kind = LAYER_INPUT,
                                                                 .name = graph->inputs[i]->name,
                                                                 .op = "input",
                                                                 .output_count = 1});
        if (layer) {
            top->inputs[i] = tensor_for(unfolder, graph->inputs[i]);
            set_layer_output(layer, 0, top->inputs[i]);
        }
    }
}

/* ONNX passes a node's inputs in their order. PyTorch passes its last ones, and keeps numbers apart
 * from them. */
static void add_body_inputs(struct unfolder *unfolder, struct body *body, struct layer *owner) {
    const struct graph *graph = body->graph;
    const bool is_pt2 = unfolder->model->format == MODEL_PT2;
    size_t next = is_pt2 ? owner->operand_count : 0;
    for (size_t i = 0; is_pt2 && next && i < graph->input_count; i++) {
        next -= graph->inputs[i]->kind != VALUE_SCALAR;
    }
    for (size_t i = 0; i < graph->input_count; i++) {
        struct view_tensor *tensor = body->inputs[i] = add_tensor(unfolder, graph->inputs[i]);
        if (tensor && next < owner->operand_count &&
            !(is_pt2 && graph->inputs[i]->kind == VALUE_SCALAR)) {
            owner->operands[next].is_passed_on = true;
            tensor->source = owner->operands[next++].tensor;
        }
    }
}

static void unfold_body(struct unfolder *unfolder, struct body *body, struct layer *owner);

static void unfold_bodies(struct unfolder *unfolder, struct layer *layer) {
    const struct node *node = layer->node;
    size_t count = node->function != NULL;
    for (size_t i = 0; i < node->attribute_count; i++) {
        count += node->attributes[i].kind == ATTRIBUTE_GRAPH;
    }
    unfolder->is_too_large |= count && layer->depth > MAX_BODY_DEPTH;
    layer->bodies = count ? ARENA_ARRAY(&unfolder->view->arena, struct body, count) : NULL;
    if (!layer->bodies || has_stopped(unfolder)) {
        return;
    }
    for (size_t i = 0; i < node->attribute_count; i++) {
        const struct attribute *attribute = &node->attributes[i];
        if (attribute->kind == ATTRIBUTE_GRAPH) {
            struct body *body = &layer->bodies[layer->body_count++];
            *body = (struct body){.name = attribute->name, .graph = attribute->graph};
            unfold_body(unfolder, body, layer);
        }
    }
    if (node->function) {
        const struct layer *outer = unfolder->call;
        struct body *body = &layer->bodies[layer->body_count++];
        *body = (struct body){.name = node->op, .graph = &node->function->body};
        unfolder->call = layer;
        unfold_body(unfolder, body, layer);
        unfolder->call = outer;
    }
}

static struct layer *unfold_node(struct unfolder *unfolder, const struct node *node,
                                 const struct body *within, struct layer *owner) {
    struct layer *layer =
        add_layer(unfolder, (struct layer){.node = node,
                                           .name = node_label(node),
                                           .op = node->op,
                                           .operand_count = node->input_count,
                                           .output_count = node->output_count,
                                           .owner = owner,
                                           .within = within,
                                           .depth = owner ? owner->depth + 1 : 0});
    if (!layer) {
        return NULL;
    }
    for (size_t i = 0; i < node->input_count; i++) {
        layer->operands[i].tensor = tensor_for(unfolder, node->inputs[i]);
    }
    unfold_bodies(unfolder, layer);
    for (size_t i = 0; i < node->output_count; i++) {
        set_layer_output(layer, i,
                         node->outputs[i] ? add_tensor(unfolder, node->outputs[i]) : NULL);
    }
    return layer;
}

static void unfold_body(struct unfolder *unfolder, struct body *body, struct layer *owner) {
    const struct graph *graph = body->graph;
    body->layers = ARENA_ARRAY(&unfolder->view->arena, struct layer *, graph->node_count);
    body->results = ARENA_ARRAY(&unfolder->view->arena, struct view_tensor *, graph->output_count);
    body->inputs = ARENA_ARRAY(&unfolder->view->arena, struct view_tensor *, graph->input_count);
    if (has_stopped(unfolder)) {
        return;
    }
    if (owner) {
        add_body_inputs(unfolder, body, owner);
    } else {
        add_inputs(unfolder, body);
    }
    for (size_t i = 0; i < graph->weight_count; i++) {
        tensor_for(unfolder, graph->weights[i]);
    }
    for (size_t i = 0; i < graph->node_count && !has_stopped(unfolder); i++) {
        body->layers[i] = unfold_node(unfolder, graph->nodes[i], body, owner);
    }
    for (size_t i = 0; i < graph->output_count && !has_stopped(unfolder); i++) {
        body->results[i] = tensor_for(unfolder, graph->outputs[i]);
    }
}

static void add_outputs(struct unfolder *unfolder, const struct graph *graph) {
    const char **names = unfolder->model->output_names;
    for (size_t i = 0; i < graph->output_count && !has_stopped(unfolder); i++) {
        struct layer *layer =
            add_layer(unfolder, (struct layer){.kind = LAYER_OUTPUT,
                                               .name = names ? names[i] : graph->outputs[i]->name,
                                               .op = "output",
                                               .operand_count = 1});
        struct view_tensor *result = unfolder->view->top.results[i];
        if (layer && result) {
            layer->operands[0].tensor = result;
            result->is_output = true;
        }
    }
}

static void name_tensor(struct unfolder *unfolder, struct view_tensor *tensor, struct map *taken,
                        struct buffer *name) {
    const struct layer *call = tensor->call;
    if (!tensor->name) {
        buffer_format(name, "%s%s%s", call ? escaped(call->name).text : "", call ? "/" : "",
                      tensor->value->name);
        tensor->name = claim_name(taken, &unfolder->view->arena, name);
    }
}

/* Those of the main graph go first, so that they keep their names. */
static void name_tensors(struct unfolder *unfolder) {
    struct view *view = unfolder->view;
    struct map taken = {0};
    struct buffer name = {0};
    for (size_t i = 0; i < view->tensor_count; i++) {
        const struct layer *producer = view->tensors[i]->producer;
        if (producer ? !producer->owner : view->tensors[i]->value->is_weight) {
            name_tensor(unfolder, view->tensors[i], &taken, &name);
        }
    }
    for (size_t i = 0; i < view->tensor_count; i++) {
        name_tensor(unfolder, view->tensors[i], &taken, &name);
    }
    buffer_free(&name);
}

bool unfold_layers(struct view *view, const struct model *model) {
    struct unfolder unfolder = {.view = view, .model = model};
    unfolder.current = ARENA_ARRAY(&view->arena, struct view_tensor *, model->value_count);
    if (!unfolder.current) {
        return false;
    }
    view->top = (struct body){.name = "", .graph = model->graph};
    unfold_body(&unfolder, &view->top, NULL);
    add_outputs(&unfolder, model->graph);
    if (!has_stopped(&unfolder)) {
        name_tensors(&unfolder);
    }
    return !has_stopped(&unfolder);
}
