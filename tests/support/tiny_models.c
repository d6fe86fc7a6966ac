#include "support/tiny_models.h"

#include "support/specs.h"
#include "support/unit.h"

#include <unistd.h>

#define MEMBER "model/models/model.json"

static void append_little_endian(struct strbuf *out, uint64_t value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++, value >>= 8) {
        strbuf_append(out, (const char *)&(unsigned char){(unsigned char)value}, 1);
    }
}

static uint32_t checksum(const struct strbuf *data) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < data->length; i++) {
        crc ^= (unsigned char)data->bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = (crc >> 1) ^ (crc & 1 ? 0xEDB88320 : 0);
        }
    }
    return ~crc;
}

/* The fields that a member's header and its entry in the directory share. */
static void describe_member(struct strbuf *zip, const struct strbuf *data) {
    append_little_endian(zip, 20, 10); /* the version; no flags, compression or date */
    append_little_endian(zip, checksum(data), 4);
    append_little_endian(zip, data->length, 4);
    append_little_endian(zip, data->length, 4);
    append_little_endian(zip, strlen(MEMBER), 4); /* and no extra field */
}

static struct strbuf zip_of(const struct strbuf *data) {
    struct strbuf zip = {0};
    strbuf_printf(&zip, "PK\3\4");
    describe_member(&zip, data);
    strbuf_printf(&zip, MEMBER "%s", data->bytes);

    const size_t directory = zip.length;
    strbuf_printf(&zip, "PK\1\2");
    append_little_endian(&zip, 20, 2);
    describe_member(&zip, data);
    append_little_endian(&zip, 0, 14); /* no comment or attributes, and the member's offset */
    strbuf_printf(&zip, MEMBER);

    const size_t directory_size = zip.length - directory;
    strbuf_printf(&zip, "PK\5\6");
    append_little_endian(&zip, 0, 4);
    append_little_endian(&zip, 1, 2);
    append_little_endian(&zip, 1, 2);
    append_little_endian(&zip, directory_size, 4);
    append_little_endian(&zip, directory, 6); /* and no comment */
    return zip;
}

#define TREE(type, context, children)                                                              \
    "{\\'type\\': " type ", \\'context\\': " context ", \\'children_spec\\': [" children "]}"
#define TUPLE(children) TREE("\\'builtins.tuple\\'", "\\'null\\'", children)
#define NO_KEYWORDS TREE("\\'builtins.dict\\'", "\\'[]\\'", "")
#define IN_SPEC "[1, " TUPLE(TUPLE(TREE("null", "null", "")) ", " NO_KEYWORDS) "]"
#define SYMBOL(name) "Symbol(\\u0027" name "\\u0027, positive=True, integer=True)"
#define SIZE(expression) "{'as_expr': {'expr_str': '" expression "', 'hint': {'as_int': 6}}}"
#define SIZES SIZE("Mul(Integer(2), " SYMBOL("s0") ")") ", " SIZE(SYMBOL("s1"))

struct strbuf tiny_pt2(const char *guard) {
    char *members = with_double_quotes(
        "'schema_version': {'major': 8, 'minor': 20}, 'range_constraints': {"
        "'s0': {'min_val': 3, 'max_val': 4}, 's1': {'min_val': 3, 'max_val': 9}},"
        "'graph_module': {'graph': {'inputs': [{'as_tensor': {'name': 'x'}}], 'nodes': [],"
        "'tensor_values': {'x': {'sizes': [" SIZES "]}}, 'sym_int_values': {}},"
        "'signature': {'input_specs': [{'user_input': {'arg': {'as_tensor': {'name': 'x'}}}}]},"
        "'module_call_graph': [{'fqn': '', 'signature': {'forward_arg_names': ['x'],"
        "'in_spec': '" IN_SPEC "'}}]}");
    struct strbuf graph = {0};
    strbuf_printf(&graph, "{%s, \"guards_code\": [\"%s\"]}", members, guard);
    const struct strbuf zip = zip_of(&graph);
    free(graph.bytes);
    free(members);
    return zip;
}

static void append_varint(struct strbuf *out, size_t value) {
    for (; value > 0x7F; value >>= 7) {
        append_little_endian(out, value | 0x80, 1);
    }
    append_little_endian(out, value, 1);
}

/* These three make protobuf messages, and free the ones that they are given. */
static struct strbuf joined(struct strbuf first, struct strbuf second) {
    strbuf_append(&first, second.bytes, second.length);
    free(second.bytes);
    return first;
}

static struct strbuf field(size_t number, struct strbuf content) {
    struct strbuf head = {0};
    append_varint(&head, number << 3 | 2);
    append_varint(&head, content.length);
    return joined(head, content);
}

static struct strbuf text_field(size_t number, const char *text) {
    struct strbuf content = {0};
    strbuf_printf(&content, "%s", text);
    return field(number, content);
}

static struct strbuf graph_input(const char *name, struct strbuf type) {
    return field(11, joined(text_field(1, name), field(2, type)));
}

struct strbuf tiny_onnx(const char *ranges) {
    static const char ranges_key[] = "pkg.torch.export.ExportedProgram.range_constraints";
    const struct strbuf shape = joined(field(1, text_field(2, "s0")), text_field(1, ""));
    struct strbuf graph = graph_input("x", field(1, field(2, shape)));
    graph = joined(graph, graph_input("shapeless", text_field(1, "")));
    graph = joined(graph, graph_input("sequence", text_field(4, "")));
    graph = joined(graph, graph_input("sparse", text_field(1, "")));
    graph = joined(graph, field(15, field(1, text_field(8, "sparse"))));
    graph = joined(graph, field(16, joined(text_field(1, ranges_key), text_field(2, ranges))));

    struct strbuf version = {0};
    strbuf_printf(&version, "\x08\x0A");
    return joined(joined(version, field(7, graph)), text_field(8, "\x10\x12"));
}

void write_temporary(char *path, const char *bytes, size_t length) {
    const int descriptor = mkstemp(path);
    REQUIRE(descriptor >= 0 && write(descriptor, bytes, length) == (ssize_t)length &&
                close(descriptor) == 0,
            "cannot write %s", path);
}
