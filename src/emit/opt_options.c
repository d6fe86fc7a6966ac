/* Finds the dim or the input that each --opt names. */
#include "base/suggest.h"
#include "base/text.h"
#include "emit/emit.h"
#include "spec/constraint.h"

#include <dynshape/serving.h>
#include <inttypes.h>

static void report_unknown_dim(struct emitter *emitter, const char *name) {
    const dynshape_spec *spec = emitter->spec;
    struct reporter *reporter = &emitter->reporter;
    struct suggestion suggestion = suggest_for(name, strlen(name));
    for (size_t i = 0; i < spec->dim_count; i++) {
        suggest_consider(&suggestion, spec->dims[i].name);
    }
    report(reporter, RULE_BAD_OPTION, at_key(at_node(reporter, spec->tree)),
           "--opt names %s, which is not a dim of the spec", quote(name).text);
    if (suggestion.best) {
        report_help(reporter, "did you mean %s?", quote(suggestion.best).text);
    } else {
        report_help(reporter, "name a key of \"dims\"; derived dims and sums follow from those");
    }
}

static void report_unknown_input(struct emitter *emitter, const char *name) {
    struct reporter *reporter = &emitter->reporter;
    struct suggestion suggestion = suggest_for(name, strlen(name));
    for (size_t i = 0; emitter->has_names && i < emitter->input_count; i++) {
        if (emitter->inputs[i].name) {
            suggest_consider(&suggestion, emitter->inputs[i].name);
        }
    }
    report(reporter, RULE_BAD_OPTION, at_key(at_node(reporter, emitter->spec->tree)),
           "--opt gives a shape to %s, which does not name one input", quote(name).text);
    if (suggestion.best) {
        report_help(reporter, "did you mean %s?", quote(suggestion.best).text);
    } else {
        report_help(reporter, "name a tensor as the target does, or by its path, as in kv[0][1]");
    }
}

static void apply_opt_size(struct emitter *emitter, const dynshape_opt_size *opt, size_t index) {
    struct reporter *reporter = &emitter->reporter;
    const struct dim *dim = &emitter->spec->dims[index];
    if (!interval_holds(dim->range, opt->size)) {
        report(reporter, RULE_BAD_OPTION, at_dim(reporter, dim),
               "--opt gives %s the size %" PRId64 ", outside its range %s", quote(dim->name).text,
               opt->size, range_text(dim_range(dim)).text);
        report_help(reporter, "give the size of the dim itself, not of an axis derived from it, "
                              "or widen the range");
    } else if (!dim_takes(dim, opt->size)) {
        report(reporter, RULE_BAD_OPTION, at_dim(reporter, dim),
               "--opt gives %s the size %" PRId64 ", which is not among its values",
               quote(dim->name).text, opt->size);
        report_help(reporter, "the nearest are %" PRId64 " and %" PRId64,
                    dim_round_down(dim, opt->size), dim->values[values_below(dim, opt->size)]);
    } else if (emitter->opt_sources[index] == OPT_OPTION &&
               emitter->opt_values[index] != opt->size) {
        report(reporter, RULE_BAD_OPTION, at_dim(reporter, dim), "--opt gives %s two sizes",
               quote(dim->name).text);
        report_help(reporter, "remove one of the two");
    } else {
        emitter->opt_values[index] = opt->size;
        emitter->opt_sources[index] = OPT_OPTION;
    }
}

/* The target's own names come first, since --names may give one input the path of another. */
static struct tuned_input find_input(const struct emitter *emitter, dynshape_opt_shape shape) {
    struct tuned_input tuned = {.shape = shape};
    size_t slot = 0;
    if (dynshape_slot_find(emitter->spec, shape.input, &slot)) {
        tuned.leaf = emitter->spec->slots[slot];
    }
    for (size_t i = 0; emitter->has_names && i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        if (input->name && equals(input->name, shape.input)) {
            return (struct tuned_input){shape, input->leaf, input};
        }
        tuned.input = input->leaf == tuned.leaf ? input : tuned.input;
    }
    return tuned;
}

/* Returns whether the shape is one for the axes of its leaf, and the first. */
static bool claim_leaf(struct emitter *emitter, const struct tuned_input *tuned) {
    struct reporter *reporter = &emitter->reporter;
    const dynshape_node *leaf = tuned->leaf;
    const struct quoted name = quote(tuned->shape.input);
    if (leaf->kind != DYNSHAPE_NODE_TENSOR || (tuned->input && !tuned->input->is_stated)) {
        report(reporter, RULE_BAD_OPTION, at_node(reporter, leaf),
               "--opt gives a shape to %s, for which the spec has no axes", name.text);
        report_help(reporter, "if it is a tensor, write its axes here");
    } else if (leaf->count != tuned->shape.rank) {
        report(reporter, RULE_BAD_OPTION, at_node(reporter, leaf),
               "--opt gives %s %zu size%s, but its rank is %zu", name.text, tuned->shape.rank,
               plural(tuned->shape.rank), leaf->count);
        report_help(reporter, "give every axis, static ones too, as in image=4x3x512x512");
    } else if (emitter->opt_shapes[leaf->slot]) {
        report(reporter, RULE_BAD_OPTION, at_node(reporter, leaf), "--opt gives %s two shapes",
               name.text);
        report_help(reporter, "remove one of the two");
    } else {
        emitter->opt_shapes[leaf->slot] = tuned->shape.sizes;
        return true;
    }
    return false;
}

void apply_opt_options(struct emitter *emitter) {
    const dynshape_emit_options *options = emitter->options;
    struct tuned_input *tuned = ARENA_ARRAY(&emitter->arena, struct tuned_input,
                                            options->opt_size_count + options->opt_shape_count);
    size_t count = 0;
    emitter->opt_shapes = ARENA_ARRAY(&emitter->arena, const int64_t *, emitter->spec->slot_count);
    if (!tuned || !emitter->opt_shapes) {
        return;
    }
    for (size_t i = 0; i < options->opt_size_count; i++) {
        const dynshape_opt_size *opt = &options->opt_sizes[i];
        size_t index = 0;
        if (dynshape_dim_find(emitter->spec, opt->dim, &index)) {
            apply_opt_size(emitter, opt, index);
            continue;
        }
        tuned[count] = find_input(emitter, (dynshape_opt_shape){opt->dim, &opt->size, 1});
        if (tuned[count].leaf) {
            count += claim_leaf(emitter, &tuned[count]);
        } else {
            report_unknown_dim(emitter, opt->dim);
        }
    }
    for (size_t i = 0; i < options->opt_shape_count; i++) {
        tuned[count] = find_input(emitter, options->opt_shapes[i]);
        if (tuned[count].leaf) {
            count += claim_leaf(emitter, &tuned[count]);
        } else if (emitter->has_names || emitter->form == AS_TREE) {
            report_unknown_input(emitter, options->opt_shapes[i].input);
        }
    }
    solve_opt_shapes(emitter, tuned, count);
}
