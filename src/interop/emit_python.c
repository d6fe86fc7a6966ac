/* Python source that rebuilds the Dims and defines dynamic_shapes. */
#include "base/text.h"
#include "base/utf8.h"
#include "interop/emit.h"

#include <inttypes.h>

/* JSON cannot tell a list from a tuple, and torch.export insists on the example's. */
static const char adapter[] =
    "\n\n"
    "def dynamic_shapes_for(*args, **kwargs):\n"
    "    \"\"\"dynamic_shapes, with tuples where these example arguments have them.\"\"\"\n"
    "\n"
    "    def like(shapes, example):\n"
    "        if isinstance(shapes, dict) and isinstance(example, dict):\n"
    "            return {key: like(shapes[key], example[key]) for key in example}\n"
    "        if isinstance(shapes, list) and isinstance(example, (list, tuple)):\n"
    "            items = [like(*pair) for pair in zip(shapes, example, strict=True)]\n"
    "            return getattr(example, \"_make\", type(example))(items)\n"
    "        return shapes\n"
    "\n";

/* Python folds some Unicode identifiers into one, so variables keep to ASCII. */
static bool is_variable_name(const char *name) {
    static const char *const used[] = {
        "Dim",     "dict",       "dynamic_shapes", "dynamic_shapes_for",
        "getattr", "isinstance", "list",           "tuple",
        "type",    "zip"};
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        if (equals(name, used[i])) {
            return false;
        }
    }
    for (const char *at = name; *at; at++) {
        if (!is_word_byte(*at)) {
            return false;
        }
    }
    return !starts_with(name, "__") && is_torch_name(name);
}

/* JSON's escapes will not do: Python leaves a pair of surrogates as two characters. */
static void write_string(struct buffer *out, const char *text) {
    buffer_char(out, '"');
    for (const char *end = text + strlen(text); text < end;) {
        const struct code_point point = utf8_decode_name(text, (size_t)(end - text));
        if (code_point_is_unprintable(point.value)) {
            buffer_format(out, point.value > 0xFFFF ? "\\U%08" PRIx32 : "\\u%04" PRIx32,
                          point.value);
        } else {
            buffer_string(out, *text == '"' || *text == '\\' ? "\\" : "");
            utf8_append(out, point.value);
        }
        text += point.length;
    }
    buffer_char(out, '"');
}

static void write_axis(struct buffer *out, const dynshape_axis *axis, const char **variables) {
    if (axis_is_sum(axis)) {
        buffer_string(out, "Dim.DYNAMIC");
    } else if (axis_has_form(axis)) {
        write_renamed_form(out, &axis->form, variables);
    } else if (axis->kind == DYNSHAPE_AXIS_NULL) {
        buffer_string(out, "None");
    } else {
        /* After its class, a hint's canonical text is Python: ".DYNAMIC(min=4, max=77)". */
        buffer_format(out, "Dim%s", axis->text + strcspn(axis->text, "."));
    }
}

static void write_node(struct buffer *out, const dynshape_node *node, const char **variables,
                       size_t indent) {
    if (node->kind == DYNSHAPE_NODE_NULL) {
        buffer_string(out, "None");
        return;
    }
    if (node->kind == DYNSHAPE_NODE_INTEGER) {
        write_axis(out, node->axes, variables);
        return;
    }
    buffer_char(out, node->kind == DYNSHAPE_NODE_DICT ? '{' : '[');
    for (size_t i = 0; i < node->count; i++) {
        if (node->kind == DYNSHAPE_NODE_TENSOR) {
            buffer_string(out, i ? ", " : "");
            write_axis(out, &node->axes[i], variables);
            continue;
        }
        buffer_string(out, i ? "" : "\n");
        buffer_repeat(out, ' ', indent + 4);
        if (node->kind == DYNSHAPE_NODE_DICT) {
            write_string(out, node->children[i]->name);
            buffer_string(out, ": ");
        }
        write_node(out, node->children[i], variables, indent + 4);
        buffer_string(out, ",\n");
    }
    buffer_repeat(out, ' ', node_is_container(node) && node->count ? indent : 0);
    buffer_char(out, node->kind == DYNSHAPE_NODE_DICT ? '}' : ']');
}

void emit_python(struct emitter *emitter) {
    const dynshape_spec *spec = emitter->spec;
    struct buffer *out = &emitter->out;
    const char **names = choose_dim_names(emitter, is_torch_name);
    const char **variables = choose_dim_names(emitter, is_variable_name);
    if (!names || !variables) {
        return;
    }
    buffer_string(out, "from torch.export import Dim\n\n");
    for (size_t i = 0; i < spec->dim_count; i++) {
        buffer_format(out, "%s = Dim(", variables[i]);
        write_string(out, names[i]);
        buffer_format(out, ", min=%" PRId64, spec->dims[i].min);
        if (!spec->dims[i].is_unbounded) {
            buffer_format(out, ", max=%" PRId64, spec->dims[i].max);
        }
        buffer_string(out, i + 1 < spec->dim_count ? ")\n" : ")\n\n");
    }
    buffer_string(out, "dynamic_shapes = ");
    write_node(out, spec->tree, variables, 0);
    buffer_format(out, "\n%s    return like(dynamic_shapes, %s)\n", adapter,
                  spec->tree->kind == DYNSHAPE_NODE_DICT
                      ? "dict(zip(dynamic_shapes, args), **kwargs)"
                      : "(*args, *kwargs.values())");
    report_losses(emitter, LOSES_SUMS);
}
