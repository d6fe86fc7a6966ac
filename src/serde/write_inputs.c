#include "serde/write_inputs.h"

#include "json/write.h"

void write_inputs(struct buffer *out, const dynshape_node *node, leaf_writer *write_leaf,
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
        write_inputs(out, node->children[i], write_leaf, context);
    }
    buffer_char(out, node->kind == DYNSHAPE_NODE_DICT ? '}' : ']');
}
