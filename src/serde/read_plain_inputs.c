#include "serde/read_plain_inputs.h"

#include "base/text.h"
#include "json/scan.h"

enum {
    MOST_DIGITS = 18, /* any such number fits an int64_t */
    HIGHEST_RANK = 16,
    FEW_KEYS = 8 /* up to this many, comparing all pairs is cheaper than a map */
};

/* Each function takes the start of its production and returns the end, or NULL to give up. */
struct plain_reader {
    const char *text;
    struct arena *arena;
    size_t depth;
};

struct size_at {
    int64_t size;
    origin_t origin;
};

static origin_t origin_at(const struct plain_reader *reader, const char *at) {
    return origin_of_offset((size_t)(at - reader->text));
}

static inline const char *skip_space(const char *at) {
    while (is_json_space(*at)) {
        at++;
    }
    return at;
}

static inline const char *read_digits(const char *start, int64_t *value) {
    const char *at = start;
    uint64_t total = 0;
    for (; is_digit(*at); at++) {
        total = total * 10 + (uint64_t)(*at - '0');
    }
    if (at == start || at - start > MOST_DIGITS || (*start == '0' && at - start > 1)) {
        return NULL;
    }
    *value = (int64_t)total;
    return at;
}

static const char *skip_string(const char *start) {
    const char *at = start + 1;
    while (is_plain_in_string(*at)) {
        at++;
    }
    return *at == '"' ? at + 1 : NULL;
}

static bool set_axes(struct plain_reader *reader, dynshape_node *node, const struct size_at *sizes,
                     size_t count) {
    node->count = count;
    node->axes = ARENA_ARRAY(reader->arena, dynshape_axis, count);
    for (size_t i = 0; node->axes && i < count; i++) {
        node->axes[i].kind = DYNSHAPE_AXIS_SIZE;
        node->axes[i].origin = sizes[i].origin;
        node->axes[i].form.constant = sizes[i].size;
    }
    return node->axes != NULL;
}

static const char *read_number(struct plain_reader *reader, const char *start,
                               dynshape_node *node) {
    struct size_at integer = {.origin = origin_at(reader, start)};
    const char *at = read_digits(start, &integer.size);
    if (!at) {
        return NULL;
    }
    if (*at == '.') {
        const size_t decimals = strspn(at + 1, "0123456789");
        return decimals ? at + 1 + decimals : NULL;
    }
    node->kind = DYNSHAPE_NODE_INTEGER;
    return set_axes(reader, node, &integer, 1) ? at : NULL;
}

static const char *read_shape(struct plain_reader *reader, const char *open, dynshape_node *node) {
    struct size_at sizes[HIGHEST_RANK];
    const char *at = skip_space(open + 1);
    node->kind = DYNSHAPE_NODE_TENSOR;
    if (*at == ']') {
        return at + 1;
    }
    for (size_t axis = 0; axis < HIGHEST_RANK; axis++) {
        sizes[axis].origin = origin_at(reader, at);
        at = read_digits(at, &sizes[axis].size);
        if (!at) {
            return NULL;
        }
        at = skip_space(at);
        if (*at != ',') {
            return *at == ']' && set_axes(reader, node, sizes, axis + 1) ? at + 1 : NULL;
        }
        at = skip_space(at + 1);
    }
    return NULL;
}

static const char *read_key(struct plain_reader *reader, const char *start, dynshape_node *node) {
    const char *at = *start == '"' ? skip_string(start) : NULL;
    if (!at) {
        return NULL;
    }
    node->name = arena_copy(reader->arena, start + 1, (size_t)(at - start) - 2);
    at = skip_space(at);
    return node->name && *at == ':' ? skip_space(at + 1) : NULL;
}

static bool has_distinct_keys(const dynshape_node *dict, struct arena *arena) {
    struct map keys = {0};
    if (dict->count > FEW_KEYS && !map_reserve(&keys, arena, dict->count)) {
        return false;
    }
    for (size_t i = 0; i < dict->count; i++) {
        const char *key = dict->children[i]->name;
        if (dict->count > FEW_KEYS && map_add(&keys, arena, key, key)) {
            return false;
        }
        for (size_t j = 0; dict->count <= FEW_KEYS && j < i; j++) {
            if (*key == *dict->children[j]->name && equals(key, dict->children[j]->name)) {
                return false;
            }
        }
    }
    return true;
}

/* Below the top, such a list is a tensor that read_shape gave up on. */
static bool holds_only_integers(const dynshape_node *list) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->children[i]->kind != DYNSHAPE_NODE_INTEGER) {
            return false;
        }
    }
    return true;
}

static const char *read_value(struct plain_reader *reader, const char *at, dynshape_node *node);

static const char *read_child(struct plain_reader *reader, const char *at, dynshape_node *parent) {
    dynshape_node *child = ARENA_NEW(reader->arena, dynshape_node);
    parent->children =
        arena_grow(reader->arena, parent->children, parent->count, sizeof(dynshape_node *));
    if (!child || !parent->children) {
        return NULL;
    }
    child->parent = parent;
    child->index = parent->count;
    parent->children[parent->count++] = child;
    at = parent->kind == DYNSHAPE_NODE_DICT ? read_key(reader, at, child) : at;
    at = at ? read_value(reader, at, child) : NULL;
    return at ? skip_space(at) : NULL;
}

static const char *read_container(struct plain_reader *reader, const char *open,
                                  dynshape_node *node) {
    const bool is_dict = *open == '{';
    const char close = is_dict ? '}' : ']';
    const char *at = skip_space(open + 1);
    node->kind = is_dict ? DYNSHAPE_NODE_DICT : DYNSHAPE_NODE_LIST;
    if (*at == close) {
        return at + 1;
    }
    reader->depth++;
    at = read_child(reader, at, node);
    while (at && *at == ',') {
        at = read_child(reader, skip_space(at + 1), node);
    }
    reader->depth--;
    if (!at || *at != close) {
        return NULL;
    }
    const bool is_plain = is_dict ? has_distinct_keys(node, reader->arena)
                                  : !node->parent || !holds_only_integers(node);
    return is_plain ? at + 1 : NULL;
}

/* What follows a scalar is the container's to judge, so "1e3" and "nullx" end there. */
static const char *read_value(struct plain_reader *reader, const char *at, dynshape_node *node) {
    node->origin = origin_at(reader, at);
    if (*at == '[' || *at == '{') {
        if (reader->depth == MAX_NESTING) {
            return NULL;
        }
        const char *end = *at == '[' && node->parent ? read_shape(reader, at, node) : NULL;
        return end || reader->arena->failed ? end : read_container(reader, at, node);
    }
    node->kind = DYNSHAPE_NODE_NULL;
    if (*at == '"') {
        return skip_string(at);
    }
    if (take(&at, "null") || take(&at, "true") || take(&at, "false")) {
        return at;
    }
    return read_number(reader, at, node);
}

dynshape_node *read_plain_inputs(const char *text, size_t length, struct arena *arena) {
    struct plain_reader reader = {.text = text, .arena = arena};
    dynshape_node *top = ARENA_NEW(arena, dynshape_node);
    const char *end = top ? read_value(&reader, skip_space(text), top) : NULL;
    return end && node_is_container(top) && skip_space(end) == text + length ? top : NULL;
}
