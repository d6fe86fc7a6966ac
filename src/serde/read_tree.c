#include "serde/read_tree.h"

/* `axis` is zeroed. Filling it in place is faster than returning one. */
static void read_axis(const struct tree_reader *reader, const json_value *value,
                      dynshape_axis *axis) {
    axis->kind = DYNSHAPE_AXIS_SIZE;
    axis->origin = json_origin(value);
    const enum json_type type = json_type_of(value);
    if (type == JSON_STRING) {
        axis->state = AXIS_TEXT;
        axis->text = arena_string(reader->scratch, json_string(value));
    } else if (type == JSON_NULL) {
        *axis = null_axis(axis->origin);
    } else if (!json_integer(value, &axis->form.constant)) {
        const char *token = reader->source->text + offset_of_origin(axis->origin);
        axis->state = AXIS_LITERAL;
        axis->text = arena_copy(reader->scratch, token, token_length(token));
        if (!json_loose_integer(reader->source, value, &axis->form.constant)) {
            axis->form.constant = -1;
        }
    }
}

static bool is_axis(const struct tree_reader *reader, enum json_type type) {
    return reader->kind == TREE_OF_SPEC ? type < JSON_ARRAY : type == JSON_INTEGER;
}

static dynshape_node_kind kind_of(const struct tree_reader *reader, const json_value *value,
                                  bool is_top, size_t *count) {
    const enum json_type type = json_type_of(value);
    if (type < JSON_ARRAY) {
        *count = type != JSON_NULL && is_axis(reader, type);
        return *count ? DYNSHAPE_NODE_INTEGER : DYNSHAPE_NODE_NULL;
    }
    bool is_tensor = type == JSON_ARRAY && !is_top;
    JSON_FOR_EACH (item, value) {
        is_tensor = is_tensor && is_axis(reader, json_type_of(item));
        ++*count;
    }
    if (is_tensor) {
        return DYNSHAPE_NODE_TENSOR;
    }
    return type == JSON_ARRAY ? DYNSHAPE_NODE_LIST : DYNSHAPE_NODE_DICT;
}

static bool read_axes(const struct tree_reader *reader, const json_value *value,
                      dynshape_node *node) {
    node->axes = ARENA_ARRAY(reader->arena, dynshape_axis, node->count);
    const json_value *item = node->kind == DYNSHAPE_NODE_TENSOR ? json_first(value) : value;
    for (size_t i = 0; node->axes && i < node->count; i++, item = json_next(item)) {
        read_axis(reader, item, &node->axes[i]);
    }
    return node->axes != NULL;
}

static dynshape_node *read_node(const struct tree_reader *reader, const json_value *value,
                                const dynshape_node *parent) {
    dynshape_node *node = ARENA_NEW(reader->arena, dynshape_node);
    if (!node) {
        return NULL;
    }
    node->kind = (uint8_t)kind_of(reader, value, !parent, &node->count);
    node->origin = json_origin(value);
    node->parent = parent;
    if (json_key(value) && !(node->name = arena_string(reader->arena, json_key(value)))) {
        return NULL;
    }
    if (node->count == 0) {
        return node;
    }
    if (!node_is_container(node)) {
        return read_axes(reader, value, node) ? node : NULL;
    }
    node->children = ARENA_ARRAY(reader->arena, dynshape_node *, node->count);
    const json_value *item = json_first(value);
    for (size_t i = 0; node->children && i < node->count; i++, item = json_next(item)) {
        node->children[i] = read_node(reader, item, node);
        if (!node->children[i]) {
            return NULL;
        }
        node->children[i]->index = i;
    }
    return node->children ? node : NULL;
}

dynshape_node *read_tree(const struct tree_reader *reader, const json_value *value) {
    return read_node(reader, value, NULL);
}
