/* Pairs one part of a spec with one argument, and words how the two sides differ. */
#include "analysis/verify/pairing/pairer.h"

#include "base/suggest.h"
#include "base/text.h"

#include <stdio.h>

enum { MOST_HELPS = 8, MOST_LISTED = 8 };

void add_pair(struct pairer *pairer, struct input_pair pair) {
    struct input_pairing *result = pairer->result;
    struct input_pair *pairs =
        arena_grow(pairer->arena, result->pairs, result->count, sizeof *pairs);
    if (pairs) {
        pairs[result->count++] = pair;
        result->pairs = pairs;
    }
}

static bool is_tensor(const struct value *value) {
    return value && (value->kind == VALUE_TENSOR || value->kind == VALUE_UNSTATED ||
                     value->kind == VALUE_OPTIONAL);
}

/* ONNX has no scalars, so there an integer is a tensor of one element. */
static bool can_be_integer(const struct pairer *pairer, const struct value *value) {
    if (pairer->model->format != MODEL_ONNX || !is_tensor(value)) {
        return value && value->kind == VALUE_SCALAR;
    }
    return (value->type == ELEMENT_INT64 || value->type == ELEMENT_INT32) &&
           (!value->rank || (value->rank == 1 && expr_is_constant(value->axes[0].size, 1)));
}

static void write_stored_shape(struct buffer *out, const struct value *value) {
    buffer_char(out, '[');
    for (size_t i = 0; i < value->rank && i < MOST_LISTED; i++) {
        int64_t size = 0;
        buffer_string(out, i ? ", " : "");
        if (expr_is_integer(value->axes[i].size, &size)) {
            buffer_integer(out, size);
        } else {
            buffer_string(out, value->axes[i].text ? escaped(value->axes[i].text).text : "?");
        }
    }
    buffer_string(out, value->rank > MOST_LISTED ? ", ...]" : "]");
}

static void write_spec_shape(struct buffer *out, const dynshape_node *leaf) {
    buffer_char(out, '[');
    for (size_t i = 0; i < leaf->count && i < MOST_LISTED; i++) {
        buffer_string(out, i ? ", " : "");
        if (leaf->axes[i].kind == DYNSHAPE_AXIS_SIZE) {
            buffer_integer(out, leaf->axes[i].form.constant);
        } else {
            buffer_string(out, escaped(leaf->axes[i].text).text);
        }
    }
    buffer_string(out, leaf->count > MOST_LISTED ? ", ...]" : "]");
}

static void describe_argument(struct buffer *out, const struct argument *argument) {
    const struct value *value = argument->value;
    if (argument->kind == ARGUMENT_DICT) {
        buffer_format(out, "a dict with %zu key%s", argument->child_count,
                      plural(argument->child_count));
    } else if (argument->kind == ARGUMENT_LIST) {
        buffer_format(out, "a list of %zu", argument->child_count);
    } else if (!value) {
        buffer_string(out, "a non-tensor that the export fixed");
    } else if (!is_tensor(value)) {
        buffer_string(out, value->kind_name ? value->kind_name : "an integer");
    } else if (value->has_shape) {
        buffer_string(out, "a tensor of the shape ");
        write_stored_shape(out, value);
    } else {
        buffer_string(out, "a tensor");
    }
}

static void report_kinds(struct pairer *pairer, struct place place, const char *name,
                         const char *description, const struct argument *argument) {
    struct buffer text = {0};
    describe_argument(&text, argument);
    report(pairer->reporter, RULE_STRUCTURE_MISMATCH, place,
           "the spec has %s for %s, but the model's %s is %s", description, name,
           argument_name(argument).text, buffer_text(&text));
    pairer->arena->failed |= text.failed;
    buffer_free(&text);
}

static void check_rank(struct pairer *pairer, const dynshape_node *leaf,
                       const struct argument *argument) {
    const struct value *value = argument->value;
    /* ONNX Runtime takes any shape for an input that is declared with no axes. */
    const bool is_checked =
        value->has_shape && (value->rank || pairer->model->format != MODEL_ONNX);
    if (!is_checked || value->rank == leaf->count) {
        return;
    }
    struct buffer text = {0};
    buffer_format(&text, "%s has rank %zu in the spec, ", node_name(leaf).text, leaf->count);
    write_spec_shape(&text, leaf);
    buffer_format(&text, ", but the model's %s has rank %zu, ", argument_name(argument).text,
                  value->rank);
    write_stored_shape(&text, value);
    report(pairer->reporter, RULE_RANK_MISMATCH, at_node(pairer->reporter, leaf), "%s",
           buffer_text(&text));
    report_help(pairer->reporter, "`dynshape import` writes a spec with the model's own ranks");
    pairer->arena->failed |= text.failed;
    buffer_free(&text);
}

static void leave_to_model(struct pairer *pairer, const dynshape_node *node,
                           const struct argument *argument) {
    if (argument->value) {
        add_pair(pairer, (struct input_pair){PAIR_NULL, argument, node, NULL});
    }
    for (size_t i = 0; i < argument->child_count; i++) {
        leave_to_model(pairer, node, argument->children[i]);
    }
}

static void pair_hint(struct pairer *pairer, const dynshape_node *leaf, size_t index,
                      const struct argument *argument) {
    const bool is_constant = argument->kind == ARGUMENT_CONSTANT;
    if (is_constant || can_be_integer(pairer, argument->value)) {
        add_pair(pairer, (struct input_pair){is_constant ? PAIR_CONSTANT : PAIR_INTEGER, argument,
                                             leaf, &leaf->axes[index]});
    } else {
        report_kinds(pairer, at_axis(pairer->reporter, leaf, index), node_name(leaf).text,
                     "an integer", argument);
    }
}

