#include "analysis/diff/structure.h"

#include "analysis/check/match.h"
#include "base/text.h"

static struct quoted describe(const dynshape_node *node) {
    return node->kind == DYNSHAPE_NODE_NULL ? escaped("null") : node_description(node);
}

static void add_replacement(struct differ *differ, dynshape_verdict verdict,
                            const dynshape_node *old, const dynshape_node *new) {
    add_change(differ, verdict, old, "%s was %s and is now %s", node_name(old).text,
               describe(old).text, describe(new).text);
}

static void share_axes(struct differ *differ, const dynshape_node *old, const dynshape_node *new) {
    for (size_t i = 0; i < old->count; i++) {
        struct shared_axis *axes =
            arena_grow(&differ->scratch, differ->axes, differ->axis_count, sizeof *axes);
        if (!axes) {
            return;
        }
        axes[differ->axis_count++] = (struct shared_axis){{old, new}, i, false};
        differ->axes = axes;
    }
}

static void compare_dicts(struct differ *differ, const dynshape_node *old,
                          const dynshape_node *new) {
    struct child_finder in_old = {.dict = old, .scratch = &differ->scratch};
    struct child_finder in_new = {.dict = new, .scratch = &differ->scratch};
    bool is_reordered = false;
    size_t least_index = 0;
    for (size_t i = 0; i < old->count; i++) {
        const dynshape_node *child = old->children[i];
        const dynshape_node *partner = find_child(&in_new, child->name, i);
        if (partner) {
            is_reordered |= partner->index < least_index;
            least_index = partner->index;
            compare_structure(differ, child, partner);
        } else {
            add_change(differ, witness_break(differ), child, "%s is gone", node_name(child).text);
        }
    }
    for (size_t i = 0; i < new->count; i++) {
        const dynshape_node *child = new->children[i];
        if (!find_child(&in_old, child->name, i)) {
            add_change(differ, witness_break(differ), child, "%s is new, and must be given",
                       node_name(child).text);
        }
    }
    if (is_reordered && !old->parent) {
        add_change(differ, DYNSHAPE_UNDECIDED, old,
                   "the arguments are in another order, which matters to callers by position");
    }
}

static void compare_by_position(struct differ *differ, const dynshape_node *old,
                                const dynshape_node *new) {
    if (old->count != new->count) {
        add_change(differ, witness_break(differ), old, "%s had %zu %s%s and now has %zu",
                   node_name(old).text, old->count, old->parent ? "item" : "argument",
                   plural(old->count), new->count);
        return;
    }
    for (size_t i = 0; i < old->count; i++) {
        compare_structure(differ, old->children[i], new->children[i]);
    }
}

/* Whether one side says nothing where the other has a node: a null, or an array of nulls. */
static bool is_change_of_null(const dynshape_node *old, const dynshape_node *new) {
    return old->kind == DYNSHAPE_NODE_NULL || new->kind == DYNSHAPE_NODE_NULL ||
           (new->kind == DYNSHAPE_NODE_TENSOR &&fits_as_list(new, old)) ||
           (old->kind == DYNSHAPE_NODE_TENSOR && tensor_is_all_null(old) && fits_as_list(old, new));
}

/* Among hints and nulls alone, a null is not only an axis: it also takes any item of a list. A
 * tensor that is the same axis by axis can therefore take less, or more. */
static void compare_list_readings(struct differ *differ, const dynshape_node *old,
                                  const dynshape_node *new) {
    const bool was_list = tensor_is_all_hints(old);
    const bool is_list = tensor_is_all_hints(new);
    bool loses = false;
    bool gains = false;
    for (size_t i = 0; i < old->count; i++) {
        const dynshape_axis *before = &old->axes[i];
        const dynshape_axis *after = &new->axes[i];
        const bool took_any = was_list && before->kind == DYNSHAPE_AXIS_NULL;
        const bool takes_any = is_list && after->kind == DYNSHAPE_AXIS_NULL;
        /* Any other change to or from a null is listed with its axis. */
        loses |= took_any && !takes_any && axis_is_static(after);
        gains |= takes_any && !took_any && axis_is_static(before);
    }
    if (loses) {
        add_change(differ, DYNSHAPE_UNDECIDED, old,
                   "%s no longer takes a list with tensors in the place of its nulls",
                   node_name(old).text);
    } else if (gains) {
        add_change(differ, DYNSHAPE_COMPATIBLE, old,
                   "%s now also takes a list with tensors in the place of its nulls",
                   node_name(old).text);
    }
}

void compare_structure(struct differ *differ, const dynshape_node *old, const dynshape_node *new) {
    if (old->kind == DYNSHAPE_NODE_DICT && new->kind == DYNSHAPE_NODE_DICT) {
        compare_dicts(differ, old, new);
    } else if (node_is_container(old) && node_is_container(new) &&
               (old->kind == new->kind || !old->parent)) {
        compare_by_position(differ, old, new);
    } else if (old->kind == new->kind && old->count == new->count) {
        share_axes(differ, old, new);
        if (old->kind == DYNSHAPE_NODE_TENSOR) {
            compare_list_readings(differ, old, new);
        }
    } else {
        add_replacement(differ,
                        is_change_of_null(old, new) ? DYNSHAPE_UNDECIDED : witness_break(differ),
                        old, new);
    }
}
