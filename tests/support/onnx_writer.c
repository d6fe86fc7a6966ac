/* The numbers are spelt out here, apart from the reader's, so that one mistake cannot serve both.
 */
#include "support/onnx_writer.h"

#include "support/unit.h"

enum { VARINT = 0, LENGTH_DELIMITED = 2, FIXED32 = 5 };

typedef struct buffer item_writer(unsigned number, const char *item);

static void append_varint(struct buffer *out, uint64_t value) {
    do {
        const char byte = (char)((value & 0x7F) | (value > 0x7F ? 0x80 : 0));
        buffer_append(out, &byte, 1);
        value >>= 7;
    } while (value);
}

static struct buffer tag(unsigned number, unsigned wire_type) {
    struct buffer out = {0};
    append_varint(&out, number << 3 | wire_type);
    return out;
}

struct buffer join_fields(const struct buffer *fields, size_t count) {
    struct buffer out = fields[0];
    for (size_t i = 1; i < count; i++) {
        buffer_append(&out, fields[i].bytes, fields[i].length);
        free(fields[i].bytes);
    }
    return out;
}

struct buffer number_field(unsigned number, int64_t value) {
    struct buffer out = tag(number, VARINT);
    append_varint(&out, (uint64_t)value);
    return out;
}

struct buffer float_field(unsigned number, float value) {
    struct buffer out = tag(number, FIXED32);
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const char bytes[] = {(char)bits, (char)(bits >> 8), (char)(bits >> 16), (char)(bits >> 24)};
    buffer_append(&out, bytes, sizeof bytes);
    return out;
}

struct buffer bytes_field(unsigned number, const char *bytes, size_t length) {
    struct buffer out = tag(number, LENGTH_DELIMITED);
    append_varint(&out, length);
    buffer_append(&out, length ? bytes : "", length);
    return out;
}

struct buffer string_field(unsigned number, const char *text) {
    return bytes_field(number, text, strlen(text));
}

struct buffer message_field(unsigned number, struct buffer fields) {
    const struct buffer out = bytes_field(number, fields.bytes, fields.length);
    free(fields.bytes);
    return out;
}

static struct buffer list_of(unsigned number, const char *list, item_writer *write) {
    struct buffer out = {0};
    for (bool has_more = *list != '\0'; has_more; list++) {
        struct buffer item = {0};
        buffer_append(&item, list, strcspn(list, ","));
        out = FIELDS(out, write(number, buffer_text(&item)));
        list += item.length;
        has_more = *list == ',';
        free(item.bytes);
    }
    return out;
}

static struct buffer integer_item(unsigned number, const char *item) {
    return number_field(number, strtoll(item, NULL, 10));
}

static struct buffer float_item(unsigned number, const char *item) {
    return float_field(number, strtof(item, NULL));
}

static struct buffer dim_item(unsigned number, const char *item) {
    const bool is_size = strspn(item, "0123456789") == strlen(item);
    return message_field(number, is_size ? integer_item(1, item) : string_field(2, item));
}

static struct buffer operator_fields(const char *op, unsigned domain, unsigned name) {
    const char *joint = strstr(op, "::");
    return joint ? FIELDS(bytes_field(domain, op, (size_t)(joint - op)),
                          string_field(name, joint + 2))
                 : string_field(name, op);
}

struct buffer onnx_model(int64_t opset, struct buffer graph) {
    return FIELDS(number_field(1, 10), message_field(7, graph), onnx_opset("", opset));
}

struct buffer onnx_opset(const char *domain, int64_t version) {
    return message_field(8, FIELDS(string_field(1, domain), number_field(2, version)));
}

/* A function keeps its nodes under another number than a graph does. */
static struct buffer as_function_nodes(struct buffer nodes) {
    for (size_t at = 0; at < nodes.length;) {
        REQUIRE(nodes.bytes[at] == (1 << 3 | LENGTH_DELIMITED), "a field is no node");
        nodes.bytes[at++] = 7 << 3 | LENGTH_DELIMITED;
        size_t length = 0;
        unsigned shift = 0;
        do {
            length |= (size_t)(nodes.bytes[at] & 0x7F) << shift;
            shift += 7;
        } while (nodes.bytes[at++] & 0x80);
        at += length;
    }
    return nodes;
}

struct buffer onnx_function(const char *op, const char *inputs, const char *outputs,
                            struct buffer nodes, struct buffer more) {
    return message_field(25,
                         FIELDS(operator_fields(op, 10, 1), list_of(4, inputs, string_field),
                                list_of(5, outputs, string_field), as_function_nodes(nodes), more));
}

struct buffer onnx_tensor_type(enum element_type type, const char *shape) {
    return message_field(1,
                         FIELDS(number_field(1, type),
                                shape ? message_field(2, list_of(1, shape, dim_item)) : NO_FIELDS));
}

static struct buffer described(const char *name, enum element_type type, const char *shape) {
    return FIELDS(string_field(1, name), message_field(2, onnx_tensor_type(type, shape)));
}

struct buffer onnx_input(const char *name, enum element_type type, const char *shape) {
    return message_field(11, described(name, type, shape));
}

struct buffer onnx_output(const char *name, enum element_type type, const char *shape) {
    return message_field(12, described(name, type, shape));
}

struct buffer onnx_value_info(const char *name, enum element_type type, const char *shape) {
    return message_field(13, described(name, type, shape));
}

struct buffer onnx_initializer(const char *name, struct buffer tensor) {
    return message_field(5, FIELDS(string_field(8, name), tensor));
}

struct buffer onnx_node(const char *op, const char *inputs, const char *outputs,
                        struct buffer more) {
    return message_field(1,
                         FIELDS(list_of(1, inputs, string_field), list_of(2, outputs, string_field),
                                operator_fields(op, 7, 4), more));
}

struct buffer onnx_tensor(enum element_type type, const char *shape) {
    return FIELDS(list_of(1, shape, integer_item), number_field(2, type));
}

struct buffer onnx_int64_tensor(const char *shape, const char *elements) {
    return FIELDS(onnx_tensor(ELEMENT_INT64, shape), list_of(7, elements, integer_item));
}

struct buffer onnx_float_tensor(const char *shape, const char *elements) {
    return FIELDS(onnx_tensor(ELEMENT_FLOAT32, shape), list_of(4, elements, float_item));
}

struct buffer onnx_name(const char *name) {
    return string_field(3, name);
}

struct buffer onnx_attribute(const char *name, int type, struct buffer value) {
    return message_field(
        5, FIELDS(string_field(1, name), value, type ? number_field(20, type) : NO_FIELDS));
}

struct buffer onnx_int(const char *name, int64_t value) {
    return onnx_attribute(name, 2, number_field(3, value));
}

struct buffer onnx_ints(const char *name, const char *values) {
    return onnx_attribute(name, 7, list_of(8, values, integer_item));
}

struct buffer onnx_float(const char *name, float value) {
    return onnx_attribute(name, 1, float_field(2, value));
}

struct buffer onnx_floats(const char *name, const char *values) {
    return onnx_attribute(name, 6, list_of(7, values, float_item));
}

struct buffer onnx_string(const char *name, const char *text) {
    return onnx_attribute(name, 3, string_field(4, text));
}

struct buffer onnx_tensor_attribute(const char *name, struct buffer tensor) {
    return onnx_attribute(name, 4, message_field(5, tensor));
}

struct buffer onnx_subgraph(const char *name, struct buffer graph) {
    return onnx_attribute(name, 5, message_field(6, graph));
}
