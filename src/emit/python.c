/* Python source that rebuilds the Dims and defines dynamic_shapes. */
#include "base/text.h"
#include "base/utf8.h"
#include "emit/emit.h"

#include <inttypes.h>

/* JSON cannot tell a list from a tuple or a registered class, and torch.export insists on the
 * example's. The result is by name where it can be: PyTorch 2.9 pairs a tuple of shapes with
 * keywords in the order of the call, and 2.14 in that of the signature. */
static const char adapter[] =
    "\n"
    "\n"
    "def dynamic_shapes_for(*args, **kwargs):\n"
    "    \"\"\"dynamic_shapes in the containers of these example arguments. The model may come "
    "first.\"\"\"\n"
    "    import inspect\n"
    "\n"
    "    from torch.nn import Module\n"
    "    from torch.utils import _pytree as pytree\n"
    "\n"
    "    def like(shapes, example, path):\n"
    "        kind = pytree._get_node_type(example)\n"
    "        if kind not in pytree.SUPPORTED_NODES:\n"
    "            return shapes\n"
    "        children, context = pytree.SUPPORTED_NODES[kind].flatten_fn(example)\n"
    "        keys = list(example) if isinstance(example, dict) else context\n"
    "        if isinstance(keys, list) and len(keys) == 2 and isinstance(keys[0], list):\n"
    "            keys = keys[0]  # a dataclass: the fields with a value, then those that are None\n"
    "        has_keys = isinstance(keys, list) and len(keys) == len(children)\n"
    "        labels = keys if has_keys else range(len(children))\n"
    "        if shapes is None:\n"
    "            shapes = [None] * len(children)\n"
    "        elif isinstance(shapes, dict) and has_keys:\n"
    "            for key in keys:\n"
    "                if str(key) not in shapes:\n"
    "                    raise ValueError(f\"the spec has no {path}[{key!r}]\")\n"
    "            shapes = [shapes[str(key)] for key in keys]\n"
    "        elif isinstance(shapes, dict):\n"
    "            shapes = list(shapes.values())\n"
    "        if not isinstance(shapes, list) or len(shapes) != len(children):\n"
    "            raise ValueError(f\"{path} has length {len(children)}, unlike its place in the "
    "spec\")\n"
    "        items = [like(s, c, f\"{path}[{k!r}]\") for s, c, k in zip(shapes, children, "
    "labels)]\n"
    "        if kind in pytree.BUILTIN_TYPES:\n"
    "            return pytree.SUPPORTED_NODES[kind].unflatten_fn(items, context)\n"
    "        return tuple(items) if isinstance(children, tuple) else items\n"
    "\n"
    "    if dynamic_shapes is None:\n"
    "        return None\n"
    "    has_names = isinstance(dynamic_shapes, dict)\n"
    "    if args and isinstance(args[0], Module):\n"
    "        signature = inspect.signature(args[0].forward)\n"
    "        arguments = dict(signature.bind(*args[1:], **kwargs).arguments)\n"
    "        for name, parameter in signature.parameters.items():\n"
    "            if parameter.kind == parameter.VAR_KEYWORD and has_names and name not in "
    "dynamic_shapes:\n"
    "                arguments.update(arguments.pop(name, {}))\n"
    "    elif has_names:\n"
    "        free = [name for name in dynamic_shapes if name not in kwargs]\n"
    "        if len(args) > len(free):\n"
    "            raise ValueError(\"the call has more arguments than the spec: pass the model "
    "first\")\n"
    "        arguments = {**dict(zip(free, args)), **kwargs}\n"
    "    elif len(kwargs) > 1:\n"
    "        raise ValueError(\"the spec has no names to match keywords with: pass the model "
    "first\")\n"
    "    else:\n"
    "        arguments = (*args, *kwargs.values())\n"
    "    return like(dynamic_shapes, arguments, \"inputs\")\n";

/* Python folds some Unicode identifiers into one, so variables keep to ASCII. */
static bool is_variable_name(const char *name) {
    static const char *const used[] = {
        "Dim",        "ValueError", "dict", "dynamic_shapes", "dynamic_shapes_for",
        "isinstance", "len",        "list", "range",          "str",
        "tuple",      "zip"};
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
void write_python_string(struct buffer *out, const char *text) {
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
            write_python_string(out, node->children[i]->name);
            buffer_string(out, ": ");
        }
        write_node(out, node->children[i], variables, indent + 4);
        buffer_string(out, ",\n");
    }
    buffer_repeat(out, ' ', node_is_container(node) && node->count ? indent : 0);
    buffer_char(out, node->kind == DYNSHAPE_NODE_DICT ? '}' : ']');
}

/* PyTorch raises KeyError: 'max' on n - 1 beside another axis of an unbounded n. */
static bool *roots_that_need_a_max(struct emitter *emitter) {
    const dynshape_spec *spec = emitter->spec;
    bool *needs_max = ARENA_ARRAY(&emitter->arena, bool, spec->dim_count);
    for (size_t i = 0; needs_max && i < spec->slot_count; i++) {
        for (size_t j = 0; j < spec->slots[i]->count; j++) {
            const dynshape_axis *axis = &spec->slots[i]->axes[j];
            if (axis_has_form(axis) && axis->form.count == 1 &&
                axis->form.terms->coefficient == 1 && axis->form.constant < 0) {
                needs_max[axis->form.terms->dim] = true;
            }
        }
    }
    return needs_max;
}

void emit_python(struct emitter *emitter) {
    const dynshape_spec *spec = emitter->spec;
    struct buffer *out = &emitter->out;
    const char **names = choose_dim_names(emitter, is_torch_name);
    const char **variables = choose_dim_names(emitter, is_variable_name);
    const bool *needs_max = roots_that_need_a_max(emitter);
    const int64_t *maxes = finite_maxes(emitter);
    if (!names || !variables || !needs_max || !maxes) {
        return;
    }
    buffer_string(out, "from torch.export import Dim\n\n");
    for (size_t i = 0; i < spec->dim_count; i++) {
        buffer_format(out, "%s = Dim(", variables[i]);
        write_python_string(out, names[i]);
        buffer_format(out, ", min=%" PRId64, spec->dims[i].range.low);
        if (spec->dims[i].has_max || (needs_max[i] && maxes[i] > spec->dims[i].range.low)) {
            buffer_format(out, ", max=%" PRId64, maxes[i]);
        }
        buffer_string(out, i + 1 < spec->dim_count ? ")\n" : ")\n\n");
    }
    buffer_string(out, "dynamic_shapes = ");
    write_node(out, spec->tree, variables, 0);
    buffer_char(out, '\n');
    buffer_string(out, adapter);
    report_losses(emitter, LOSES_OPT | LOSES_SUMS);
}
