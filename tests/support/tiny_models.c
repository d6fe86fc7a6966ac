#include "support/tiny_models.h"

#include "support/tiny_programs.h"
#include "support/unit.h"

#include <unistd.h>

struct strbuf tiny_pt2(const char *guard) {
    struct strbuf guards = {0};
    strbuf_printf(&guards, "\"%s\"", guard);
    for (char *at = guards.bytes; (at = strchr(at, '\''));) {
        *at = '`';
    }
    const struct strbuf file = tiny_program_file((struct tiny_program){.guards = guards.bytes});
    free(guards.bytes);
    return file;
}

static void append_varint(struct strbuf *out, size_t value) {
    for (; value > 0x7F; value >>= 7) {
        strbuf_append(out, (const char *)&(unsigned char){(unsigned char)(value | 0x80)}, 1);
    }
    strbuf_append(out, &(char){(char)value}, 1);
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
