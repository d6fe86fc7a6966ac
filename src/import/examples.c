#include "import/examples.h"

#include "base/flat_name.h"
#include "formats/config/data.h"
#include "serde/load.h"

/* Without a bound, one long key above many tensors would take quadratic memory. */
enum { LONGEST_NAME = 1024 };

static void add_example(struct examples *examples, struct arena *arena, const char *name,
                        const dynshape_node *tensor) {
    const char *kept = arena_string(arena, name);
    struct named_example *items =
        arena_grow(arena, examples->items, examples->count, sizeof *items);
    if (kept && items) {
        items[examples->count++] = (struct named_example){kept, tensor};
        examples->items = items;
    }
}

static void add_examples(struct examples *examples, struct arena *arena, const dynshape_node *node,
                         struct buffer *name) {
    const size_t length = name->length;
    if (node->kind == DYNSHAPE_NODE_TENSOR) {
        add_example(examples, arena, buffer_text(name), node);
    }
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        const dynshape_node *child = node->children[i];
        extend_flat_name(name, child->name, i);
        if (name->length <= LONGEST_NAME) {
            add_examples(examples, arena, child, name);
        }
        buffer_truncate(name, length);
    }
}

/* Stands in the map for a spelling that two keys share. */
static const dynshape_node shared_spelling = {0};

static const char *respell(struct arena *arena, const char *name) {
    struct buffer spelling = {0};
    flat_name_begin(&spelling, FLAT_DYNAMO, name);
    const char *kept = arena_string(arena, buffer_text(&spelling));
    arena->failed |= spelling.failed;
    buffer_free(&spelling);
    return kept ? kept : "";
}

static bool is_top_key(const dynshape_node *tensor) {
    return tensor && tensor->name && tensor->parent && !tensor->parent->parent;
}

static void index_spellings(struct examples *examples, struct arena *arena) {
    struct map seen = {0};
    for (size_t i = 0; i < examples->count; i++) {
        const dynshape_node *tensor = examples->items[i].tensor;
        const char *key = is_top_key(tensor) ? respell(arena, tensor->name) : NULL;
        if (key && map_add(&seen, arena, key, tensor)) {
            map_add(&examples->respelt, arena, key, &shared_spelling);
        }
    }
    for (size_t i = 0; i < examples->count; i++) {
        const dynshape_node *tensor = examples->items[i].tensor;
        if (is_top_key(tensor)) {
            map_add(&examples->respelt, arena, respell(arena, tensor->name), tensor);
        }
    }
}

void index_examples(struct examples *examples, struct arena *arena, const dynshape_inputs *inputs) {
    struct buffer name = {0};
    if (inputs) {
        add_examples(examples, arena, inputs->tree, &name);
    }
    arena->failed |= name.failed;
    buffer_free(&name);
    for (size_t i = 0; i < examples->count; i++) {
        map_add(&examples->by_name, arena, examples->items[i].name, &examples->items[i]);
    }
    index_spellings(examples, arena);
}

const dynshape_node *find_example(const struct examples *examples, const char *name) {
    const struct named_example *example = map_get(&examples->by_name, name);
    return example ? example->tensor : NULL;
}

const dynshape_node *find_respelt_example(const struct examples *examples, struct arena *arena,
                                          const char *name) {
    const dynshape_node *tensor = find_example(examples, name);
    if (!is_top_key(tensor)) {
        tensor = map_get(&examples->respelt, respell(arena, name));
    }
    return tensor == &shared_spelling ? NULL : tensor;
}
