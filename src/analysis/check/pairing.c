#include "analysis/check/pairing.h"

#include "base/suggest.h"
#include "base/text.h"
#include "spec/spec.h"

/* Each suggestion looks at every key, so only the first few faults get one. */
enum { MOST_SUGGESTIONS = 8, MOST_LISTED_KEYS = 8 };

static const char *document_of(const struct pairing *pairing) {
    return pairing->is_draft ? "draft" : "spec";
}

static struct quoted describe_expected(const dynshape_node *node) {
    if (node->kind == DYNSHAPE_NODE_NULL) {
        return escaped("null");
    }
    return node->is_axis_map ? escaped("a tensor") : node_description(node);
}

/* In a list that was meant as a shape, such as [2, 3.0] or ["batch", 3], what is no size. */
static const dynshape_node *first_non_size(const dynshape_node *given) {
    for (size_t i = 0; given->kind == DYNSHAPE_NODE_LIST && i < given->count; i++) {
        if (given->children[i]->kind == DYNSHAPE_NODE_NULL) {
            return holds_only_scalars(given) ? given->children[i] : NULL;
        }
    }
    return NULL;
}

void report_wrong_kind(const struct pairing *pairing, const dynshape_node *expected,
                       const dynshape_node *given) {
    struct reporter *reporter = pairing->reporter;
    const bool wants_shape = expected->is_axis_map || (expected->kind == DYNSHAPE_NODE_TENSOR &&
                                                       !tensor_is_all_null(expected));
    const dynshape_node *non_size = wants_shape && given->parent ? first_non_size(given) : NULL;
    if (non_size) {
        report(reporter, RULE_STRUCTURE_MISMATCH, at_node(reporter, given),
               "%s is not a shape: its item %zu is not a 64-bit integer", node_name(given).text,
               non_size->index);
        report_help(reporter, "inputs hold the real sizes of one call, in plain digits");
        return;
    }
    /* A null may stand for a tensor that was left out, so it is not called a non-tensor. */
    report(reporter, RULE_STRUCTURE_MISMATCH, at_node(reporter, given),
           "%s is %s, but the %s has %s", node_name(given).text,
           given->kind == DYNSHAPE_NODE_NULL ? "given no shape" : node_description(given).text,
           document_of(pairing), describe_expected(expected).text);
    if (!given->parent) {
        report_help(reporter, "the top level holds the arguments, each with its own shape");
    } else if (wants_shape) {
        report_help(reporter, "a tensor is given as its shape: an array of integers");
    } else if (given->kind == DYNSHAPE_NODE_TENSOR && given->count) {
        report_help(reporter, "an array of integers is read as one tensor's shape");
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
        if (partners[i] || pairing->is_draft) {
            continue;
        }
        report(reporter, RULE_STRUCTURE_MISMATCH, at_key(at_node(reporter, child)),
               "%s is not in the spec", node_name(child).text);
        const dynshape_node *meant =
            strays++ < MOST_SUGGESTIONS ? meant_child(expected, is_paired, child) : NULL;
        if (meant) {
            report_help(reporter, "did you mean %s?", quote(meant->name).text);
            is_paired[meant->index] = true;
        }
    }
}

/* A draft may leave arguments out, so keys that it lacks draw no finding of their own. */
static void help_with_spare_keys(struct reporter *reporter, const dynshape_node *given,
                                 const dynshape_node **partners, const dynshape_node *missing) {
    struct suggestion suggestion = suggest_for(missing->name, strlen(missing->name));
    struct buffer names = {0};
    size_t spare = 0;
    for (size_t i = 0; i < given->count; i++) {
        if (partners[i]) {
            continue;
        }
        suggest_consider(&suggestion, given->children[i]->name);
        if (spare++ < MOST_LISTED_KEYS) {
            buffer_format(&names, "%s%s", names.length ? ", " : "",
                          quote(given->children[i]->name).text);
        }
    }
    if (spare > MOST_LISTED_KEYS) {
        buffer_format(&names, " and %zu more", spare - MOST_LISTED_KEYS);
    }
    if (suggestion.best) {
        report_help(reporter, "they have %s; is one of the two misspelt?",
                    quote(suggestion.best).text);
    } else if (spare) {
        report_help(reporter, "names must match; the inputs have %s, which the draft does not name",
                    buffer_text(&names));
    } else {
        report_help(reporter, "add it to the inputs, or remove it from the draft");
    }
    reporter->out_of_memory |= names.failed;
    buffer_free(&names);
}