void pair_item(struct pairer *pairer, const dynshape_node *array, size_t index,
               const struct argument *argument) {
    struct leaf_partner *partner = &pairer->result->partners[array->slot];
    if (!partner->items) {
        partner->items = ARENA_ARRAY(pairer->arena, const struct argument *, array->count);
    }
    if (!partner->items) {
        return;
    }
    partner->items[index] = argument;
    if (array->axes[index].kind == DYNSHAPE_AXIS_NULL) {
        leave_to_model(pairer, array, argument);
    } else {
        pair_hint(pairer, array, index, argument);
    }
}

static void pair_sequence(struct pairer *pairer, const dynshape_node *list,
                          const struct argument *argument) {
    for (size_t i = 0; i < dynshape_node_child_count(list); i++) {
        const dynshape_node *item = list->children[i];
        if (item->kind != DYNSHAPE_NODE_TENSOR && item->kind != DYNSHAPE_NODE_NULL) {
            report(pairer->reporter, RULE_STRUCTURE_MISMATCH, at_node(pairer->reporter, item),
                   "the spec has %s for %s, but the model's %s is a sequence of tensors",
                   node_description(item).text, node_name(item).text, argument_name(argument).text);
        }
    }
    add_pair(pairer, (struct input_pair){PAIR_SEQUENCE, argument, list, NULL});
}

void pair_node(struct pairer *pairer, const dynshape_node *node, const struct argument *argument) {
    const bool is_array = node->kind == DYNSHAPE_NODE_TENSOR;
    if (!node_is_container(node)) {
        pairer->result->partners[node->slot].whole = argument;
    }
    if (node->kind == DYNSHAPE_NODE_NULL) {
        leave_to_model(pairer, node, argument);
    } else if (node->kind == DYNSHAPE_NODE_INTEGER) {
        pair_hint(pairer, node, 0, argument);
    } else if (is_array && is_tensor(argument->value)) {
        check_rank(pairer, node, argument);
        add_pair(pairer, (struct input_pair){PAIR_TENSOR, argument, node, NULL});
    } else if (is_sequence(argument) &&
               (is_array ? tensor_is_all_null(node) : node->kind == DYNSHAPE_NODE_LIST)) {
        pair_sequence(pairer, node, argument);
    } else if (is_array && argument->kind == ARGUMENT_LIST &&
               argument->child_count == node->count && tensor_is_all_hints(node)) {
        for (size_t i = 0; i < node->count; i++) {
            pair_item(pairer, node, i, argument->children[i]);
        }
    } else {
        report_kinds(pairer, at_node(pairer->reporter, node), node_name(node).text,
                     node_description(node).text, argument);
    }
}

static void end_list(struct buffer *out, size_t count) {
    if (count > MOST_LISTED) {
        buffer_format(out, " and %zu more", count - MOST_LISTED);
    }
    buffer_string(out, count ? "" : "nothing");
}

void help_with_sides(struct pairer *pairer, struct sides sides, const char *advice) {
    /* A flat model is held against the leaves. */
    const bool is_flat = pairer->model->format == MODEL_ONNX;
    const size_t count = is_flat ? pairer->spec->slot_count : sides.node->count;
    struct buffer text = {0};
    buffer_format(&text, "%sthe model takes ", advice);
    for (size_t i = 0; i < sides.argument->child_count && i < MOST_LISTED; i++) {
        buffer_format(&text, "%s%s", i ? ", " : "",
                      argument_name(sides.argument->children[i]).text);
    }
    end_list(&text, sides.argument->child_count);
    buffer_string(&text, "; the spec has ");
    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        buffer_format(&text, "%s%s", i ? ", " : "",
                      node_name(is_flat ? pairer->spec->slots[i] : sides.node->children[i]).text);
    }
    end_list(&text, count);
    report_help(pairer->reporter, "%s", buffer_text(&text));
    pairer->arena->failed |= text.failed;
    buffer_free(&text);
}

void report_stray(struct pairer *pairer, struct sides sides, const dynshape_node *stray,
                  const char *name) {
    const struct argument *meant = NULL;
    if (name && pairer->helps++ < MOST_HELPS) {
        struct suggestion suggestion = suggest_for(name, strlen(name));
        for (size_t i = 0; i < sides.argument->child_count; i++) {
            const struct argument *child = sides.argument->children[i];
            meant =
                !sides.is_taken[i] && suggest_consider(&suggestion, child->name) ? child : meant;
        }
    }
    const struct place place = at_node(pairer->reporter, stray);
    report(pairer->reporter, RULE_STRUCTURE_MISMATCH, stray->name ? at_key(place) : place,
           "the model has no input for %s", node_name(stray).text);
    char advice[2 * QUOTE_BYTES] = "";
    if (meant) {
        sides.is_taken[meant->index] = true;
        (void)snprintf(advice, sizeof advice, "did you mean %s? ", quote(meant->name).text);
    }
    help_with_sides(pairer, sides, advice);
}

void report_missing(struct pairer *pairer, struct sides sides, const struct argument *missing) {
    struct buffer text = {0};
    describe_argument(&text, missing);
    report(pairer->reporter, RULE_STRUCTURE_MISMATCH, at_node(pairer->reporter, sides.node),
           "the spec lacks the model's input %s, which is %s", argument_name(missing).text,
           buffer_text(&text));
    help_with_sides(pairer, sides, "");
    pairer->arena->failed |= text.failed;
    buffer_free(&text);
}
