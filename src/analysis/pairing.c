#include "analysis/pairing.h"

#include "base/suggest.h"
#include "base/text.h"

/* Each suggestion looks at every key, so only the first few faults get one. */
enum { MOST_SUGGESTIONS = 8 };

void report_wrong_kind(struct reporter *reporter, const dynshape_node *expected,
                       const dynshape_node *given) {
    report(reporter, RULE_STRUCTURE_MISMATCH, at_node(reporter, given),
           "%s is %s, but the spec has %s", node_path(given).text, node_description(given).text,
           expected->is_axis_map ? "a tensor" : node_description(expected).text);
    if (!given->parent) {
        report_help(reporter, "the top level holds the arguments, each with its own shape");
    } else if (expected->kind == DYNSHAPE_NODE_TENSOR || expected->is_axis_map) {
        report_help(reporter, "a tensor is given as its shape: an array of integers");
    }
}

/* The unpaired child of `expected` that the key of `stray` is a misspelling of, or NULL. */
static const dynshape_node *meant_child(const dynshape_node *expected, const bool *is_paired,
                                        const dynshape_node *stray) {
    struct suggestion suggestion = suggest_for(stray->name, strlen(stray->name));
    const dynshape_node *meant = NULL;
    for (size_t i = 0; i < expected->count; i++) {
        if (!is_paired[i] && suggest_consider(&suggestion, expected->children[i]->name)) {
            meant = expected->children[i];
        }
    }
    return meant;
}

static void report_strays(const struct pairing *pairing, const dynshape_node *expected,
                          const dynshape_node *given, const dynshape_node **partners,
                          bool *is_paired) {
    struct reporter *reporter = pairing->reporter;
    size_t strays = 0;
    for (size_t i = 0; i < given->count; i++) {
        const dynshape_node *child = given->children[i];
        if (partners[i] || pairing->takes_extra_keys) {
            continue;
        }
        report(reporter, RULE_STRUCTURE_MISMATCH, at_key(at_node(reporter, child)),
               "the spec has no %s", node_path(child).text);
        const dynshape_node *meant =
            strays++ < MOST_SUGGESTIONS ? meant_child(expected, is_paired, child) : NULL;
        if (meant) {
            report_help(reporter, "did you mean %s?", quote(meant->name).text);
            is_paired[meant->index] = true;
        }
    }
}

static void pair_by_name(const struct pairing *pairing, const dynshape_node *expected,
                         const dynshape_node *given, const dynshape_node **partners) {
    struct reporter *reporter = pairing->reporter;
    struct child_finder finder = {.dict = expected, .scratch = pairing->scratch};
    bool *is_paired = ARENA_ARRAY(pairing->scratch, bool, expected->count);
    if (!is_paired) {
        return;
    }
    for (size_t i = 0; i < given->count; i++) {
        partners[i] = find_child(&finder, given->children[i]->name, i);
        if (partners[i]) {
            is_paired[partners[i]->index] = true;
        }
    }
    report_strays(pairing, expected, given, partners, is_paired);
    for (size_t i = 0; i < expected->count; i++) {
        const dynshape_node *child = expected->children[i];
        if (!is_paired[i]) {
            report(reporter, RULE_STRUCTURE_MISMATCH, at_node(reporter, given),
                   "the inputs have no %s", node_path(child).text);
            report_help(reporter, "the spec has %s there",
                        child->is_axis_map ? "a tensor" : node_description(child).text);
        }
    }
}

static bool pair_by_position(struct reporter *reporter, const dynshape_node *expected,
                             const dynshape_node *given, const dynshape_node **partners) {
    if (expected->count != given->count) {
        report(reporter, RULE_STRUCTURE_MISMATCH, at_node(reporter, given),
               "%s has %zu %s%s, but the spec has %zu", node_path(given).text, given->count,
               given->parent ? "item" : "argument", plural(given->count), expected->count);
        return false;
    }
    if (given->kind == DYNSHAPE_NODE_DICT) {
        report(reporter, RULE_MATCHED_BY_POSITION, at_node(reporter, given),
               "the spec has no names, so these keys were matched in the order written");
        report_help(reporter, "name the arguments in the spec, or give the inputs as an array");
    }
    for (size_t i = 0; i < given->count; i++) {
        partners[i] = expected->children[i];
    }
    return true;
}

const dynshape_node **pair_children(const struct pairing *pairing, const dynshape_node *expected,
                                    const dynshape_node *given) {
    if (given->parent && given->kind != expected->kind) {
        report_wrong_kind(pairing->reporter, expected, given);
        return NULL;
    }
    const dynshape_node **partners =
        ARENA_ARRAY(pairing->scratch, const dynshape_node *, given->count);
    if (!partners) {
        return NULL;
    }
    if (given->kind == DYNSHAPE_NODE_DICT && expected->kind == DYNSHAPE_NODE_DICT) {
        pair_by_name(pairing, expected, given, partners);
        return partners;
    }
    return pair_by_position(pairing->reporter, expected, given, partners) ? partners : NULL;
}
