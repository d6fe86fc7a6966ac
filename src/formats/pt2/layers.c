#include "formats/pt2/layers.h"

#include "formats/pt2/nodes.h"
#include "formats/pt2/output_names.h"

/* NULL unless its sizes are numbers, with a product that fits. The data is in other members of the
 * archive, which are not read here. */
static const struct constant *constant_of(struct arena *arena, const struct value *weight) {
    struct constant *constant = ARENA_NEW(arena, struct constant);
    int64_t *sizes = ARENA_ARRAY(arena, int64_t, weight->rank);
    if (!constant || !sizes) {
        return NULL;
    }
    *constant =
        (struct constant){.type = weight->type, .sizes = sizes, .rank = weight->rank, .count = 1};
    for (size_t i = 0; i < weight->rank; i++) {
        if (!expr_is_integer(weight->axes[i].size, &sizes[i]) ||
            __builtin_mul_overflow(constant->count, sizes[i], &constant->count)) {
            return NULL;
        }
    }
    return constant;
}

/* A token is an empty tensor that orders side effects. Like a weight, it is not the caller's. */
static const json_value *weight_in(const json_value *spec) {
    static const char *const keys[] = {"parameter", "buffer", "tensor_constant", "token"};
    const json_value *weight = NULL;
    for (size_t i = 0; !weight && i < COUNT_OF(keys); i++) {
        weight = json_get(spec, keys[i]);
    }
    return weight;
}

static bool add_weight(struct pt2_scope *scope, const json_value *stored, struct graph *graph) {
    struct value *weight =
        pt2_define(scope, PT2_TENSOR, json_string(json_get(json_get(stored, "arg"), "name")));
    if (!weight) {
        return false;
    }
    const char *key = json_string(json_get(stored, "tensor_constant_name"));
    weight->data_key = key ? pt2_keep(scope->reader, key) : NULL;
    weight->is_weight = true;
    weight->constant = constant_of(&scope->reader->model->arena, weight);
    return pt2_append(scope->reader, &graph->weights, &graph->weight_count, weight);
}

static bool read_input(struct pt2_scope *scope, const json_value *spec, struct graph *graph) {
    const struct pt2_mention mention =
        pt2_mention_in(json_get(json_get(spec, "user_input"), "arg"));
    if (mention.is_named) {
        const struct value *input = pt2_use(scope, VALUE_UNSTATED, mention.name);
        return input && pt2_append(scope->reader, &graph->inputs, &graph->input_count, input);
    }
    const json_value *weight = weight_in(spec);
    return !weight || add_weight(scope, weight, graph);
}

/* Passes over what the graph returns for PyTorch's own use, such as a buffer that it changed. */
static bool read_output(struct pt2_scope *scope, const json_value *spec, struct graph *graph) {
    const json_value *loss = json_get(spec, "loss_output");
    if (loss) {
        const struct value *value =
            pt2_use(scope, VALUE_TENSOR, json_string(json_get(json_get(loss, "arg"), "name")));
        return value && pt2_append(scope->reader, &graph->outputs, &graph->output_count, value);
    }
    const json_value *output = json_get(spec, "user_output");
    return !output || pt2_add_output(scope, json_get(output, "arg"), graph);
}

bool pt2_read_layers(struct pt2_scope *scope, const json_value *module) {
    struct pt2_reader *reader = scope->reader;
    const json_value *signature = json_get(module, "signature");
    const json_value *outputs = pt2_array(reader, signature, "output_specs");
    struct graph *graph = ARENA_NEW(&reader->model->arena, struct graph);
    bool is_sound = graph && outputs;
    JSON_FOR_EACH (spec, json_get(signature, "input_specs")) {
        is_sound = is_sound && read_input(scope, spec, graph);
    }
    is_sound = is_sound && pt2_read_nodes(scope, graph);
    JSON_FOR_EACH (spec, outputs) {
        is_sound = is_sound && read_output(scope, spec, graph);
    }
    reader->model->graph = is_sound ? graph : NULL;
    return is_sound && pt2_name_outputs(reader, module);
}
