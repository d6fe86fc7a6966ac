#include "analysis/sample/request.h"

#include "analysis/verify/given_model.h"

#include <string.h>

static const int64_t *fixed_sizes(const struct input_pair *pair, const dynshape_spec *spec,
                                  struct reporter *reporter, struct arena *arena) {
    const dynshape_node *leaf = pair->node;
    int64_t *sizes = ARENA_ARRAY(arena, int64_t, leaf->count);
    for (size_t i = 0; sizes && i < leaf->count; i++) {
        if (!model_fixes_axis(pair->argument->value, leaf->count, i, &sizes[i])) {
            sizes[i] = OPEN_IN_MODEL;
        } else if (!axis_takes_fixed_size(spec, &leaf->axes[i], sizes[i])) {
            report_fixed_size(reporter, at_axis(reporter, leaf, i), axis_path(leaf, i).text,
                              dynshape_axis_range(spec, &leaf->axes[i]), sizes[i]);
        }
    }
    return sizes;
}

/* Else it is an item of the node, or lies under a null. */
static bool is_whole_node(const struct input_pairing *pairing, const struct input_pair *pair) {
    return node_is_container(pair->node) ||
           pairing->partners[pair->node->slot].whole == pair->argument;
}

const struct slot_in_model *slots_in_model(const struct input_pairing *pairing,
                                           const dynshape_spec *spec, struct reporter *reporter,
                                           struct arena *arena) {
    struct slot_in_model *slots = ARENA_ARRAY(arena, struct slot_in_model, spec->slot_count);
    for (size_t i = 0; slots && node_is_container(spec->tree) && i < pairing->count; i++) {
        const struct input_pair *pair = &pairing->pairs[i];
        if (!pair->node || !pair->argument->value || !is_whole_node(pairing, pair)) {
            continue;
        }
        for (size_t j = 0; j < dynshape_node_child_count(pair->node); j++) {
            slots[pair->node->children[j]->slot].is_taken = true;
        }
        if (!node_is_container(pair->node)) {
            slots[pair->node->slot] = (struct slot_in_model){
                true, pair->kind == PAIR_TENSOR ? fixed_sizes(pair, spec, reporter, arena) : NULL};
        }
    }
    return slots;
}

/* NULL unless the model fixes every axis. */
static const char *fixed_shape_text(const struct input_pair *pair, struct arena *arena) {
    const struct value *value = pair->argument->value;
    bool is_fixed = pair->kind == PAIR_NULL && value->has_shape && value->kind != VALUE_SCALAR &&
                    !is_sequence(pair->argument);
    struct buffer text = {0};
    buffer_char(&text, '[');
    for (size_t i = 0; is_fixed && i < value->rank; i++) {
        int64_t size = 0;
        is_fixed = model_fixes_axis(value, value->rank, i, &size);
        buffer_string(&text, i ? ", " : "");
        buffer_integer(&text, size);
    }
    buffer_char(&text, ']');
    const char *kept = is_fixed ? arena_string(arena, buffer_text(&text)) : NULL;
    arena->failed |= text.failed;
    buffer_free(&text);
    return kept;
}

static void report_open_input(struct reporter *reporter, const struct input_pair *pair,
                              bool is_whole) {
    const struct quoted name = quote(pair->argument->value->name);
    const struct place place = at_node(reporter, pair->node);
    if (pair->kind == PAIR_INTEGER) {
        report(reporter, RULE_CANNOT_SAMPLE, place,
               "the model's %s is an item of a list of integers, which has no flat form",
               name.text);
        report_help(reporter, "leave out --model, to get the list whole");
        return;
    }
    report(reporter, RULE_CANNOT_SAMPLE, place,
           "the spec has null for the model's %s, which the model does not fix", name.text);
    report_help(reporter, "%swrite it out here",
                is_whole ? "add --inputs FILE with an example to take it from, or " : "");
}

struct request plan_request(const struct model *model, const struct input_pairing *pairing,
                            const struct sample_space *space, struct reporter *reporter,
                            struct arena *arena) {
    struct request request = {ARENA_ARRAY(arena, struct request_input, pairing->count), 0};
    const struct input_pair **by_value =
        ARENA_ARRAY(arena, const struct input_pair *, model->value_count);
    if (!request.inputs || !by_value) {
        return request;
    }
    for (size_t i = 0; i < pairing->count; i++) {
        const struct input_pair *pair = &pairing->pairs[i];
        if (pair->node && pair->argument->value) {
            by_value[pair->argument->value->index] = pair;
        }
    }
    for (size_t i = 0; i < model->value_count && !arena->failed; i++) {
        const struct input_pair *pair = by_value[i];
        if (!pair) {
            continue;
        }
        const char *text = fixed_shape_text(pair, arena);
        const bool is_whole = !space->text && is_whole_node(pairing, pair);
        const bool is_in_space =
            is_whole &&
            (pair->kind != PAIR_NULL || strcmp(space->slots[pair->node->slot].text, "null") != 0);
        if (!text && !is_in_space && !arena->failed) {
            report_open_input(reporter, pair, is_whole);
        }
        request.inputs[request.count++] = (struct request_input){
            arena_string(arena, pair->argument->value->name), pair->node, text};
    }
    return request;
}

bool request_input_is_in(const struct request_input *input, const dynshape_node *argument) {
    const dynshape_node *node = input->node;
    while (node && node != argument) {
        node = node->parent;
    }
    return node != NULL;
}
