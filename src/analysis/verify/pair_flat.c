/* Pairs a spec with a model whose inputs are a flat list: by path, or else in order. */
#include "analysis/verify/pairer.h"
#include "base/suggest.h"
#include "base/text.h"
#include "spec/node_flat_name.h"

#include <stdio.h>

/* What a leaf may be. A tensor and a dynamic integer need an input; the others may have none. */
enum { LEAF_TENSOR = 1, LEAF_INTEGER = 2, LEAF_NULLS = 4, LEAF_OTHER = 8, LEAF_ANY = 15 };

enum { WHOLE = -1 };

struct flat_pairer {
    struct pairer *pairer;
    struct sides sides;
    struct map inputs;            /* by name, those with a default too */
    const dynshape_node **owners; /* by the index of an input's value */
    bool *is_settled;             /* by slot */
    bool is_dynamo;               /* torch.onnx's spelling is being tried, on what is left over */
    struct buffer name;
};

static unsigned class_of(const dynshape_node *leaf) {
    if (leaf->kind == DYNSHAPE_NODE_TENSOR) {
        return tensor_is_all_null(leaf) ? LEAF_NULLS : LEAF_TENSOR;
    }
    return leaf->kind == DYNSHAPE_NODE_INTEGER && leaf->axes[0].kind == DYNSHAPE_AXIS_DYNAMIC
               ? LEAF_INTEGER
               : LEAF_OTHER;
}

static bool is_optional(const struct argument *input) {
    return input->value->kind == VALUE_OPTIONAL || input->value->kind == VALUE_OPTIONAL_SEQUENCE;
}

static void settle(struct flat_pairer *flat, const dynshape_node *node) {
    if (!node_is_container(node)) {
        flat->is_settled[node->slot] = true;
    }
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        settle(flat, node->children[i]);
    }
}

static void help_with_ambiguity(struct flat_pairer *flat) {
    flat->pairer->is_unclear = true;
    help_with_sides(flat->pairer, flat->sides, "say which is which with --names: ");
}

static void claim(struct flat_pairer *flat, const dynshape_node *node, ptrdiff_t item,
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
        claim(flat, node, item, first ? first : second);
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

/* The leaves of some classes, in order, against a list of inputs. */
struct order_walk {
    const struct argument *const *inputs;
    size_t input_count;
    unsigned classes;
    bool claims; /* else it only counts */
    size_t count;
};

static bool lists_only_leaves(const dynshape_node *node) {
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        if (node_is_container(node->children[i])) {
            return false;
        }
    }
    return node->kind == DYNSHAPE_NODE_LIST && node->parent;
}

static void walk_in_order(struct flat_pairer *flat, struct order_walk *walk,
                          const dynshape_node *node) {
    const struct argument *next =
        walk->count < walk->input_count ? walk->inputs[walk->count] : NULL;
    if (node_is_container(node) ? next && is_sequence(next) && lists_only_leaves(node)
                                : (class_of(node) & walk->classes) != 0) {
        walk->count++;
        if (walk->claims && next) {
            claim(flat, node, WHOLE, next);
        }
        return;
    }
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        walk_in_order(flat, walk, node->children[i]);
    }
}

static size_t count_in_order(struct flat_pairer *flat, struct order_walk walk, unsigned classes) {
    walk.classes = classes;
    walk_in_order(flat, &walk, flat->pairer->spec->tree);
    return walk.count;
}

/* A null may or may not be a tensor, so the count tells which leaves are meant. At least `least`
 * of the inputs are to be given. */
static bool pair_in_order(struct flat_pairer *flat, struct order_walk walk, size_t least) {
    static const unsigned readings[] = {LEAF_TENSOR | LEAF_INTEGER | LEAF_NULLS, LEAF_ANY,
                                        LEAF_TENSOR | LEAF_INTEGER, LEAF_TENSOR | LEAF_NULLS,
                                        LEAF_TENSOR};
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        const size_t count = count_in_order(flat, walk, readings[i]);
        if (least <= count && count <= walk.input_count) {
            walk.classes = readings[i];
            walk.claims = true;
            walk_in_order(flat, &walk, flat->pairer->spec->tree);
            return true;
        }
    }
    return false;
}

