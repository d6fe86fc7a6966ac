#include "spec/flat_index.h"

#include "spec/node_flat_name.h"

/* Without a bound, one long key above many tensors would take quadratic memory. */
enum { LONGEST_NAME = 1024 };

/* As in pairing with a model, a leaf comes before a container, and a path as it is written before
 * one that the exporter has respelt. */
static int precedence_of(const dynshape_node *node, enum flat_style style) {
    return (node_has_flat_parts(node) ? 2 : 0) + (style == FLAT_DYNAMO ? 1 : 0);
}

static void add_meaning(struct flat_index *index, const char *name, const dynshape_node *node,
                        int precedence) {
    struct flat_meaning *meaning = map_get(&index->meanings, name);
    if (!meaning) {
        meaning = ARENA_NEW(&index->arena, struct flat_meaning);
        const char *kept = arena_string(&index->arena, name);
        if (meaning && kept) {
            *meaning = (struct flat_meaning){kept, node, NULL, precedence};
            map_add(&index->meanings, &index->arena, kept, meaning);
        }
    } else if (precedence < meaning->precedence) {
        *meaning = (struct flat_meaning){meaning->name, node, NULL, precedence};
    } else if (precedence == meaning->precedence && meaning->node != node && !meaning->rival) {
        meaning->rival = node;
    }
}

static void add_children(struct flat_index *index, enum flat_style style, const dynshape_node *node,
                         struct buffer *name) {
    const size_t length = name->length;
    for (size_t i = 0; node_has_flat_parts(node) && i < node->count; i++) {
        const dynshape_node *child = node->children[i];
        if (node->parent) {
            node_add_flat_step(name, style, child);
        } else {
            flat_name_begin(name, style, child->name);
        }
        if (name->length <= LONGEST_NAME) {
            add_meaning(index, buffer_text(name), child, precedence_of(child, style));
            add_children(index, style, child, name);
        }
        buffer_truncate(name, length);
    }
}

struct flat_index *flat_index_new(const dynshape_node *tree) {
    struct arena arena = {0};
    struct flat_index *index = ARENA_NEW(&arena, struct flat_index);
    if (!index) {
        return NULL;
    }
    index->arena = arena;
    struct buffer name = {0};
    for (enum flat_style style = FLAT_UNDERSCORES; style < FLAT_STYLES; style++) {
        add_children(index, style, tree, &name);
    }
    const bool has_failed = name.failed || index->arena.failed;
    buffer_free(&name);
    if (has_failed) {
        flat_index_free(index);
        return NULL;
    }
    return index;
}

void flat_index_free(struct flat_index *index) {
    if (index) {
        struct arena arena = index->arena;
        arena_free(&arena);
    }
}

const struct flat_meaning *flat_index_find(const struct flat_index *index, const char *name) {
    return map_get(&index->meanings, name);
}
