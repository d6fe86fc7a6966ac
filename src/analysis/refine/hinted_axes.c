#include "analysis/refine/hinted_axes.h"

#include "base/text.h"

/* Each search looks at every key of an object, so they stop before a run could be quadratic. */
enum { MOST_KEYS_COMPARED = 1 << 24 };

struct axis_finder {
    const char *cursor;
    size_t keys_compared;
};

static bool take_index(const char **cursor, size_t count, size_t *index) {
    int64_t value = 0;
    if (!take_integer(cursor, &value) || value < 0 || (uint64_t)value >= count) {
        return false;
    }
    *index = (size_t)value;
    return take(cursor, "]");
}

/* Takes the key that ends before one of `enders`. */
static const dynshape_node *take_key(struct axis_finder *finder, const dynshape_node *dict,
                                     const char *enders) {
    const char *key = finder->cursor;
    const size_t length = strcspn(key, enders);
    finder->cursor += length;
    for (size_t i = 0; i < dict->count && finder->keys_compared++ < MOST_KEYS_COMPARED; i++) {
        if (span_equals(key, length, dict->children[i]->name)) {
            return dict->children[i];
        }
    }
    return NULL;
}

/* Takes ['key'], .field or [0]. Returns NULL if the container has no such child. */
static const dynshape_node *take_child(struct axis_finder *finder, const dynshape_node *container) {
    if (container->kind == DYNSHAPE_NODE_LIST) {
        size_t index = 0;
        return take(&finder->cursor, "[") && take_index(&finder->cursor, container->count, &index)
                   ? container->children[index]
                   : NULL;
    }
    if (take(&finder->cursor, "['")) {
        /* A key with an escape is not looked up. */
        const dynshape_node *child = take_key(finder, container, "'\\");
        return take(&finder->cursor, "']") ? child : NULL;
    }
    return take(&finder->cursor, ".") ? take_key(finder, container, ".[") : NULL;
}

/* The tensor that "L['x'][0].size()[1] = ..." is about, or NULL. */
static const dynshape_node *find_axis(struct axis_finder *finder, const dynshape_node *tree,
                                      const char *text, size_t *axis) {
    const dynshape_node *node = tree;
    finder->cursor = text + strlen("L");
    while (node && node_is_container(node)) {
        node = take_child(finder, node);
    }
    const bool is_found =
        node && node->kind == DYNSHAPE_NODE_TENSOR && take(&finder->cursor, ".size()[") &&
        take_index(&finder->cursor, node->count, axis) && take(&finder->cursor, SUGGESTION_SIGN);
    return is_found ? node : NULL;
}

const struct torch_suggestion *hint_replacement(const struct refinement *refinement,
                                                const dynshape_node *leaf, size_t axis) {
    const struct torch_suggestion **axes = refinement->hint_replacements[leaf->slot];
    return axes ? axes[axis] : NULL;
}

static void replace_hint(struct refinement *refinement, struct torch_suggestion *suggestion,
                         const dynshape_node *leaf, size_t axis) {
    const struct torch_suggestion ***axes = &refinement->hint_replacements[leaf->slot];
    if (!*axes) {
        *axes = ARENA_ARRAY(refinement->arena, const struct torch_suggestion *, leaf->count);
    }
    if (*axes) {
        (*axes)[axis] = suggestion;
        suggestion->left = suggestion->right;
        suggestion->range = leaf->axes[axis].bounds;
    }
}

static void leave_out(struct reporter *reporter, const struct torch_suggestion *suggestion) {
    report(reporter, RULE_SKIPPED_FIX, suggestion->place,
           "the fix %s is not applied: it is for an axis that has a hint, not a dim",
           quote(suggestion->text).text);
    report_help(reporter, "the export works with the hint; to have the spec check this too, "
                          "write the right side on that axis");
}

void place_hint_suggestions(struct refinement *refinement) {
    struct axis_finder finder = {0};
    for (size_t i = 0; i < refinement->suggestions.count; i++) {
        struct torch_suggestion *suggestion = &refinement->suggestions.items[i];
        if (suggestion->kind != SUGGESTION_ON_HINT) {
            continue;
        }
        size_t axis = 0;
        const dynshape_node *leaf =
            find_axis(&finder, refinement->spec->tree, suggestion->text, &axis);
        if (leaf && axis_is_open_hint(&leaf->axes[axis]) &&
            !hint_replacement(refinement, leaf, axis) && suggestion->right.scale > 0 &&
            dim_of_side(refinement, &suggestion->right)) {
            replace_hint(refinement, suggestion, leaf, axis);
        } else {
            leave_out(refinement->reporter, suggestion);
        }
    }
}
