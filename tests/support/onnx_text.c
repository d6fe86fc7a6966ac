#include "support/onnx_text.h"

#include "base/text.h"
#include "support/onnx_writer.h"
#include "support/unit.h"

#include <stdio.h>
#include <unistd.h>

#define DIGITS "0123456789"
#define WORD_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

enum { MAX_DEPTH = 128 };

struct piece {
    char text[512];
};

struct parser {
    const char *at;
    struct buffer graph; /* the innermost */
    struct buffer inputs_and_constants;
    struct buffer *inputs;
    unsigned name_count;
    unsigned depth;
    const char *fault; /* where the text first made no sense */
};

static void read_statements(struct parser *parser);

static void add(struct buffer *fields, struct buffer more) {
    *fields = FIELDS(*fields, more);
}

/* After a fault the parser finds no more text, and so unwinds with nothing leaked. */
static bool insist(struct parser *parser, bool is_sound) {
    if (!is_sound) {
        parser->fault = parser->fault ? parser->fault : parser->at;
        parser->at = "";
    }
    return is_sound;
}

static void expect(struct parser *parser, const char *token) {
    insist(parser, take_token(&parser->at, token));
}

static char peek(struct parser *parser) {
    skip_spaces(&parser->at);
    return *parser->at;
}

static struct piece take_piece(struct parser *parser, size_t length) {
    struct piece piece = {{0}};
    if (insist(parser, length < sizeof piece.text)) {
        memcpy(piece.text, parser->at, length);
        parser->at += length;
    }
    return piece;
}

static struct piece take_any_of(struct parser *parser, const char *bytes) {
    skip_spaces(&parser->at);
    return take_piece(parser, strspn(parser->at, bytes));
}

static struct piece take_until(struct parser *parser, const char *end) {
    const struct piece piece = take_piece(parser, strcspn(parser->at, end));
    expect(parser, end);
    return piece;
}

static struct piece without_spaces(struct piece piece) {
    struct piece out = {{0}};
    size_t length = 0;
    for (const char *byte = piece.text; *byte; byte++) {
        if (*byte != ' ') {
            out.text[length++] = *byte;
        }
    }
    return out;
}

static void append_name(struct parser *parser, struct piece *list, const char *name,
                        bool is_first) {
    const size_t length = strlen(list->text);
    const size_t room = sizeof list->text - length;
    insist(parser,
           snprintf(list->text + length, room, "%s%s", is_first ? "" : ",", name) < (int)room);
}

/* Whether names and a "=" come next. `bytes` is what they are made of. */
static bool is_at_assignment(const struct parser *parser, const char *bytes) {
    return parser->at[strspn(parser->at, bytes)] == '=';
}

static enum element_type type_named(struct parser *parser, const char *name) {
    static const char *const names[] = {"",        "float32", "uint8",  "int8",   "uint16",
                                        "int16",   "int32",   "int64",  "string", "bool",
                                        "float16", "float64", "uint32", "uint64"};
    for (size_t i = 1; i < COUNT_OF(names); i++) {
        if (equals(*name ? name : "float32", names[i])) {
            return (enum element_type)i;
        }
    }
    insist(parser, false);
    return ELEMENT_UNKNOWN;
}

static struct piece read_axes(struct parser *parser) {
    expect(parser, "[");
    return without_spaces(take_until(parser, "]"));
}

static struct piece read_numbers(struct parser *parser, bool *is_list) {
    *is_list = take_token(&parser->at, "{");
    return *is_list ? without_spaces(take_until(parser, "}")) : take_any_of(parser, DIGITS "-.e");
}

static struct buffer read_constant(struct parser *parser) {
    bool is_list = false;
    const struct piece elements = read_numbers(parser, &is_list);
    struct piece shape = {{0}};
    if (peek(parser) == '[') {
        shape = read_axes(parser);
    } else if (is_list) {
        unsigned count = elements.text[0] != '\0';
        for (const char *byte = elements.text; *byte; byte++) {
            count += *byte == ',';
        }
        (void)snprintf(shape.text, sizeof shape.text, "%u", count);
    }
    return strchr(elements.text, '.') ? onnx_float_tensor(shape.text, elements.text)
                                      : onnx_int64_tensor(shape.text, elements.text);
}

static struct buffer read_subgraph(struct parser *parser) {
    const struct buffer outer = parser->graph;
    parser->graph = NO_FIELDS;
    if (take_token(&parser->at, "(")) {
        do {
            const struct piece name = take_any_of(parser, WORD_BYTES);
            expect(parser, "=");
            const enum element_type type = type_named(parser, take_any_of(parser, WORD_BYTES).text);
            const struct piece axes = read_axes(parser);
            add(&parser->graph, onnx_input(name.text, type, axes.text));
        } while (take_token(&parser->at, ","));
        expect(parser, ")");
    }
    expect(parser, "{");
    read_statements(parser);
    expect(parser, "}");
    const struct buffer inner = parser->graph;
    parser->graph = outer;
    return inner;
}

