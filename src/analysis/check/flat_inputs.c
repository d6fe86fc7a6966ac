#include "analysis/check/flat_inputs.h"

#include "base/suggest.h"
#include "base/text.h"
#include "spec/flat_index.h"
#include "spec/node_flat_name.h"

/* Each suggestion looks at every name, so only the first few faults get one. */
enum { MOST_SUGGESTIONS = 8 };

struct flat_pairing {
    const struct pairing *pairing;
    const struct flat_index *index;
    const dynshape_node *given;
    struct placed top;
    enum flat_style style; /* the user's, in which to name what is missing */
    struct buffer name;
};

/* The place of `node` below that of `root`, or of a container around it that is given whole. */
static struct placed *place_of(struct arena *scratch, struct placed *top, const dynshape_node *root,
                               const dynshape_node *node) {
    if (node == root) {
        return top;
    }
    struct placed *outer = place_of(scratch, top, root, node->parent);
    if (!outer || outer->given) {
        return outer;
    }
    if (!outer->parts) {
        outer->parts = ARENA_ARRAY(scratch, struct placed, node->parent->count);
    }
    return outer->parts ? &outer->parts[node->index] : NULL;
}

struct placed *place_partners(struct arena *scratch, const dynshape_node *expected,
                              const dynshape_node *given, const dynshape_node **partners) {
    struct placed top = {.parts = ARENA_ARRAY(scratch, struct placed, expected->count)};
    for (size_t i = 0; top.parts && partners && i < given->count; i++) {
        struct placed *place = partners[i] ? place_of(scratch, &top, expected, partners[i]) : NULL;
        if (place) {
            place->given = given->children[i];
        }
    }
    return top.parts;
}

static struct placed *find_place(struct flat_pairing *flat, const dynshape_node *node) {
    return place_of(flat->pairing->scratch, &flat->top, flat->pairing->spec->tree, node);
}

/* A draft takes any key as an argument that it leaves out, even one that looks like a part of
 * another, as long as that other is there. */
static const struct flat_meaning *meaning_of(const struct flat_pairing *flat,
                                             const dynshape_node *key) {
    const struct flat_meaning *meaning = flat_index_find(flat->index, key->name);
    if (!meaning || !flat->pairing->is_draft) {
        return meaning;
    }
    const dynshape_node *argument = node_argument(meaning->node);
    const dynshape_node *whole = flat->top.parts[argument->index].given;
    return whole && equals(whole->name, argument->name) ? NULL : meaning;
}

static const char *spell(struct flat_pairing *flat, const dynshape_node *node) {
    buffer_truncate(&flat->name, 0);
    node_write_flat_name(&flat->name, flat->style, node);
    return buffer_text(&flat->name);
}

static bool is_missing(const struct flat_pairing *flat, const dynshape_node *leaf) {
    return flat->pairing->is_draft || !slot_is_optional(leaf) ||
           (leaf->kind == DYNSHAPE_NODE_INTEGER && !axis_is_static(leaf->axes));
}

/* Leaves in `*meant` the leaf that nothing is given for and whose name is nearest, if any is. */
static void suggest_below(struct flat_pairing *flat, const dynshape_node *node,
                          const struct placed *place, struct suggestion *suggestion,
                          const dynshape_node **meant) {
    if (place && place->given) {
        return;
    }
    if (!node_has_flat_parts(node)) {
        const struct flat_meaning *meaning = flat_index_find(flat->index, spell(flat, node));
        *meant = meaning && suggest_consider(suggestion, meaning->name) ? node : *meant;
        return;
    }
    for (size_t i = 0; i < node->count; i++) {
        suggest_below(flat, node->children[i], place && place->parts ? &place->parts[i] : NULL,
                      suggestion, meant);
    }
}

static const dynshape_node *meant_leaf(struct flat_pairing *flat, const dynshape_node *stray) {
    struct suggestion suggestion = suggest_for(stray->name, strlen(stray->name));
    const dynshape_node *meant = NULL;
    suggest_below(flat, flat->pairing->spec->tree, &flat->top, &suggestion, &meant);
    return meant;
}

static bool is_flat_request(struct flat_pairing *flat, const dynshape_node **partners) {
    const dynshape_node *given = flat->given;
    for (size_t i = 0; i < given->count; i++) {
        if (!partners[i] && meaning_of(flat, given->children[i])) {
            flat->style = strchr(given->children[i]->name, '.') ? FLAT_DOTS : FLAT_UNDERSCORES;
            return true;
        }
    }
    size_t strays = 0;
    for (size_t i = 0; !flat->pairing->is_draft && i < given->count; i++) {
        const dynshape_node *key = given->children[i];
        if (!partners[i] && strays++ < MOST_SUGGESTIONS) {
            flat->style = strchr(key->name, '.') ? FLAT_DOTS : FLAT_UNDERSCORES;
            const dynshape_node *meant = meant_leaf(flat, key);
            if (meant && meant->parent->parent && key->kind == DYNSHAPE_NODE_TENSOR) {
                return true;
            }
        }
    }
    return false;
}

