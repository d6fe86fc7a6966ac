/* Listing and finding slots, and explaining a refusal by slot. */
#include "analysis/check/solve.h"
#include "base/text.h"
#include "spec/flat_index.h"

#include <dynshape/serving.h>

size_t dynshape_slot_count(const dynshape_spec *spec) {
    return spec->slot_count;
}

const dynshape_node *dynshape_slot_node(const dynshape_spec *spec, size_t slot) {
    return slot < spec->slot_count ? spec->slots[slot] : NULL;
}

static const dynshape_node *find_leaf(const dynshape_node *node, const char *path) {
    if (!node_is_container(node)) {
        return node->parent && *path == '\0' ? node : NULL;
    }
    if (node->kind == DYNSHAPE_NODE_LIST) {
        int64_t index = 0;
        const bool is_index = take(&path, node->parent ? "[" : "args[") &&
                              take_integer(&path, &index) && take(&path, "]");
        return is_index && (uint64_t)index < node->count ? find_leaf(node->children[index], path)
                                                         : NULL;
    }
    if (node->parent && !take(&path, ".")) {
        return NULL;
    }
    const dynshape_node *found = NULL;
    for (size_t i = 0; i < node->count && !found; i++) {
        const char *rest = path;
        found = take(&rest, node->children[i]->name) ? find_leaf(node->children[i], rest) : NULL;
    }
    return found;
}

static const dynshape_node *find_flat_leaf(const dynshape_spec *spec, const char *name) {
    const struct flat_index *index =
        spec->tree->kind == DYNSHAPE_NODE_DICT ? spec_flat_index(spec) : NULL;
    const struct flat_meaning *meaning = index ? flat_index_find(index, name) : NULL;
    if (!meaning || meaning->rival || node_is_container(meaning->node)) {
        return NULL;
    }
    for (size_t i = 0; i < spec->tree->count; i++) {
        if (equals(spec->tree->children[i]->name, name)) {
            return NULL; /* the exact key of a container */
        }
    }
    return meaning->node;
}

bool dynshape_slot_find(const dynshape_spec *spec, const char *path, size_t *slot) {
    const dynshape_node *leaf = path ? find_leaf(spec->tree, path) : NULL;
    if (path && !leaf) {
        leaf = find_flat_leaf(spec, path);
    }
    if (leaf && slot) {
        *slot = leaf->slot;
    }
    return leaf != NULL;
}

dynshape_status dynshape_explain_shapes(const dynshape_spec *spec, const dynshape_shape *shapes,
                                        dynshape_findings *findings) {
    if (!spec || (!shapes && spec->slot_count)) {
        return DYNSHAPE_MISUSE;
    }
    struct arena scratch = {0};
    struct reporter reporter;
    reporter_start(&reporter, findings, (struct source){.name = spec->source.name});
    struct slot_argument *arguments = ARENA_ARRAY(&scratch, struct slot_argument, spec->slot_count);
    for (size_t slot = 0; arguments && slot < spec->slot_count; slot++) {
        const dynshape_node *leaf = spec->slots[slot];
        const bool is_absent = !shapes[slot].rank && !shapes[slot].sizes && slot_is_optional(leaf);
        arguments[slot] = (struct slot_argument){leaf->kind != DYNSHAPE_NODE_NULL && !is_absent,
                                                 shapes[slot], NULL};
    }
    if (arguments) {
        solve_arguments(spec, arguments, 0, &reporter, NULL);
    }
    reporter.out_of_memory |= scratch.failed;
    arena_free(&scratch);
    return reporter_finish(&reporter);
}