static bool pair_by_position(struct flat_pairer *flat) {
    struct reporter *reporter = flat->pairer->reporter;
    const struct argument *inputs = flat->sides.argument;
    const struct order_walk walk = {.inputs = (const struct argument *const *)inputs->children,
                                    .input_count = inputs->child_count};
    size_t least = inputs->child_count;
    while (least && is_optional(inputs->children[least - 1])) {
        least--;
    }
    if (pair_in_order(flat, walk, least)) {
        return true;
    }
    const size_t tensors = count_in_order(flat, walk, LEAF_TENSOR);
    const size_t others = count_in_order(flat, walk, LEAF_ANY) - tensors;
    report(reporter, RULE_STRUCTURE_MISMATCH, at_node(reporter, flat->sides.node),
           "the spec lists %zu tensor%s and %zu other value%s by position, but the model has %zu "
           "input%s",
           tensors, plural(tensors), others, plural(others), walk.input_count,
           plural(walk.input_count));
    /* Each null in an array could be an input too. */
    size_t most = 0;
    for (size_t i = 0; i < flat->pairer->spec->slot_count; i++) {
        const dynshape_node *leaf = flat->pairer->spec->slots[i];
        const bool may_be_list = leaf->kind == DYNSHAPE_NODE_TENSOR && tensor_is_all_hints(leaf);
        most += may_be_list && leaf->count ? leaf->count : 1;
    }
    flat->pairer->is_unclear = tensors <= walk.input_count && least <= most;
    help_with_sides(flat->pairer, flat->sides,
                    flat->pairer->is_unclear ? "name the spec's arguments to say which is which: "
                                             : "");
    return false;
}

static void report_bad_name(struct flat_pairer *flat, const char *name) {
    const struct argument *inputs = flat->sides.argument;
    struct suggestion suggestion = suggest_for(name, strlen(name));
    char advice[2 * QUOTE_BYTES] = "";
    for (size_t i = 0; i < inputs->child_count; i++) {
        suggest_consider(&suggestion, inputs->children[i]->name);
    }
    if (suggestion.best) {
        (void)snprintf(advice, sizeof advice, "did you mean %s? ", quote(suggestion.best).text);
    }
    report(flat->pairer->reporter, RULE_BAD_OPTION, at_origin(0),
           "--names gives %s, and the model has no such input", quote(name).text);
    help_with_sides(flat->pairer, flat->sides, advice);
}

static bool pair_by_option(struct flat_pairer *flat, const dynshape_verify_options *options) {
    struct pairer *pairer = flat->pairer;
    const size_t count = options->name_count;
    const struct argument **inputs = ARENA_ARRAY(pairer->arena, const struct argument *, count);
    bool is_sound = inputs != NULL;
    for (size_t i = 0; is_sound && i < count; i++) {
        inputs[i] = map_get(&flat->inputs, options->names[i]);
        if (!inputs[i]) {
            report_bad_name(flat, options->names[i]);
            is_sound = false;
        }
    }
    const struct order_walk walk = {.inputs = inputs, .input_count = count};
    if (is_sound && !pair_in_order(flat, walk, count)) {
        const size_t tensors = count_in_order(flat, walk, LEAF_TENSOR | LEAF_NULLS);
        report(pairer->reporter, RULE_BAD_OPTION, at_node(pairer->reporter, flat->sides.node),
               "--names gives %zu name%s for %zu tensor%s", count, plural(count), tensors,
               plural(tensors));
        help_with_sides(pairer, flat->sides, "name each tensor in order, static ones too: ");
        is_sound = false;
    }
    pairer->is_unclear |= !is_sound;
    return is_sound;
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
        is_paired = pair_by_option(&flat, options);
    } else if (tree->kind == DYNSHAPE_NODE_LIST) {
        is_paired = pair_by_position(&flat);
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