/* So that what a faulty key stands for is not called missing as well. */
static void settle(struct flat_pairing *flat, const dynshape_node *node, const dynshape_node *key) {
    struct placed *place = find_place(flat, node);
    if (place && !place->given && !place->parts) {
        place->given = key;
    }
}

/* Returns whether the key is the only one for its node. */
static bool claim(struct flat_pairing *flat, const dynshape_node *key,
                  const struct flat_meaning *meaning) {
    struct reporter *reporter = flat->pairing->reporter;
    if (meaning->rival) {
        report(reporter, RULE_STRUCTURE_MISMATCH, at_key(at_node(reporter, key)),
               "%s is ambiguous: it is the flat name of both %s and %s", node_name(key).text,
               node_name(meaning->node).text, node_name(meaning->rival).text);
        report_help(reporter, "nest these inputs, or join the steps of their names with dots");
        settle(flat, meaning->node, key);
        settle(flat, meaning->rival, key);
        return false;
    }
    struct placed *place = find_place(flat, meaning->node);
    if (place && place->given) {
        report(reporter, RULE_STRUCTURE_MISMATCH, at_key(at_node(reporter, key)),
               "%s is given already, by %s", node_name(key).text, node_name(place->given).text);
    } else if (place && place->parts) {
        report(reporter, RULE_STRUCTURE_MISMATCH, at_key(at_node(reporter, key)),
               "a part of %s is given already", node_name(key).text);
    } else {
        settle(flat, meaning->node, key);
        return place != NULL;
    }
    report_help(reporter, "give each input once: a list or dict whole, or its parts by flat names");
    return false;
}

static void report_strays(struct flat_pairing *flat, const dynshape_node **partners) {
    struct reporter *reporter = flat->pairing->reporter;
    size_t strays = 0;
    for (size_t i = 0; i < flat->given->count; i++) {
        const dynshape_node *key = flat->given->children[i];
        if (partners[i] || meaning_of(flat, key)) {
            continue;
        }
        report(reporter, RULE_STRUCTURE_MISMATCH, at_key(at_node(reporter, key)),
               "%s is not in the spec", node_name(key).text);
        const dynshape_node *meant = strays++ < MOST_SUGGESTIONS ? meant_leaf(flat, key) : NULL;
        if (meant) {
            report_help(reporter, "did you mean %s?", quote(spell(flat, meant)).text);
            settle(flat, meant, key);
        }
    }
}

/* A server gets only tensors and integers, so a flat request may leave the rest out. */
static void report_missing(struct flat_pairing *flat, const dynshape_node *node,
                           const struct placed *place) {
    struct reporter *reporter = flat->pairing->reporter;
    if (place && place->given) {
        return;
    }
    if (node_has_flat_parts(node)) {
        for (size_t i = 0; i < node->count; i++) {
            report_missing(flat, node->children[i],
                           place && place->parts ? &place->parts[i] : NULL);
        }
    } else if (is_missing(flat, node)) {
        report(reporter, RULE_STRUCTURE_MISMATCH, at_node(reporter, flat->given),
               "%s is missing from the inputs", quote(spell(flat, node)).text);
        report_help(reporter, "the %s has %s at %s", flat->pairing->is_draft ? "draft" : "spec",
                    node->is_axis_map ? "a tensor" : node_description(node).text,
                    node_path(node).text);
    }
}

bool pair_flat_inputs(const struct pairing *pairing, const dynshape_node *given,
                      const dynshape_node **partners) {
    const dynshape_node *tree = pairing->spec->tree;
    struct flat_pairing flat = {.pairing = pairing,
                                .index = spec_flat_index(pairing->spec),
                                .given = given,
                                .top.parts =
                                    place_partners(pairing->scratch, tree, given, partners)};
    if (!flat.index || !flat.top.parts) {
        pairing->scratch->failed = true;
        return true;
    }
    const bool is_flat = is_flat_request(&flat, partners);
    for (size_t i = 0; is_flat && i < given->count; i++) {
        const dynshape_node *key = given->children[i];
        const struct flat_meaning *meaning = partners[i] ? NULL : meaning_of(&flat, key);
        if (meaning && claim(&flat, key, meaning)) {
            partners[i] = meaning->node;
        }
    }
    if (is_flat && !pairing->is_draft) {
        report_strays(&flat, partners);
    }
    if (is_flat) {
        report_missing(&flat, tree, &flat.top);
    }
    pairing->scratch->failed |= flat.name.failed;
    buffer_free(&flat.name);
    return is_flat;
}
