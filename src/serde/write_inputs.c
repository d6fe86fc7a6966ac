#include "serde/write_inputs.h"

#include "json/write.h"

static void write_node(struct buffer *out, const dynshape_node *node, leaf_writer *write_leaf,
                       void *context) {
    if (!node_is_container(node)) {
        write_leaf(context, out, node);
        return;
    }
    buffer_char(out, node->kind == DYNSHAPE_NODE_DICT ? '{' : '[');
    for (size_t i = 0; i < node->count; i++) {
        buffer_string(out, i ? ", " : "");
        if (node->children[i]->name) {
            json_write_key(out, node->children[i]->name);
        }
        write_node(out, node->children[i], write_leaf, context);
    }
    buffer_char(out, node->kind == DYNSHAPE_NODE_DICT ? '}' : ']');
}

void write_inputs(struct buffer *out, const dynshape_spec *spec, leaf_writer *write_leaf,
                  void *context) {
    if (node_is_container(spec->tree)) {
        write_node(out, spec->tree, write_leaf, context);
    } else {
        buffer_string(out, "[]");
    }
}
