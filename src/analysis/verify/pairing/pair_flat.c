/* Pairs a spec with a model whose inputs are a flat list: by path, or else in order. */
#include "analysis/verify/pairing/flat_pairer.h"
#include "spec/node_flat_name.h"

static const char *flat_name(struct flat_pairer *flat, enum flat_style style,
                             const dynshape_node *node, ptrdiff_t item) {
    buffer_truncate(&flat->name, 0);
    if (!node_write_flat_name(&flat->name, style, node)) {
        return NULL;
    }
    if (item != WHOLE) {
        flat_name_add_index(&flat->name, style, (size_t)item);
    }
    return buffer_text(&flat->name);
}

static const struct argument *input_named(struct flat_pairer *flat, enum flat_style style,
                                          const dynshape_node *node, ptrdiff_t item) {
    const char *name = flat_name(flat, style, node, item);
    const struct argument *input = name ? map_get(&flat->inputs, name) : NULL;
    return input && (!node_is_container(node) || is_sequence(input)) ? input : NULL;
}

static bool claim_by_path(struct flat_pairer *flat, const dynshape_node *node, ptrdiff_t item) {
    const struct argument *first =
        input_named(flat, flat->is_dynamo ? FLAT_DYNAMO : FLAT_UNDERSCORES, node, item);
    const struct argument *second =
        flat->is_dynamo ? NULL : input_named(flat, FLAT_DOTS, node, item);
    if (first && second && first != second) {
        struct reporter *reporter = flat->pairer->reporter;
        report(reporter, RULE_STRUCTURE_MISMATCH, at_node(reporter, node),
               "%s pairs with both of the model's inputs %s and %s", node_name(node).text,
               quote(first->name).text, quote(second->name).text);
        help_with_ambiguity(flat);
    }
    if (first || second) {
        claim_input(flat, node, item, first ? first : second);
    }
    return first || second;
}

static void pair_by_path(struct flat_pairer *flat, const dynshape_node *node) {
    if (!node_is_container(node) && flat->is_settled[node->slot]) {
        return;
    }
    /* A list that has its sequence owns it, and is not tried again under another spelling. */
    const struct argument *sequence = input_named(flat, FLAT_DYNAMO, node, WHOLE);
    const bool is_taken = node_is_container(node) && sequence && flat->is_dynamo &&
                          flat->owners[sequence->value->index] == node;
    if (is_taken || claim_by_path(flat, node, WHOLE)) {
        return;
    }
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        pair_by_path(flat, node->children[i]);
    }
    const bool may_be_list = node->kind == DYNSHAPE_NODE_TENSOR && tensor_is_all_hints(node);
    for (size_t i = 0; may_be_list && i < node->count; i++) {
        claim_by_path(flat, node, (ptrdiff_t)i);
    }
}

/* Whether the model must have an input for a leaf, or for an item of it, and has none. */
static bool is_stray(const struct flat_pairer *flat, const dynshape_node *leaf) {
    const struct argument **items = flat->pairer->result->partners[leaf->slot].items;
    if (leaf->kind == DYNSHAPE_NODE_NULL || (flat->is_settled[leaf->slot] && !items)) {
        return false;
    }
    for (size_t i = 0; i < leaf->count; i++) {
        const dynshape_axis *axis = &leaf->axes[i];
        if ((axis_has_form(axis) || axis->kind == DYNSHAPE_AXIS_DYNAMIC) && !(items && items[i])) {
            return true;
        }
    }
    return false;
}

static void report_leftovers(struct flat_pairer *flat) {
    struct pairer *pairer = flat->pairer;
    for (size_t i = 0; i < pairer->spec->slot_count; i++) {
        const dynshape_node *leaf = pairer->spec->slots[i];
        if (is_stray(flat, leaf)) {
            report_stray(pairer, flat->sides, leaf, flat_name(flat, FLAT_UNDERSCORES, leaf, WHOLE));
        }
    }
    for (size_t i = 0; i < flat->sides.argument->child_count; i++) {
        const struct argument *input = flat->sides.argument->children[i];
        if (!flat->sides.is_taken[i] && is_optional(input)) {
            add_pair(pairer, (struct input_pair){PAIR_ABSENT, input, NULL, NULL});
        } else if (!flat->sides.is_taken[i]) {
            report_missing(pairer, flat->sides, input);
        }
    }
}

static void index_inputs(struct flat_pairer *flat, const struct argument *inputs) {
    for (size_t i = 0; i < inputs->child_count; i++) {
        map_add(&flat->inputs, flat->pairer->arena, inputs->children[i]->name, inputs->children[i]);
    }
}

void pair_flat(struct pairer *pairer, const dynshape_verify_options *options) {
    const struct model *model = pairer->model;
    const dynshape_node *tree = pairer->spec->tree;
    struct flat_pairer flat = {
        .pairer = pairer,
        .sides = {tree, &model->arguments,
                  ARENA_ARRAY(pairer->arena, bool, model->arguments.child_count)},
        .owners = ARENA_ARRAY(pairer->arena, const dynshape_node *, model->value_count),
        .is_settled = ARENA_ARRAY(pairer->arena, bool, pairer->spec->slot_count)};
    index_inputs(&flat, &model->arguments);
    index_inputs(&flat, &model->defaulted);
    if (pairer->arena->failed) {
        return;
    }
    bool is_paired = true;
    if (options->name_count) {
        is_paired = pair_flat_by_names(&flat, options);
    } else if (tree->kind == DYNSHAPE_NODE_LIST) {
        is_paired = pair_flat_by_position(&flat);
    } else {
        pair_by_path(&flat, tree);
        flat.is_dynamo = true;
        pair_by_path(&flat, tree);
    }
    if (is_paired && !pairer->is_unclear) {
        report_leftovers(&flat);
    }
    pairer->arena->failed |= flat.name.failed;
    buffer_free(&flat.name);
}
