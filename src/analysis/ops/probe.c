#include "analysis/ops/probe.h"

#include "base/text.h"
#include "ops/registry.h"
#include "ops/walk.h"

enum { MAX_OUTPUTS = 1024, NEWEST_ML_OPSET = 5 };

static size_t count_words(const char *const *words) {
    size_t count = 0;
    while (words && words[count]) {
        count++;
    }
    return count;
}

static struct given_attribute *attribute_named(const struct probe *probe, const char *name,
                                               size_t length) {
    for (size_t i = 0; i < probe->attribute_count; i++) {
        if (span_equals(name, length, probe->attributes[i].plain.name)) {
            return &probe->attributes[i];
        }
    }
    return NULL;
}

static bool read_words(struct probe *probe, const dynshape_op_arguments *given) {
    struct model *model = &probe->model;
    const size_t shapes = count_words(given->shapes);
    const size_t attributes = count_words(given->attributes);
    probe->shapes = ARENA_ARRAY(&model->arena, struct value *, shapes);
    probe->attributes = ARENA_ARRAY(&model->arena, struct given_attribute, attributes);
    probe->arguments = ARENA_ARRAY(&model->arena, struct attribute, shapes + attributes);
    probe->node.inputs =
        ARENA_ARRAY(&model->arena, const struct value *, shapes + strlen(probe->op->inputs));
    bool is_sound = !model->arena.failed;
    for (size_t i = 0; is_sound && i < shapes; i++) {
        is_sound = read_shape_word(model, probe->reporter, given->shapes[i],
                                   &probe->shapes[probe->shape_count++]);
    }
    for (size_t i = 0; is_sound && i < attributes; i++) {
        struct given_attribute *next = &probe->attributes[i];
        is_sound = read_attribute_word(model, probe->reporter, given->attributes[i], next);
        if (is_sound && attribute_named(probe, next->plain.name, strlen(next->plain.name))) {
            report(probe->reporter, RULE_BAD_OPTION, at_origin(0), "%s is given twice",
                   quote(next->plain.name).text);
            is_sound = false;
        }
        probe->attribute_count += is_sound;
    }
    return is_sound;
}

/* An input whose values are given. It gets its tensor from give_values. */
static const struct value *valued_input(struct probe *probe, struct given_attribute *given) {
    struct value *value = model_value(&probe->model, given->plain.name);
    given->is_read = true;
    if (!given->items) {
        report(probe->reporter, RULE_BAD_OPTION, at_origin(0),
               "the values of the input %s must be numbers, or sizes over the shapes' names",
               quote(given->plain.name).text);
    } else if (value) {
        value->constant = &given->constant;
    }
    return value;
}

static void take_port(struct probe *probe, const struct port *port) {
    struct node *node = &probe->node;
    const bool is_torch = probe->model.format == MODEL_PT2;
    const size_t first = node->input_count;
    struct given_attribute *values = attribute_named(probe, port->name, port->length);
    values = values && values->plain.kind != ATTRIBUTE_NONE ? values : NULL;
    for (size_t i = 0; i < probe->shape_count; i++) {
        const struct value *shape = probe->shapes[i];
        if (span_equals(port->name, port->length, shape->name)) {
            node->inputs[node->input_count++] = shape;
        }
    }
    const size_t count = node->input_count - first;
    if ((count > 1 && !port->repeats) || (count && values)) {
        report(probe->reporter, RULE_BAD_OPTION, at_origin(0), "%s is given twice",
               quote_span(port->name, port->length).text);
    } else if (!count && !values && !port->is_optional && !(port->repeats && first)) {
        report(probe->reporter, RULE_BAD_OPTION, at_origin(0), "%s needs a shape for its input %s",
               escaped(node->op).text, quote_span(port->name, port->length).text);
    } else if (is_torch && count) {
        probe->arguments[node->attribute_count++] =
            (struct attribute){.name = node->inputs[first]->name,
                               .kind = port->repeats ? ATTRIBUTE_VALUES : ATTRIBUTE_VALUE,
                               .count = count,
                               .values = &node->inputs[first]};
    } else if (!is_torch && !count) {
        node->inputs[node->input_count++] = values ? valued_input(probe, values) : NULL;
    }
}

static bool are_inputs_known(struct probe *probe) {
    for (size_t i = 0; i < probe->shape_count; i++) {
        const char *name = probe->shapes[i]->name;
        const char *names = probe->op->inputs;
        struct buffer known = {0};
        bool is_known = false;
        for (struct port port; next_port(&names, &port);) {
            is_known |= span_equals(port.name, port.length, name);
            buffer_format(&known, "%s%.*s", known.length ? ", " : "", (int)port.length, port.name);
        }
        if (!is_known) {
            report(probe->reporter, RULE_BAD_OPTION, at_origin(0), "%s has no input %s",
                   escaped(probe->op->name).text, quote(name).text);
            report_help(probe->reporter, "it takes %s",
                        known.length ? buffer_text(&known) : "no tensor");
        }
        probe->model.arena.failed |= known.failed;
        buffer_free(&known);
    }
    return !probe->reporter->errors;
}

static bool take_inputs(struct probe *probe) {
    struct node *node = &probe->node;
    const char *names = probe->op->inputs;
    for (struct port port; next_port(&names, &port);) {
        take_port(probe, &port);
    }
    while (node->input_count && !node->inputs[node->input_count - 1]) {
        node->input_count--;
    }
    for (size_t i = 0; i < probe->attribute_count; i++) {
        probe->arguments[node->attribute_count++] = probe->attributes[i].plain;
    }
    node->attributes = probe->arguments;
    return !probe->reporter->errors;
}

