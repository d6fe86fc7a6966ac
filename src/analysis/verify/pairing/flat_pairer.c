#include "analysis/verify/pairing/flat_pairer.h"

static void settle(struct flat_pairer *flat, const dynshape_node *node) {
    if (!node_is_container(node)) {
        flat->is_settled[node->slot] = true;
    }
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        settle(flat, node->children[i]);
    }
}

void help_with_ambiguity(struct flat_pairer *flat) {
    flat->pairer->is_unclear = true;
    help_with_sides(flat->pairer, flat->sides, "say which is which with --names: ");
}

void claim_input(struct flat_pairer *flat, const dynshape_node *node, ptrdiff_t item,
                 const struct argument *input) {
    struct pairer *pairer = flat->pairer;
    const dynshape_node **owner = &flat->owners[input->value->index];
    settle(flat, node);
    if (*owner) {
        report(pairer->reporter, RULE_STRUCTURE_MISMATCH, at_node(pairer->reporter, node),
               "%s and %s both pair with the model's input %s", node_name(*owner).text,
               node_name(node).text, quote(input->name).text);
        help_with_ambiguity(flat);
        return;
    }
    *owner = node;
    if (input->parent == flat->sides.argument) {
        flat->sides.is_taken[input->index] = true;
    } else if (node->kind == DYNSHAPE_NODE_NULL) {
        return; /* the model's own is its default */
    }
    if (item == WHOLE) {
        pair_node(pairer, node, input);
    } else {
        pair_item(pairer, node, (size_t)item, input);
    }
}
