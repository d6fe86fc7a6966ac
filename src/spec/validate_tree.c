/* The rules for the tree of arguments and for axes that are not expressions. */
#include "base/suggest.h"
#include "base/text.h"
#include "spec/hint.h"
#include "spec/validator.h"

#include <inttypes.h>

static void report_bad_hint(struct reporter *reporter, struct place place, const char *text,
                            enum hint_fault fault) {
    static const char *const kinds[] = {"STATIC", "AUTO", "DYNAMIC", NULL};
    if (fault == HINT_UNKNOWN) {
        const char *nearest = suggest_among(strrchr(text, '.') + 1, kinds);
        report(reporter, RULE_BAD_AXIS, place, "%s is not a hint", quote(text).text);
        if (nearest) {
            report_help(reporter, "did you mean \"_DimHint.%s\"?", nearest);
        } else {
            report_help(reporter, "the hints are \"_DimHint.STATIC\", \"_DimHint.AUTO\" and "
                                  "\"_DimHint.DYNAMIC\"");
        }
    } else if (fault == HINT_STATIC_WITH_BOUNDS) {
        report(reporter, RULE_BAD_AXIS, place, "%s gives bounds to an axis that cannot vary",
               quote(text).text);
        report_help(reporter, "only AUTO and DYNAMIC take bounds");
    } else {
        report(reporter, RULE_BAD_AXIS, place, "the bounds of %s %s", quote(text).text,
               fault == HINT_EMPTY_BOUNDS ? "are not 0 <= min <= max" : "cannot be read");
        report_help(reporter, "write them as in \"_DimHint.DYNAMIC(min=4, max=77)\"; either may be "
                              "left out");
    }
}

static void settle_hint(struct validator *validator, const dynshape_node *node, size_t index,
                        const struct hint *hint) {
    struct reporter *reporter = validator->reporter;
    dynshape_axis *axis = &node->axes[index];
    const char *canonical = hint_name(hint->kind);
    if (hint->has_min || hint->has_max) {
        buffer_truncate(&validator->text, 0);
        hint_write(&validator->text, hint);
        canonical = arena_string(&validator->spec->arena, buffer_text(&validator->text));
        if (!canonical) {
            return;
        }
        report(reporter, RULE_TORCH_EXTENSION, at_axis(reporter, node, index),
               "PyTorch's loader refuses a hint with bounds");
        report_help(reporter, "use a dim with that range, or let `dynshape emit --to torch` write "
                              "a copy without the bounds");
    }
    if (hint->is_python && validator->outline->kind != OUTLINE_DRAFT) {
        report(reporter, RULE_BAD_AXIS, at_axis(reporter, node, index),
               "%s is how Python code and drafts spell a hint", quote(axis->text).text);
        report_help(reporter, "in a spec, write \"%s\"", canonical);
        report_edit_with(reporter, EDIT_REPLACE, axis->origin, "\"%s\"", canonical);
    }
    *axis = (dynshape_axis){.kind = (uint8_t)hint->kind,
                            .origin = axis->origin,
                            .text = canonical,
                            .has_max = hint->has_max,
                            .bounds = hint->bounds};
}

/* Returns false, and does nothing, if the axis is not written as a hint. */
static bool validate_hint(struct validator *validator, const dynshape_node *node, size_t index) {
    const dynshape_axis *axis = &node->axes[index];
    struct hint hint;
    const enum hint_fault fault =
        axis->state == AXIS_TEXT ? hint_parse(axis->text, &hint) : HINT_NOT_A_HINT;
    if (fault == HINT_OK) {
        settle_hint(validator, node, index, &hint);
    } else if (fault != HINT_NOT_A_HINT) {
        report_bad_hint(validator->reporter, at_axis(validator->reporter, node, index), axis->text,
                        fault);
    }
    return fault != HINT_NOT_A_HINT;
}

static void report_literal(struct reporter *reporter, struct place place,
                           const dynshape_axis *axis) {
    report(reporter, RULE_BAD_AXIS, place, "%s is not a size", escaped(axis->text).text);
    if (axis->form.constant >= 0) {
        report_help(reporter, "write %" PRId64, axis->form.constant);
        report_edit_with(reporter, EDIT_REPLACE, axis->origin, "%" PRId64, axis->form.constant);
    } else {
        report_help(reporter, "a size is an integer from 0 to 2^63-1; " DYNAMIC_AXIS_HELP);
    }
}

