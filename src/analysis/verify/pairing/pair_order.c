/* Pairs the leaves of a spec in order: with a flat model's inputs, or with those that are named. */
#include "analysis/verify/pairing/flat_pairer.h"
#include "base/suggest.h"
#include "base/text.h"

#include <stdio.h>

/* What a leaf may be. A tensor and a dynamic integer need an input; the others may have none. */
enum { LEAF_TENSOR = 1, LEAF_INTEGER = 2, LEAF_NULLS = 4, LEAF_OTHER = 8, LEAF_ANY = 15 };

static unsigned class_of(const dynshape_node *leaf) {
    if (leaf->kind == DYNSHAPE_NODE_TENSOR) {
        return tensor_is_all_null(leaf) ? LEAF_NULLS : LEAF_TENSOR;
    }
    return leaf->kind == DYNSHAPE_NODE_INTEGER && leaf->axes[0].kind == DYNSHAPE_AXIS_DYNAMIC
               ? LEAF_INTEGER
               : LEAF_OTHER;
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
            claim_input(flat, node, WHOLE, next);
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

bool pair_flat_by_position(struct flat_pairer *flat) {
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

bool pair_flat_by_names(struct flat_pairer *flat, const dynshape_verify_options *options) {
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
