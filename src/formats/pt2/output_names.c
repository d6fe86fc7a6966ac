#include "formats/pt2/output_names.h"

#include "base/flat_name.h"
#include "formats/pt2/pytree.h"

/* Each name repeats its parents' keys, so without a limit a small file could fill the memory. */
enum { MAX_NAME_BYTES = 256 };

#define UNNAMED "output"

struct namer {
    struct pt2_reader *reader;
    struct pt2_pytree tree;
    struct buffer path;
    struct map taken;
    const char **names;
    size_t count;
};

static bool name_leaf(struct namer *namer) {
    struct pt2_reader *reader = namer->reader;
    const char *name = pt2_keep(reader, namer->path.length ? buffer_text(&namer->path) : UNNAMED);
    if (!name || namer->count == reader->model->graph->output_count ||
        map_add(&namer->taken, &reader->scratch, name, name)) {
        return false;
    }
    namer->names[namer->count++] = name;
    return true;
}

static void add_step(struct buffer *path, const struct pt2_items *items) {
    const char *key = items->has_keys ? pt2_item_key(items) : pt2_item_field(items);
    const bool is_first = !path->length;
    if (is_first) {
        flat_name_begin(path, FLAT_UNDERSCORES, key ? key : UNNAMED);
    }
    if (!key) {
        flat_name_add_index(path, FLAT_UNDERSCORES, items->index);
    } else if (!is_first) {
        flat_name_add_key(path, FLAT_UNDERSCORES, key);
    }
}

/* Returns whether each leaf below has a name. */
static bool name_leaves(struct namer *namer, const json_value *node) {
    if (namer->path.length > MAX_NAME_BYTES) {
        return false;
    }
    if (!pt2_is_container(node)) {
        return pt2_is_leaf(node) && name_leaf(namer);
    }
    const size_t path_length = namer->path.length;
    bool are_named = true;
    struct pt2_items items = pt2_items_of(&namer->tree, node);
    for (; are_named && items.node; pt2_items_advance(&items)) {
        add_step(&namer->path, &items);
        are_named = name_leaves(namer, items.node);
        buffer_truncate(&namer->path, path_length);
    }
    pt2_items_close(&items);
    return are_named;
}

bool pt2_name_outputs(struct pt2_reader *reader, const json_value *module) {
    struct model *model = reader->model;
    const size_t count = model->graph->output_count;
    struct namer namer = {.reader = reader,
                          .names = ARENA_ARRAY(&model->arena, const char *, count)};
    if (!namer.names || !pt2_pytree_open(&namer.tree, reader, module, "out_spec")) {
        return false;
    }
    if (name_leaves(&namer, namer.tree.root) && namer.count == count) {
        model->output_names = namer.names;
    }
    reader->scratch.failed |= namer.path.failed;
    buffer_free(&namer.path);
    pt2_pytree_close(&namer.tree);
    return true;
}
