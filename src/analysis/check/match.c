#include "analysis/check/match.h"

#include "analysis/check/pairing.h"

struct matcher {
    struct pairing pairing;
    struct slot_argument *arguments;
    const dynshape_node *unchecked; /* the first tensor of the inputs that a hint or null took */
};

static const dynshape_node *first_tensor(const dynshape_node *node) {
    const dynshape_node *found = node->kind == DYNSHAPE_NODE_TENSOR && node->count ? node : NULL;
    for (size_t i = 0; !found && i < dynshape_node_child_count(node); i++) {
        found = first_tensor(node->children[i]);
    }
    return found;
}

static void leave_unchecked(struct matcher *matcher, const dynshape_node *given) {
    if (!matcher->unchecked) {
        matcher->unchecked = first_tensor(given);
    }
}

bool fits_as_list(const dynshape_node *tensor, const dynshape_node *list) {
    if (list->kind != DYNSHAPE_NODE_LIST || list->count != tensor->count ||
        !tensor_is_all_hints(tensor)) {
        return false;
    }
    for (size_t i = 0; i < list->count; i++) {
        if (tensor->axes[i].kind != DYNSHAPE_AXIS_NULL && !node_is_scalar(list->children[i])) {
            return false;
        }
    }
    return true;
}

static void record_argument(struct matcher *matcher, const dynshape_node *leaf,
                            const dynshape_node *given) {
    int64_t *sizes = ARENA_ARRAY(matcher->pairing.scratch, int64_t, given->count);
    if (!sizes) {
        return;
    }
    for (size_t i = 0; i < given->count; i++) {
        sizes[i] = given->axes[i].form.constant;
    }
    matcher->arguments[leaf->slot] = (struct slot_argument){true, {sizes, given->count}, given};
    for (size_t i = 0; i < leaf->count; i++) {
        if (!axis_has_form(&leaf->axes[i])) {
            leave_unchecked(matcher, given);
        }
    }
}

static void match_node(struct matcher *matcher, const dynshape_node *expected,
                       const dynshape_node *given) {
    if (node_is_container(expected)) {
        const dynshape_node **partners = pair_children(&matcher->pairing, expected, given);
        for (size_t i = 0; partners && i < given->count; i++) {
            if (partners[i]) {
                match_node(matcher, partners[i], given->children[i]);
            }
        }
    } else if (expected->kind == DYNSHAPE_NODE_NULL) {
        leave_unchecked(matcher, given);
    } else if (expected->kind == DYNSHAPE_NODE_TENSOR && fits_as_list(expected, given)) {
        matcher->arguments[expected->slot].node = given;
        leave_unchecked(matcher, given);
    } else if (expected->kind == given->kind) {
        record_argument(matcher, expected, given);
    } else if (expected->kind != DYNSHAPE_NODE_INTEGER || given->kind != DYNSHAPE_NODE_NULL) {
        report_wrong_kind(&matcher->pairing, expected, given);
    }
}

struct slot_argument *match_inputs(const dynshape_spec *spec, const dynshape_node *inputs,
                                   struct reporter *reporter, struct arena *scratch) {
    struct matcher matcher = {.pairing = {reporter, scratch, false, spec},
                              .arguments =
                                  ARENA_ARRAY(scratch, struct slot_argument, spec->slot_count)};
    if (matcher.arguments) {
        match_node(&matcher, spec->tree, inputs);
    }
    if (matcher.unchecked) {
        report(reporter, RULE_UNCHECKED_AXIS, at_node(reporter, matcher.unchecked),
               "the spec has a hint or a null for %s, so the model may still refuse its sizes",
               node_name(matcher.unchecked).text);
        report_help(reporter, "put a size or a dim on every axis to have it checked in full");
    }
    return scratch->failed ? NULL : matcher.arguments;
}