/* SIZE_MAX if only a model could say. */
static size_t usual_output_count(const struct probe *probe) {
    const struct given_attribute *parts = attribute_named(probe, "split", strlen("split"));
    const struct given_attribute *number =
        attribute_named(probe, "num_outputs", strlen("num_outputs"));
    const char *name = probe->op->name;
    const char *names = probe->op->outputs;
    bool varies = starts_with(name, "aten::") &&
                  (strstr(name, "split") || strstr(name, "chunk") || strstr(name, "unbind"));
    size_t count = 0;
    size_t required = 0;
    for (struct port port; next_port(&names, &port);) {
        varies |= port.repeats;
        count++;
        required = port.is_optional ? required : count;
    }
    if (!varies) {
        return required ? required : count;
    }
    if (number && number->plain.kind == ATTRIBUTE_INTEGER && number->plain.integers[0] > 0) {
        return (size_t)number->plain.integers[0];
    }
    return parts ? parts->plain.count : SIZE_MAX;
}

static bool take_outputs(struct probe *probe, size_t count) {
    count = count ? count : usual_output_count(probe);
    if (count > MAX_OUTPUTS) {
        report(probe->reporter, RULE_BAD_OPTION, at_origin(0),
               "%s needs a number of outputs, of at most %d", escaped(probe->op->name).text,
               MAX_OUTPUTS);
        report_help(probe->reporter, "give it with --outputs");
        return false;
    }
    probe->node.outputs = ARENA_ARRAY(&probe->model.arena, const struct value *, count);
    for (size_t i = 0; probe->node.outputs && i < count; i++) {
        probe->node.outputs[probe->node.output_count++] = model_value(&probe->model, "");
    }
    return !probe->model.arena.failed;
}

static const struct attribute *typed_attribute(void *context, const char *name,
                                               enum attribute_kind kind) {
    struct probe *probe = context;
    struct given_attribute *given = attribute_named(probe, name, strlen(name));
    struct attribute *typed = given ? ARENA_NEW(&probe->run.arena, struct attribute) : NULL;
    if (typed) {
        given->is_read = true;
        *typed = attribute_as(given, kind);
    }
    return typed;
}

static const struct expr *given_element(const struct tensor *tensor,
                                        const struct expr *const *position) {
    const struct given_attribute *given = tensor->context;
    int64_t index = 0;
    if ((tensor->rank && !expr_is_integer(position[0], &index)) || index < 0 ||
        index >= given->constant.count) {
        return NULL;
    }
    return as_type(from_model(tensor->run, given->items[index]), tensor->type);
}

/* No size of an input is negative. Values go through their type, as they would in a file. */
static void give_inputs(struct probe *probe) {
    struct run *run = &probe->run;
    for (size_t i = 0; i < probe->model.symbol_count; i++) {
        const char *name = probe->model.symbols[i]->expr->name;
        const struct expr *symbol = expr_symbol(&run->algebra, name, ROLE_DIM, EVERY_SIZE);
        if (symbol) {
            map_add(&run->model_symbols, &run->arena, name, symbol);
        }
    }
    for (size_t i = 0; i < probe->node.input_count; i++) {
        const struct value *value = probe->node.inputs[i];
        struct tensor *tensor =
            value && value->constant ? constant_tensor(run, value->constant) : NULL;
        if (tensor && !value->constant->integers) {
            tensor->constant = NULL;
            tensor->is_from_values = false;
            tensor->value = value;
            define_elements(tensor, given_element,
                            attribute_named(probe, value->name, strlen(value->name)));
            run->tensors[value->index] = tensor;
        }
        for (size_t j = 0; value && j < value->rank; j++) {
            run->facts =
                expr_and(run->facts, expr_at_least(from_model(run, value->axes[j].size), 0));
        }
    }
}

bool probe_run(struct probe *probe, const dynshape_ops *ops, const struct op *op,
               const dynshape_op_arguments *arguments, struct reporter *reporter) {
    const char *name = op->name;
    const bool is_torch = !(op->flags & OP_IS_DECLARED) &&
                          (starts_with(name, "aten::") || starts_with(name, "torchvision::") ||
                           starts_with(name, "higher_order::"));
    const int64_t newest = !strchr(name, ':')                  ? NEWEST_OPSET
                           : starts_with(name, "ai.onnx.ml::") ? NEWEST_ML_OPSET
                                                               : 1;
    *probe = (struct probe){
        .node = {.name = "", .op = name, .version = arguments->opset ? arguments->opset : newest},
        .graph = {.nodes = probe->nodes, .node_count = 1},
        .nodes = {&probe->node},
        .op = op,
        .reporter = reporter};
    model_start(&probe->model, is_torch ? MODEL_PT2 : MODEL_ONNX);
    probe->model.graph = &probe->graph;
    if (read_words(probe, arguments) && are_inputs_known(probe) && take_inputs(probe) &&
        take_outputs(probe, arguments->output_count) &&
        run_start(&probe->run, &probe->model, reporter)) {
        probe->run.loose_attribute = typed_attribute;
        probe->run.loose_context = probe;
        probe->run.forgets_data_bounds = true;
        declare_ops(&probe->run, ops);
        give_inputs(probe);
        run_model(&probe->run);
    }
    reporter->out_of_memory |= probe->model.arena.failed || probe->run.arena.failed;
    return !reporter->errors && !reporter->out_of_memory;
}

void probe_free(struct probe *probe) {
    run_free(&probe->run);
    model_free(&probe->model);
}
