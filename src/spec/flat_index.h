/* Finds the nodes of a spec or a draft by their flat names. */
#ifndef SPEC_FLAT_INDEX_H
#define SPEC_FLAT_INDEX_H

#include "spec/tree.h"

struct flat_meaning {
    const char *name;
    const dynshape_node *node;
    const dynshape_node *rival; /* with as good a claim to the name, or NULL */
    int precedence;             /* the lower, the better the claim */
};

struct flat_index {
    struct arena arena; /* holds this struct too */
    struct map meanings;
};

/* An axis map of a draft stands for one tensor. */
static inline bool node_has_flat_parts(const dynshape_node *node) {
    return node_is_container(node) && !node->is_axis_map;
}

/* The argument that a node below the top is, or lies in. */
static inline const dynshape_node *node_argument(const dynshape_node *node) {
    while (node->parent->parent) {
        node = node->parent;
    }
    return node;
}

/* `tree` is a dict. NULL if memory runs out. */
struct flat_index *flat_index_new(const dynshape_node *tree);
void flat_index_free(struct flat_index *index);

/* NULL if nothing has the name. */
const struct flat_meaning *flat_index_find(const struct flat_index *index, const char *name);

#endif
