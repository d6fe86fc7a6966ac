#include "import/examples.h"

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
}

const dynshape_node *find_example(const struct examples *examples, const char *name) {
    const struct named_example *example = map_get(&examples->by_name, name);
    return example ? example->tensor : NULL;
}
