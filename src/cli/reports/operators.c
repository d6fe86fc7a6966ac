#include "cli/reports/operators.h"

#include "base/text.h"
#include "cli/io/messages.h"
#include "json/write.h"

enum { LIST_WIDTH = 80 };

static const char *const verdicts[] = {[DYNSHAPE_OP_UNDECIDED] = "undecided",
                                       [DYNSHAPE_OP_ACCEPTS] = "accepts",
                                       [DYNSHAPE_OP_REFUSES] = "refuses",
                                       [DYNSHAPE_OP_CONDITIONAL] = "conditional"};

void write_op_list(struct buffer *out, const dynshape_ops *ops, bool is_markdown) {
    const char *mark = is_markdown ? "`" : "";
    const char *indent = is_markdown ? "" : "  ";
    const char *name = NULL;
    const char *family = NULL;
    const char *latest = "";
    size_t line_start = 0;
    if (is_markdown) {
        buffer_string(out, "# Operators\n\n<!-- Written by `make manual`: do not edit. -->\n\n"
                           "These have shape rules. [ops.md](ops.md) shows how to look one up, and "
                           "how to add your own.\n\n");
    }
    for (size_t i = 0; (name = dynshape_op_name(ops, i, &family)); i++) {
        const bool is_first = !equals(family, latest);
        if (is_first) {
            buffer_format(out, "%s%s%s%s", i ? "\n\n" : "", is_markdown ? "## " : "", family,
                          is_markdown ? "\n" : ":");
        }
        if (is_first || out->length - line_start + strlen(name) >= LIST_WIDTH) {
            buffer_char(out, '\n');
            line_start = out->length;
            buffer_string(out, indent);
        } else {
            buffer_char(out, ' ');
        }
        buffer_string(out, mark);
        write_printable(out, name);
        buffer_string(out, mark);
        latest = family;
    }
    buffer_char(out, '\n');
}

void write_op_list_json(struct buffer *out, const dynshape_ops *ops) {
    const char *name = NULL;
    const char *family = NULL;
    for (size_t i = 0; (name = dynshape_op_name(ops, i, &family)); i++) {
        buffer_string(out, i ? ",\n  {\"name\": " : "[\n  {\"name\": ");
        json_write_string(out, name);
        buffer_string(out, ", \"family\": ");
        json_write_string(out, family);
        buffer_char(out, '}');
    }
    buffer_string(out, "\n]\n");
}

/* Nothing, for an empty list. */
static void write_row(struct buffer *out, const char *label, const char *const *items,
                      bool is_one_line) {
    for (size_t i = 0; items[i]; i++) {
        if (i && is_one_line) {
            buffer_string(out, ", ");
        } else {
            buffer_format(out, "%s  %-18s", i ? "\n" : "", i ? "" : label);
        }
        write_printable(out, items[i]);
    }
    buffer_string(out, *items ? "\n" : "");
}

static void write_line(struct buffer *out, const char *label, const char *text) {
    write_row(out, label, (const char *const[]){text, NULL}, true);
}

void write_op(struct buffer *out, const dynshape_op *op, const dynshape_op_result *result) {
    write_printable(out, op->name);
    write_printable(out, op->signature);
    buffer_char(out, '\n');
    if (result) {
        write_line(out, "verdict", verdicts[result->verdict]);
        if (result->verdict != DYNSHAPE_OP_REFUSES) {
            write_row(out, "shapes", result->shapes, false);
        }
        write_row(out, "conditions", result->conditions, false);
        write_row(out, "undecided unless", result->undecided_unless, false);
        write_row(out, "unread attributes", result->unread, true);
        return;
    }
    write_row(out, "inputs", op->inputs, true);
    write_row(out, "weights", op->weights, true);
    write_line(out, "bias", op->bias);
    write_row(out, "outputs", op->outputs, true);
    write_line(out, "quantizable",
               op->quantized     ? "it is a quantized form"
               : op->simulated   ? "yes, simulated around its weight"
               : op->quantizable ? "yes"
                                 : "no");
    write_row(out, "quantized forms", op->quantized_forms, false);
}

static void write_array(struct buffer *out, const char *key, const char *const *items,
                        void (*write)(struct buffer *out, const char *item)) {
    buffer_format(out, ",\n  \"%s\": [", key);
    for (size_t i = 0; items[i]; i++) {
        buffer_string(out, i ? ", " : "");
        write(out, items[i]);
    }
    buffer_char(out, ']');
}

void write_op_json(struct buffer *out, const dynshape_op *op, const dynshape_op_result *result) {
    buffer_string(out, "{\n  \"name\": ");
    json_write_string(out, op->name);
    write_array(out, "inputs", op->inputs, json_write_string);
    write_array(out, "weights", op->weights, json_write_string);
    write_array(out, "outputs", op->outputs, json_write_string);
    buffer_format(out, ",\n  \"quantizable\": %s,\n  \"simulated\": %s",
                  op->quantizable ? "true" : "false", op->simulated ? "true" : "false");
    write_array(out, "quantized_forms", op->quantized_forms, json_write_string);
    if (result) {
        buffer_format(out, ",\n  \"verdict\": \"%s\"", verdicts[result->verdict]);
        write_array(out, "shapes", result->shapes, buffer_string);
        write_array(out, "conditions", result->conditions, json_write_string);
        write_array(out, "undecided_unless", result->undecided_unless, json_write_string);
        write_array(out, "unread", result->unread, json_write_string);
    }
    buffer_string(out, "\n}\n");
}
