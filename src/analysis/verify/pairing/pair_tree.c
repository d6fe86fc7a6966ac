/* Pairs a spec with a model that keeps the tree of its arguments. */
#include "analysis/verify/pairing/pairer.h"
#include "base/text.h"

static void pair_subtree(struct pairer *pairer, const dynshape_node *node,
                         const struct argument *argument);

static void pair_by_key(struct pairer *pairer, const dynshape_node *dict,
                        const struct argument *argument) {
    const struct sides sides = {dict, argument,
                                ARENA_ARRAY(pairer->arena, bool, argument->child_count)};
    const struct argument **partners =
        ARENA_ARRAY(pairer->arena, const struct argument *, dict->count);
    struct child_finder finder = {.dict = dict, .scratch = pairer->arena};
    if (!sides.is_taken || !partners) {
        return;
    }
    for (size_t i = 0; i < argument->child_count; i++) {
        const dynshape_node *child = find_child(&finder, argument->children[i]->name, i);
        if (child) {
            partners[child->index] = argument->children[i];
            sides.is_taken[i] = true;
        }
    }
    for (size_t i = 0; i < dict->count; i++) {
        if (partners[i]) {
            pair_subtree(pairer, dict->children[i], partners[i]);
        } else {
            report_stray(pairer, sides, dict->children[i], dict->children[i]->name);
        }
    }
    for (size_t i = 0; i < argument->child_count; i++) {
        if (!sides.is_taken[i]) {
            report_missing(pairer, sides, argument->children[i]);
        }
    }
}

static void pair_by_position(struct pairer *pairer, const dynshape_node *list,
                             const struct argument *argument) {
    if (list->count != argument->child_count) {
        report(pairer->reporter, RULE_STRUCTURE_MISMATCH, at_node(pairer->reporter, list),
               "%s has %zu %s%s in the spec, but %zu in the model", node_name(list).text,
               list->count, list->parent ? "item" : "argument", plural(list->count),
               argument->child_count);
        help_with_sides(pairer, (struct sides){list, argument, NULL}, "");
        return;
    }
    for (size_t i = 0; i < list->count; i++) {
        pair_subtree(pairer, list->children[i], argument->children[i]);
    }
}

static void pair_subtree(struct pairer *pairer, const dynshape_node *node,
                         const struct argument *argument) {
    if (node->kind == DYNSHAPE_NODE_DICT && argument->kind == ARGUMENT_DICT) {
        pair_by_key(pairer, node, argument);
    } else if (node->kind == DYNSHAPE_NODE_LIST &&
               (argument->kind == ARGUMENT_LIST || !node->parent)) {
        pair_by_position(pairer, node, argument);
    } else {
        pair_node(pairer, node, argument);
    }
}

void pair_trees(struct pairer *pairer) {
    pair_subtree(pairer, pairer->spec->tree, &pairer->model->arguments);
}
