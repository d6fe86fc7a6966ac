/* The canonical layout of a spec. */
#include "spec/constraint.h"
#include "json/write.h"

static void write_axis(struct buffer *out, const dynshape_axis *axis) {
    if (axis->kind == DYNSHAPE_AXIS_SIZE) {
        buffer_integer(out, axis->form.constant);
    } else if (axis->kind == DYNSHAPE_AXIS_NULL) {
        buffer_string(out, "null");
    } else {
        json_write_string(out, axis->text);
    }
}

/* Begins the line of a container's item. */
static void begin_item(struct buffer *out, size_t index, size_t depth, const char *key) {
    buffer_string(out, index ? "," : "");
    json_write_break(out, depth);
    if (key) {
        json_write_key(out, key);
    }
}

static void end_container(struct buffer *out, size_t count, size_t depth, char bracket) {
    if (count) {
        json_write_break(out, depth);
    }
    buffer_char(out, bracket);
}

static void write_node(struct buffer *out, const dynshape_node *node, size_t depth) {
    if (node->kind == DYNSHAPE_NODE_NULL) {
        buffer_string(out, "null");
    } else if (node->kind == DYNSHAPE_NODE_INTEGER) {
        write_axis(out, &node->axes[0]);
    } else if (node->kind == DYNSHAPE_NODE_TENSOR) {
        buffer_char(out, '[');
        for (size_t i = 0; i < node->count; i++) {
            buffer_string(out, i ? ", " : "");
            write_axis(out, &node->axes[i]);
        }
        buffer_char(out, ']');
    } else {
        const char *brackets = node->kind == DYNSHAPE_NODE_DICT ? "{}" : "[]";
        buffer_char(out, brackets[0]);
        for (size_t i = 0; i < node->count && out->length <= DYNSHAPE_MAX_DOCUMENT_BYTES; i++) {
            begin_item(out, i, depth + 1, node->children[i]->name);
            write_node(out, node->children[i], depth + 1);
        }
        end_container(out, node->count, depth, brackets[1]);
    }
}

static void write_texts(struct buffer *out, const char *const *texts, size_t count) {
    buffer_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        buffer_string(out, i ? ", " : "");
        json_write_string(out, texts[i]);
    }
    buffer_char(out, ']');
}

static void write_dim(struct buffer *out, const struct dim *dim) {
    buffer_string(out, "{\"min\": ");
    buffer_integer(out, dim->range.low);
    buffer_string(out, ", \"max\": ");
    if (!dim->has_max) {
        buffer_string(out, "null");
    } else {
        buffer_integer(out, dim->range.high);
    }
    buffer_string(out, ", \"derived\": ");
    write_texts(out, dim->derived, dim->derived_count);
    for (size_t i = 0; i < dim->value_count; i++) {
        buffer_string(out, i ? ", " : ", \"values\": [");
        buffer_integer(out, dim->values[i]);
    }
    buffer_string(out, dim->value_count ? "]" : "");
    if (dim->has_opt) {
        buffer_string(out, ", \"opt\": ");
        buffer_integer(out, dim->opt);
    }
    buffer_char(out, '}');
}

static void write_spec(struct buffer *out, const dynshape_spec *spec) {
    size_t members = 0;
    buffer_char(out, '{');
    if (spec->schema) {
        begin_item(out, members++, 1, "$schema");
        json_write_string(out, spec->schema);
    }
    begin_item(out, members++, 1, TREE_KEY);
    write_node(out, spec->tree, 1);

    begin_item(out, members++, 1, "dims");
    buffer_char(out, '{');
    for (size_t i = 0; i < spec->dim_count; i++) {
        begin_item(out, i, 2, spec->dims[i].name);
        write_dim(out, &spec->dims[i]);
    }
    end_container(out, spec->dim_count, 1, '}');

    if (spec->sum_count) {
        begin_item(out, members++, 1, "sums");
        write_texts(out, spec->sums, spec->sum_count);
    }
    if (spec->constraint_count) {
        begin_item(out, members++, 1, CONSTRAINTS_KEY);
        for (size_t i = 0; i < spec->constraint_count; i++) {
            buffer_string(out, i ? ", " : "[");
            json_write_string(out, spec->constraints[i].text);
        }
        buffer_char(out, ']');
    }
    if (spec->outputs) {
        begin_item(out, members, 1, OUTPUTS_KEY);
        write_node(out, spec->outputs, 1);
    }
    buffer_string(out, "\n}\n");
}

dynshape_status dynshape_spec_dump(const dynshape_spec *spec, char **json) {
    if (json) {
        *json = NULL;
    }
    if (!spec || !json) {
        return DYNSHAPE_MISUSE;
    }
    struct buffer out = {0};
    write_spec(&out, spec);
    if (out.length > DYNSHAPE_MAX_DOCUMENT_BYTES) {
        buffer_free(&out);
        return DYNSHAPE_INVALID;
    }
    return buffer_release(&out, json);
}
