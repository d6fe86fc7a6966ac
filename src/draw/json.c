/* Every node and tensor as JSON, one to a line. */
#include "base/text.h"
#include "draw/forms.h"
#include "json/write.h"

static void write_text(struct buffer *out, const char *text) {
    if (text) {
        json_write_string(out, text);
    } else {
        buffer_string(out, "null");
    }
}

static void write_key(struct buffer *out, const char *key) {
    buffer_string(out, ", ");
    json_write_key(out, key);
}

static void write_tensor_names(struct buffer *out, struct view_tensor *const *tensors,
                               size_t count) {
    buffer_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        buffer_string(out, i ? ", " : "");
        write_text(out, tensors[i] ? tensors[i]->name : NULL);
    }
    buffer_char(out, ']');
}

enum operand_list { LIST_INPUTS, LIST_WEIGHTS, LIST_ALL };

static void write_operands(struct buffer *out, const char *key, const struct layer *layer,
                           enum operand_list list) {
    const char *separator = "";
    write_key(out, key);
    buffer_char(out, '[');
    for (size_t i = 0; i < layer->operand_count; i++) {
        const struct view_tensor *tensor = layer->operands[i].tensor;
        const bool is_weight = layer->operands[i].is_weight || (tensor && tensor->value->is_weight);
        if (list == LIST_ALL || (tensor && is_weight == (list == LIST_WEIGHTS))) {
            buffer_string(out, separator);
            write_text(out, tensor ? tensor->name : NULL);
            separator = ", ";
        }
    }
    buffer_char(out, ']');
}

static void write_module(struct buffer *out, const struct module *module) {
    if (module->parent) {
        write_module(out, module->parent);
        buffer_string(out, module->parent->parent ? ", " : "");
        json_write_string(out, module->name);
    }
}

static void write_bodies(struct buffer *out, const struct layer *layer) {
    write_key(out, "bodies");
    for (size_t i = 0; i < layer->body_count; i++) {
        const struct body *body = &layer->bodies[i];
        buffer_string(out, i ? ", {\"name\": " : "[{\"name\": ");
        json_write_string(out, body->name);
        write_key(out, "inputs");
        write_tensor_names(out, body->inputs, body->graph->input_count);
        write_key(out, "outputs");
        write_tensor_names(out, body->results, body->graph->output_count);
        buffer_char(out, '}');
    }
    buffer_char(out, ']');
}

static void write_node(struct buffer *out, const struct view *view, const struct layer *layer) {
    static const char *const forms[] = {NULL, NULL, "operator", "qdq"};
    buffer_string(out, "{\"name\": ");
    json_write_string(out, layer->node->name);
    write_key(out, "op");
    json_write_string(out, layer->op);
    write_operands(out, "inputs", layer, LIST_INPUTS);
    write_operands(out, "weights", layer, LIST_WEIGHTS);
    write_key(out, "outputs");
    write_tensor_names(out, layer->outputs, layer->output_count);
    write_operands(out, "operands", layer, LIST_ALL);
    buffer_string(out, ", \"module\": [");
    write_module(out, layer->module);
    buffer_string(out, "], \"weight_count\": ");
    buffer_integer(out, layer->weight_count);
    write_key(out, "quantizable");
    buffer_string(out, layer->quantized == QUANTIZED_NEVER ? "false" : "true");
    write_key(out, "quantized");
    write_text(out, forms[layer->quantized]);
    if (layer->state != STATE_FINE) {
        write_key(out, "verdict");
        write_text(out, layer_state_word(layer->state));
    }
    if (layer->body_count) {
        write_bodies(out, layer);
    }
    if (layer->owner) {
        buffer_format(out, ", \"parent\": %zu, \"body\": %zu",
                      layer->owner->index - view->top.graph->input_count,
                      (size_t)(layer->within - layer->owner->bodies));
    }
    buffer_char(out, '}');
}

static void write_sizes(struct buffer *out, const struct view_shape *shape) {
    buffer_char(out, '[');
    for (size_t i = 0; i < shape->rank; i++) {
        int64_t number = 0;
        buffer_string(out, i ? ", " : "");
        if (shape->sizes[i] && parse_integer(shape->sizes[i], &number)) {
            buffer_integer(out, number);
        } else {
            write_text(out, shape->sizes[i]);
        }
    }
    buffer_char(out, ']');
}

static void write_tensor(struct buffer *out, const struct view_tensor *tensor) {
    json_write_key(out, tensor->name);
    buffer_string(out, "{\"dtype\": ");
    write_text(out, element_type_word(tensor->type));
    write_key(out, "shape");
    if (tensor->shape.has_rank) {
        buffer_string(out, tensor->shape.is_guess ? "null, \"guess\": " : "");
        write_sizes(out, &tensor->shape);
    } else {
        buffer_string(out, "null");
    }
    buffer_char(out, '}');
}

void draw_json(struct buffer *out, struct view *view) {
    const char *separator = "";
    int64_t weights = 0;
    for (size_t i = 0; i < QUANTIZED_STATE_COUNT; i++) {
        weights = add_counts(weights, view->weights_by_state[i]);
    }
    buffer_format(
        out, "{\n  \"verdict\": \"%s\",\n  \"weight_count\": ", verdict_word(view->proof->verdict));
    buffer_integer(out, weights);
    buffer_string(out, ",\n  \"inputs\": ");
    write_tensor_names(out, view->top.inputs, view->top.graph->input_count);
    buffer_string(out, ",\n  \"outputs\": ");
    write_tensor_names(out, view->top.results, view->top.graph->output_count);
    buffer_string(out, ",\n  \"nodes\": [");
    for (size_t i = 0; i < view->layer_count; i++) {
        if (view->layers[i]->node) {
            buffer_format(out, "%s\n    ", separator);
            write_node(out, view, view->layers[i]);
            separator = ",";
        }
    }
    buffer_string(out, "\n  ],\n  \"tensors\": {");
    for (size_t i = 0; i < view->tensor_count; i++) {
        buffer_string(out, i ? ",\n    " : "\n    ");
        write_tensor(out, view->tensors[i]);
    }
    buffer_string(out, "\n  }\n}\n");
}
