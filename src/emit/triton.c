/* config.pbtxt, the model configuration of Triton Inference Server, in protobuf's text format. */
#include "emit/serving.h"

struct port {
    const char *side; /* "input" or "output" */
    const char *name;
    const dynshape_node *place;
    enum element_type type;
    bool is_tensor;
    bool has_shape;
    bool is_optional;
    size_t rank;
    const int64_t *sizes;
};

static const char *type_name(enum element_type type) {
    static const char *const names[] = {
        [ELEMENT_BOOL] = "BOOL",     [ELEMENT_UINT8] = "UINT8",   [ELEMENT_UINT16] = "UINT16",
        [ELEMENT_UINT32] = "UINT32", [ELEMENT_UINT64] = "UINT64", [ELEMENT_INT8] = "INT8",
        [ELEMENT_INT16] = "INT16",   [ELEMENT_INT32] = "INT32",   [ELEMENT_INT64] = "INT64",
        [ELEMENT_FLOAT16] = "FP16",  [ELEMENT_FLOAT32] = "FP32",  [ELEMENT_FLOAT64] = "FP64",
        [ELEMENT_STRING] = "STRING", [ELEMENT_BFLOAT16] = "BF16"};
    return (size_t)type < COUNT_OF(names) ? names[type] : NULL;
}

/* An octal escape is one byte, and unlike \x it cannot run on into the next character. */
static void write_name(struct buffer *out, const char *name) {
    buffer_char(out, '"');
    for (; *name; name++) {
        const unsigned char byte = (unsigned char)*name;
        if (byte < ' ' || byte > '~') {
            buffer_format(out, "\\%03o", byte);
        } else {
            buffer_string(out, byte == '"' || byte == '\\' ? "\\" : "");
            buffer_char(out, *name);
        }
    }
    buffer_char(out, '"');
}

static int64_t input_size(const struct emitter *emitter, const struct flat_input *input,
                          size_t axis) {
    const struct value *value = input->argument->value;
    if (axis_is_static(&input->shape->axes[axis]) && !input->given) {
        return ANY_SIZE;
    }
    const struct interval sizes = axis_sizes(emitter->spec, input_axis(input, axis));
    const bool is_fixed = axis < value->rank && expr_is_integer(value->axes[axis].size, NULL);
    /* `dims` cannot hold 0, but -1 takes it. */
    return sizes.low == sizes.high && (sizes.low || is_fixed) ? sizes.low : ANY_SIZE;
}

static struct port input_port(struct emitter *emitter, const struct flat_input *input) {
    const struct value *value = input->argument->value;
    const size_t rank = input->shape ? input->shape->count : 0;
    int64_t *sizes = ARENA_ARRAY(&emitter->arena, int64_t, rank);
    for (size_t i = 0; sizes && i < rank; i++) {
        sizes[i] = input_size(emitter, input, i);
    }
    return (struct port){.side = "input",
                         .name = input->name,
                         .place = input->leaf,
                         .type = value->kind == VALUE_SCALAR && !value->type ? ELEMENT_INT64
                                                                             : value->type,
                         .is_tensor = value->kind == VALUE_TENSOR ||
                                      value->kind == VALUE_UNSTATED || value->kind == VALUE_SCALAR,
                         .has_shape = input->shape || input->is_integer,
                         .is_optional = is_defaulted(emitter, input),
                         .rank = sizes ? rank : 0,
                         .sizes = sizes};
}

static struct port output_port(const struct emitter *emitter, const struct served_output *output) {
    return (struct port){.side = "output",
                         .name = output->name,
                         .place = emitter->spec->tree,
                         .type = output->type,
                         .is_tensor = output->is_tensor,
                         .has_shape = output->has_shape,
                         .rank = output->rank,
                         .sizes = output->sizes};
}

static void check_port(struct emitter *emitter, const struct port *port) {
    struct reporter *reporter = &emitter->reporter;
    const char *fault = !*port->name             ? "has no name"
                        : !port->is_tensor       ? "is not a plain tensor"
                        : !type_name(port->type) ? "has no element type that Triton knows"
                        : !port->has_shape       ? "has no known rank"
                                                 : NULL;
    for (size_t i = 0; !fault && i < port->rank; i++) {
        fault = port->sizes[i] ? NULL : "has an axis that is fixed at 0";
    }
    if (fault) {
        const struct place place = at_node(reporter, port->place);
        report(reporter, RULE_CANNOT_EMIT, port->place->parent ? place : at_key(place),
               "the model's %s %s %s, so Triton cannot list it", port->side, quote(port->name).text,
               fault);
        report_help(reporter, "export the model with a named tensor there, of a declared shape "
                              "without 0, and of booleans, text, or real numbers of 8 to 64 bits");
    }
}

/* `dims` cannot be empty. A scalar is [ 1 ] with no reshape, which only a batch may leave empty. */
static void write_port(struct buffer *out, const struct port *port, bool is_batched) {
    const size_t first = is_batched;
    buffer_string(out, "  {\n    name: ");
    write_name(out, port->name);
    buffer_format(out, "\n    data_type: TYPE_%s\n    dims: [ ", type_name(port->type));
    for (size_t i = first; i < port->rank; i++) {
        buffer_string(out, i > first ? ", " : "");
        buffer_integer(out, port->sizes[i]);
    }
    buffer_string(out, port->rank > first ? " ]\n" : "1 ]\n");
    buffer_string(out, is_batched && port->rank == 1 ? "    reshape: { shape: [ ] }\n" : "");
    buffer_string(out, port->is_optional ? "    optional: true\n  }" : "  }");
}

static void write_ports(struct buffer *out, const struct port *ports, size_t count,
                        bool is_batched) {
    for (size_t i = 0; i < count; i++) {
        if (!i) {
            buffer_format(out, "%s [\n", ports->side);
        }
        write_port(out, &ports[i], is_batched);
        buffer_string(out, i + 1 < count ? ",\n" : "\n]\n");
    }
}

void emit_triton(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    const size_t inputs = emitter->input_count;
    const struct served_outputs outputs = list_outputs(emitter);
    struct port *ports = ARENA_ARRAY(&emitter->arena, struct port, inputs + outputs.count);
    for (size_t i = 0; !emitter->arena.failed && i < inputs + outputs.count; i++) {
        ports[i] = i < inputs ? input_port(emitter, &emitter->inputs[i])
                              : output_port(emitter, &outputs.items[i - inputs]);
        check_port(emitter, &ports[i]);
    }
    if (reporter->errors || emitter->arena.failed) {
        return;
    }
    const int64_t batch_size = choose_batch_size(emitter, outputs);
    buffer_string(&emitter->out, "max_batch_size: ");
    buffer_integer(&emitter->out, batch_size);
    buffer_char(&emitter->out, '\n');
    write_ports(&emitter->out, ports, inputs, batch_size > 0);
    write_ports(&emitter->out, ports + inputs, outputs.count, batch_size > 0);
    report_losses(emitter, LOSES_SUMS | LOSES_MULTIPLES | LOSES_EQUALITIES | LOSES_RANGES |
                               LOSES_HINT_BOUNDS | LOSES_OPT | (batch_size ? KEEPS_FIRST_AXES : 0));
}
