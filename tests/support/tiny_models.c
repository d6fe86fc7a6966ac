#include "support/tiny_models.h"

#include "support/tiny_programs.h"
#include "support/unit.h"

#include <unistd.h>

struct buffer tiny_pt2(const char *guard) {
    struct buffer guards = {0};
    buffer_format(&guards, "\"%s\"", guard);
    for (char *at = guards.bytes; (at = strchr(at, '\''));) {
        *at = '`';
    }
    const struct buffer file = tiny_program_file((struct tiny_program){.guards = guards.bytes});
    free(guards.bytes);
    return file;
}

static void append_varint(struct buffer *out, size_t value) {
    for (; value > 0x7F; value >>= 7) {
        buffer_append(out, (const char *)&(unsigned char){(unsigned char)(value | 0x80)}, 1);
    }
    buffer_append(out, &(char){(char)value}, 1);
}

/* These three make protobuf messages, and free the ones that they are given. */
static struct buffer joined(struct buffer first, struct buffer second) {
    buffer_append(&first, second.bytes, second.length);
    free(second.bytes);
    return first;
}

static struct buffer field(size_t number, struct buffer content) {
    struct buffer head = {0};
    append_varint(&head, number << 3 | 2);
    append_varint(&head, content.length);
    return joined(head, content);
}

static struct buffer text_field(size_t number, const char *text) {
    struct buffer content = {0};
    buffer_format(&content, "%s", text);
    return field(number, content);
}

static struct buffer graph_input(const char *name, struct buffer type) {
    return field(11, joined(text_field(1, name), field(2, type)));
}

struct buffer tiny_onnx(const char *ranges) {
    static const char ranges_key[] = "pkg.torch.export.ExportedProgram.range_constraints";
    const struct buffer shape = joined(field(1, text_field(2, "s0")), text_field(1, ""));
    struct buffer graph = graph_input("x", field(1, field(2, shape)));
    graph = joined(graph, graph_input("shapeless", text_field(1, "")));
    graph = joined(graph, graph_input("sequence", text_field(4, "")));
    graph = joined(graph, graph_input("sparse", text_field(1, "")));
    graph = joined(graph, field(15, field(1, text_field(8, "sparse"))));
    graph = joined(graph, field(16, joined(text_field(1, ranges_key), text_field(2, ranges))));

    struct buffer version = {0};
    buffer_format(&version, "\x08\x0A");
    return joined(joined(version, field(7, graph)), text_field(8, "\x10\x12"));
}

void write_temporary(char *path, const char *bytes, size_t length) {
    const int descriptor = mkstemp(path);
    REQUIRE(descriptor >= 0 && write(descriptor, bytes, length) == (ssize_t)length &&
                close(descriptor) == 0,
            "cannot write %s", path);
}