static void pair_by_name(const struct pairing *pairing, const dynshape_node *expected,
                         const dynshape_node *given, const dynshape_node **partners) {
    struct reporter *reporter = pairing->reporter;
    struct child_finder finder = {.dict = expected, .scratch = pairing->scratch};
    bool *is_paired = ARENA_ARRAY(pairing->scratch, bool, expected->count);
    if (!is_paired) {
        return;
    }
    size_t paired = 0;
    for (size_t i = 0; i < given->count; i++) {
        partners[i] = find_child(&finder, given->children[i]->name, i);
        if (partners[i]) {
            is_paired[partners[i]->index] = true;
            paired++;
        }
    }
    if (!given->parent && paired < given->count && pair_flat_inputs(pairing, given, partners)) {
        return;
    }
    report_strays(pairing, expected, given, partners, is_paired);
    size_t missing = 0;
    for (size_t i = 0; i < expected->count; i++) {
        const dynshape_node *child = expected->children[i];
        if (is_paired[i]) {
            continue;
        }
        report(reporter, RULE_STRUCTURE_MISMATCH, at_node(reporter, given),
               "%s is missing from the inputs", node_name(child).text);
        if (pairing->is_draft && missing++ < MOST_SUGGESTIONS) {
            help_with_spare_keys(reporter, given, partners, child);
        } else {
            report_help(reporter, "the %s has %s there", document_of(pairing),
                        describe_expected(child).text);
        }
    }
}

static bool has_key(const dynshape_node *node, const char *key) {
    for (size_t i = 0; node->kind == DYNSHAPE_NODE_DICT && i < node->count; i++) {
        if (equals(node->children[i]->name, key)) {
            return true;
        }
    }
    return false;
}

/* A spec in the place of the inputs is one mistake, however many keys differ. */
bool report_spec_as_inputs(struct reporter *reporter, const dynshape_node *expected,
                           const dynshape_node *given) {
    if (given->parent || !has_key(given, TREE_KEY) || !has_key(given, "dims") ||
        (expected && has_key(expected, TREE_KEY))) {
        return false;
    }
    report(reporter, RULE_STRUCTURE_MISMATCH, at_node(reporter, given),
           "this is a spec or a draft, not inputs");
    report_help(reporter, "inputs give the shapes of one call; `dynshape sample` writes some");
    return true;
}

static bool pair_by_position(const struct pairing *pairing, const dynshape_node *expected,
                             const dynshape_node *given, const dynshape_node **partners) {
    struct reporter *reporter = pairing->reporter;
    if (expected->count != given->count) {
        report(reporter, RULE_STRUCTURE_MISMATCH, at_node(reporter, given),
               "%s has %zu %s%s, but the %s has %zu", node_name(given).text, given->count,
               given->parent ? "item" : "argument", plural(given->count), document_of(pairing),
               expected->count);
        return false;
    }
    if (given->kind == DYNSHAPE_NODE_DICT) {
        report(reporter, RULE_MATCHED_BY_POSITION, at_node(reporter, given),
               "the %s has no names, so these keys were matched in the order written",
               document_of(pairing));
        report_help(reporter, "name the arguments in the %s, or give the inputs as an array",
                    document_of(pairing));
    }
    for (size_t i = 0; i < given->count; i++) {
        partners[i] = expected->children[i];
    }
    return true;
}

const dynshape_node **pair_children(const struct pairing *pairing, const dynshape_node *expected,
                                    const dynshape_node *given) {
    if (given->parent && given->kind != expected->kind) {
        report_wrong_kind(pairing, expected, given);
        return NULL;
    }
    if (report_spec_as_inputs(pairing->reporter, expected, given)) {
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
    return pair_by_position(pairing, expected, given, partners) ? partners : NULL;
}