static struct buffer read_attribute(struct parser *parser) {
    const struct piece name = take_any_of(parser, WORD_BYTES);
    expect(parser, "=");
    if (take_token(&parser->at, "\"")) {
        const struct piece text = take_until(parser, "\"");
        return onnx_string(name.text, text.text);
    }
    if (take_token(&parser->at, "tensor")) {
        return onnx_tensor_attribute(name.text, read_constant(parser));
    }
    if (take_token(&parser->at, "graph")) {
        return onnx_subgraph(name.text, read_subgraph(parser));
    }
    bool is_list = false;
    const struct piece numbers = read_numbers(parser, &is_list);
    if (strchr(numbers.text, '.')) {
        return is_list ? onnx_floats(name.text, numbers.text)
                       : onnx_float(name.text, strtof(numbers.text, NULL));
    }
    return is_list ? onnx_ints(name.text, numbers.text)
                   : onnx_int(name.text, strtoll(numbers.text, NULL, 10));
}

static struct piece read_value(struct parser *parser, const struct piece *names);

static void read_node(struct parser *parser, const char *op, const char *outputs) {
    struct piece inputs = {{0}};
    struct buffer fields = onnx_name(outputs);
    insist(parser, ++parser->depth <= MAX_DEPTH);
    for (size_t count = 0; !parser->fault && !take_token(&parser->at, ")");
         take_token(&parser->at, ",")) {
        if (is_at_assignment(parser, WORD_BYTES)) {
            add(&fields, read_attribute(parser));
        } else {
            const struct piece input = read_value(parser, NULL);
            append_name(parser, &inputs, input.text, count++ == 0);
        }
    }
    parser->depth--;
    add(&parser->graph, onnx_node(op, inputs.text, outputs, fields));
}

/* Returns its names: `names`, if they are given. */
static struct piece read_value(struct parser *parser, const struct piece *names) {
    struct piece made = {{0}};
    (void)snprintf(made.text, sizeof made.text, "v%u", parser->name_count++);
    made = names ? *names : made;
    const char first = peek(parser);
    if (first == '{' || first == '-' || is_digit(first)) {
        add(&parser->inputs_and_constants, onnx_initializer(made.text, read_constant(parser)));
        return made;
    }
    const bool is_weight = take_token(&parser->at, "@");
    const struct piece word = take_any_of(parser, WORD_BYTES ".:");
    if (take_token(&parser->at, "(")) {
        read_node(parser, word.text, made.text);
        return made;
    }
    if (peek(parser) != '[') {
        insist(parser, word.text[0] && !names);
        return equals(word.text, "_") ? (struct piece){{0}} : word;
    }
    const enum element_type type = type_named(parser, word.text);
    const struct piece axes = read_axes(parser);
    if (is_weight) {
        add(&parser->inputs_and_constants,
            onnx_initializer(made.text, onnx_tensor(type, axes.text)));
    } else {
        add(&parser->inputs_and_constants, onnx_input(made.text, type, axes.text));
        buffer_format(parser->inputs, "%s:%s;", made.text, axes.text);
    }
    return made;
}

static struct piece read_statement(struct parser *parser) {
    struct piece names = {{0}};
    if (is_at_assignment(parser, WORD_BYTES ", ")) {
        names = without_spaces(take_until(parser, "="));
        return read_value(parser, &names);
    }
    do {
        const struct piece name = read_value(parser, NULL);
        append_name(parser, &names, name.text, !names.text[0]);
    } while (take_token(&parser->at, ","));
    return names;
}

static void read_statements(struct parser *parser) {
    struct piece outputs = read_statement(parser);
    while (take_token(&parser->at, ";")) {
        outputs = read_statement(parser);
    }
    char *rest = NULL;
    for (char *name = strtok_r(outputs.text, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
        add(&parser->graph, message_field(12, string_field(1, name)));
    }
}

bool try_graph_from_text(const char **cursor, struct buffer *inputs, struct buffer *graph) {
    struct parser parser = {.at = *cursor, .inputs = inputs};
    read_statements(&parser);
    *cursor = parser.fault ? parser.fault : parser.at;
    *graph = FIELDS(parser.graph, parser.inputs_and_constants);
    return !parser.fault;
}

struct buffer onnx_graph_from_text(const char **cursor, struct buffer *inputs) {
    struct buffer graph;
    REQUIRE(try_graph_from_text(cursor, inputs, &graph), "the graph makes no sense at: %s",
            *cursor);
    return graph;
}

dynshape_model *model_of_graph(struct buffer graph, int64_t opset, dynshape_findings *findings) {
    const struct buffer bytes = FIELDS(onnx_model(opset, graph), onnx_opset("com.microsoft", 1),
                                       onnx_opset("ai.onnx.ml", 5));
    char path[] = "/tmp/dynshape-op-XXXXXX";
    const int descriptor = mkstemp(path);
    REQUIRE(descriptor >= 0, "cannot make a temporary file");
    assert_int_equal(write(descriptor, bytes.bytes, bytes.length), bytes.length);
    close(descriptor);
    free(bytes.bytes);
    dynshape_model *model = NULL;
    dynshape_model_open(path, "model.onnx", findings, &model);
    unlink(path);
    return model;
}
