#include "spec/tree.h"

#include "base/text.h"

#include <stdio.h>

bool tensor_is_all_null(const dynshape_node *tensor) {
    for (size_t i = 0; i < tensor->count; i++) {
        if (tensor->axes[i].kind != DYNSHAPE_AXIS_NULL) {
            return false;
        }
    }
    return true;
}

bool tensor_is_all_hints(const dynshape_node *tensor) {
    for (size_t i = 0; i < tensor->count; i++) {
        if (axis_has_form(&tensor->axes[i])) {
            return false;
        }
    }
    return true;
}

bool holds_only_scalars(const dynshape_node *container) {
    for (size_t i = 0; i < container->count; i++) {
        if (!node_is_scalar(container->children[i])) {
            return false;
        }
    }
    return true;
}

bool is_axis_key(const char *key) {
    key += *key == '-';
    return is_digit(*key) && key[strspn(key, "0123456789")] == '\0';
}

struct place at_node(struct reporter *reporter, const dynshape_node *node) {
    if (node->parent) {
        at_node(reporter, node->parent);
    }
    if (node->name) {
        point_to_key(reporter, node->name);
    } else if (node->parent) {
        point_to_index(reporter, node->index);
    }
    return at_origin(node->origin);
}

struct place at_axis(struct reporter *reporter, const dynshape_node *node, size_t axis) {
    at_node(reporter, node);
    if (node->kind == DYNSHAPE_NODE_TENSOR) {
        point_to_index(reporter, axis);
    }
    return at_origin(node->axes[axis].origin);
}

/* Stops adding once `out` holds `limit` bytes. */
static void write_path(struct buffer *out, const dynshape_node *node, size_t limit) {
    const bool is_argument = !node->parent->parent;
    if (!is_argument) {
        write_path(out, node->parent, limit);
    }
    if (out->length >= limit) {
        return;
    }
    if (node->name) {
        buffer_string(out, is_argument ? "" : ".");
        buffer_append(out, node->name, strnlen(node->name, limit - out->length));
    } else {
        const char *top = node->parent->name;
        const char *list = top && equals(top, OUTPUTS_KEY) ? OUTPUTS_KEY : "args";
        buffer_format(out, "%s[%zu]", is_argument ? list : "", node->index);
    }
}

void node_write_path(struct buffer *out, const dynshape_node *node) {
    if (node->parent) {
        write_path(out, node, SIZE_MAX / 2);
    }
}

static struct quoted escaped_path(const dynshape_node *node, bool in_quotes) {
    if (!node->parent) {
        return escaped("the top level");
    }
    /* The limit keeps the text within `bytes`, so this buffer never allocates. */
    char bytes[2 * QUOTE_BYTES] = "";
    struct buffer path = {.bytes = bytes, .capacity = sizeof bytes};
    write_path(&path, node, QUOTE_BYTES);
    return in_quotes || !path.length ? quote(bytes) : escaped(bytes);
}

struct quoted node_path(const dynshape_node *node) {
    return escaped_path(node, false);
}

struct quoted node_name(const dynshape_node *node) {
    return escaped_path(node, true);
}

struct quoted axis_path(const dynshape_node *node, size_t axis) {
    if (node->kind == DYNSHAPE_NODE_INTEGER) {
        return node_name(node);
    }
    struct quoted path = node_path(node);
    const size_t length = strlen(path.text);
    (void)snprintf(path.text + length, sizeof path.text - length, " axis %zu", axis);
    return path;
}

struct quoted node_description(const dynshape_node *node) {
    struct quoted result;
    if (node_is_scalar(node)) {
        return escaped(node->kind == DYNSHAPE_NODE_NULL ? "a non-tensor" : "an integer");
    }
    if (node->kind == DYNSHAPE_NODE_DICT) {
        (void)snprintf(result.text, sizeof result.text, "an object with %zu key%s", node->count,
                       plural(node->count));
    } else if (node->count == 0) {
        return escaped(node->parent ? "an empty list (or a 0-d tensor)" : "an empty list");
    } else if (node->kind == DYNSHAPE_NODE_TENSOR && tensor_is_all_null(node)) {
        (void)snprintf(result.text, sizeof result.text, "a list of %zu null%s", node->count,
                       plural(node->count));
    } else {
        (void)snprintf(result.text, sizeof result.text, "%s %zu",
                       node->kind == DYNSHAPE_NODE_LIST ? "a list of" : "a tensor of rank",
                       node->count);
    }
    return result;
}

const dynshape_node *find_child(struct child_finder *finder, const char *name,
                                size_t likely_index) {
    const dynshape_node *dict = finder->dict;
    if (likely_index < dict->count && equals(dict->children[likely_index]->name, name)) {
        return dict->children[likely_index];
    }
    if (!finder->names.count && !finder->scratch->failed &&
        map_reserve(&finder->names, finder->scratch, dict->count)) {
        for (size_t i = 0; i < dict->count; i++) {
            map_add(&finder->names, finder->scratch, dict->children[i]->name, dict->children[i]);
        }
    }
    return map_get(&finder->names, name);
}
