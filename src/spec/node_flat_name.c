#include "spec/node_flat_name.h"

void node_add_flat_step(struct buffer *out, enum flat_style style, const dynshape_node *node) {
    if (node->name) {
        flat_name_add_key(out, style, node->name);
    } else {
        flat_name_add_index(out, style, node->index);
    }
}

bool node_write_flat_name(struct buffer *out, enum flat_style style, const dynshape_node *node) {
    if (!node->parent) {
        return false;
    }
    if (!node->parent->parent) {
        flat_name_begin(out, style, node->name ? node->name : "");
        return node->name != NULL;
    }
    if (!node_write_flat_name(out, style, node->parent)) {
        return false;
    }
    node_add_flat_step(out, style, node);
    return true;
}