static void validate_axis(struct validator *validator, const dynshape_node *node, size_t index) {
    struct reporter *reporter = validator->reporter;
    const dynshape_axis *axis = &node->axes[index];
    if (axis->state == AXIS_TEXT) {
        if (!validate_hint(validator, node, index)) {
            settle_expression(validator, node, index);
        }
    } else if (axis->state == AXIS_LITERAL) {
        report_literal(reporter, at_axis(reporter, node, index), axis);
    } else if (axis->kind == DYNSHAPE_AXIS_SIZE && axis->form.constant < 0) {
        report(reporter, RULE_BAD_AXIS, at_axis(reporter, node, index), "%" PRId64 " is not a size",
               axis->form.constant);
        report_help(reporter, DYNAMIC_AXIS_HELP);
    }
}

static void mention_axis(struct validator *validator, const dynshape_node *scalar) {
    if (scalar->kind == DYNSHAPE_NODE_INTEGER && scalar->axes[0].state == AXIS_TEXT) {
        mention_names(validator, scalar->axes[0].text);
    }
}

static bool is_axis_map(const dynshape_node *dict) {
    bool has_axis = false;
    for (size_t i = 0; i < dict->count; i++) {
        if (!is_axis_key(dict->children[i]->name)) {
            return false;
        }
        has_axis |= dict->children[i]->kind != DYNSHAPE_NODE_NULL;
    }
    return has_axis && holds_only_scalars(dict);
}

static void validate_axis_map(struct validator *validator, dynshape_node *map) {
    struct reporter *reporter = validator->reporter;
    map->is_axis_map = validator->outline->kind == OUTLINE_DRAFT;
    if (!map->is_axis_map) {
        report(reporter, RULE_AXIS_MAP, at_node(reporter, map),
               "%s maps axis numbers to dims, as only a draft may", node_name(map).text);
        report_help(reporter, "list every axis, or complete the draft with `dynshape dump DRAFT "
                              "--inputs EXAMPLE`");
    }
    for (size_t i = 0; i < map->count; i++) {
        const dynshape_node *entry = map->children[i];
        if (!map->is_axis_map) {
            mention_axis(validator, entry);
        } else if (entry->kind == DYNSHAPE_NODE_INTEGER) {
            validate_axis(validator, entry, 0);
        }
    }
}

static void report_misplaced_scalar(struct reporter *reporter, const dynshape_node *node) {
    if (!node->parent) {
        report(reporter, RULE_BAD_TREE, at_node(reporter, node),
               "\"" TREE_KEY "\" is a scalar, not the arguments");
        report_help(reporter, "write an object of arguments by name, an array of them by position, "
                              "or null if all are static");
        return;
    }
    report(reporter, RULE_BAD_TREE, at_node(reporter, node),
           "%s is written like an axis, where an argument belongs", node_name(node).text);
    report_help(reporter, "a tensor is an array of axes, an integer argument is a hint such as "
                          "\"_DimHint.DYNAMIC\", and any other argument is null");
}

static bool is_misplaced_scalar(const dynshape_node *node) {
    struct hint hint;
    return node->kind == DYNSHAPE_NODE_INTEGER &&
           (!node->parent || node->axes[0].state != AXIS_TEXT ||
            hint_parse(node->axes[0].text, &hint) == HINT_NOT_A_HINT);
}

/* One shape where the list of arguments belongs is one mistake, however many axes it has. */
static bool report_missing_brackets(struct validator *validator, const dynshape_node *top) {
    struct reporter *reporter = validator->reporter;
    const dynshape_node *first = NULL;
    if (top->kind != DYNSHAPE_NODE_LIST || !holds_only_scalars(top)) {
        return false;
    }
    for (size_t i = 0; i < top->count; i++) {
        if (is_misplaced_scalar(top->children[i])) {
            first = first ? first : top->children[i];
            mention_axis(validator, top->children[i]);
        }
    }
    if (first) {
        report(reporter, RULE_BAD_TREE, at_node(reporter, first),
               "\"" TREE_KEY "\" holds axes, where the arguments belong");
        report_help(reporter, "each tensor has its own array: put another [ ] around this one");
    }
    return first != NULL;
}

static void validate_node(struct validator *validator, dynshape_node *node) {
    if (node->kind == DYNSHAPE_NODE_DICT && is_axis_map(node)) {
        validate_axis_map(validator, node);
    } else if (node_is_container(node)) {
        for (size_t i = 0; i < node->count; i++) {
            validate_node(validator, node->children[i]);
        }
    } else if (is_misplaced_scalar(node)) {
        report_misplaced_scalar(validator->reporter, node);
        mention_axis(validator, node);
    } else {
        for (size_t i = 0; i < node->count; i++) {
            validate_axis(validator, node, i);
        }
    }
}

void validate_tree(struct validator *validator) {
    dynshape_node *top = validator->spec->tree;
    if (top && !report_missing_brackets(validator, top)) {
        validate_node(validator, top);
    }
}
