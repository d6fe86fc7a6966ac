/* Runs the steps of validation, and finishes the spec. */
#include "base/text.h"
#include "spec/validator.h"

#include <stdlib.h>

static void sort_texts(const char **texts, size_t count) {
    if (count > 1) {
        qsort(texts, count, sizeof *texts, compare_strings);
    }
}

static void store_lists(struct validator *validator) {
    dynshape_spec *spec = validator->spec;
    for (size_t i = 0; i < validator->listing_count; i++) {
        const struct listing *listing = validator->listings[i];
        struct dim *root = &spec->dims[listing->form.terms[0].dim];
        const char ***texts = listing->form.count > 1 ? &spec->sums : &root->derived;
        size_t *count = listing->form.count > 1 ? &spec->sum_count : &root->derived_count;
        *texts = arena_grow(&spec->arena, *texts, *count, sizeof **texts);
        if (!*texts) {
            return;
        }
        (*texts)[(*count)++] = listing->text;
    }
    for (size_t i = 0; i < spec->dim_count; i++) {
        sort_texts(spec->dims[i].derived, spec->dims[i].derived_count);
    }
    sort_texts(spec->sums, spec->sum_count);
}

/* Counts the leaves, and stores them too once there is room. */
static void store_slots(dynshape_spec *spec, dynshape_node *node) {
    if (node_is_container(node)) {
        for (size_t i = 0; i < node->count; i++) {
            store_slots(spec, node->children[i]);
        }
    } else if (node->parent) {
        node->slot = spec->slot_count++;
        if (spec->slots) {
            spec->slots[node->slot] = node;
        }
    }
}

static bool ran_out_of_memory(struct validator *validator) {
    validator->reporter->out_of_memory |=
        validator->spec->arena.failed || scratch_of(validator)->failed || validator->text.failed;
    return validator->reporter->out_of_memory;
}

static void finish_spec(struct validator *validator) {
    dynshape_spec *spec = validator->spec;
    if (validator->reporter->errors) {
        return;
    }
    store_lists(validator);
    store_slots(spec, spec->tree);
    spec->slots = ARENA_ARRAY(&spec->arena, const dynshape_node *, spec->slot_count);
    if (spec->slots) {
        spec->slot_count = 0;
        store_slots(spec, spec->tree);
        plan_spec(spec);
    }
}

void validate(dynshape_spec *spec, struct outline *outline, struct reporter *reporter) {
    static void (*const steps[])(struct validator *) = {
        validate_dims,    validate_lists, validate_tree, validate_constraints,
        validate_outputs, validate_usage, finish_spec};
    struct validator validator = {.spec = spec, .outline = outline, .reporter = reporter};
    for (size_t i = 0; !ran_out_of_memory(&validator) && i < COUNT_OF(steps); i++) {
        steps[i](&validator);
    }
    buffer_free(&validator.text);
}
