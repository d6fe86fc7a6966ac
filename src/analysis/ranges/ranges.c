/* Builds a spec again over new ranges, with pinned dims replaced by their sizes. */
#include "analysis/ranges/constraints.h"
#include "analysis/ranges/settings.h"
#include "spec/builder.h"
#include "spec/formula.h"
#include "json/source.h"

struct rewriter {
    const dynshape_spec *spec;
    const struct dim *dims; /* in the spec's order */
    struct reporter *reporter;
    struct buffer text;
};

static void rewrite_axis(void *context, dynshape_builder *builder, const dynshape_node *node,
                         size_t index) {
    struct rewriter *rewriter = context;
    const dynshape_axis *axis = &node->axes[index];
    if (axis->kind != DYNSHAPE_AXIS_EXPRESSION) {
        builder_copy_axis(builder, axis);
        return;
    }
    struct affine_total pinned = {0};
    size_t count = 0;
    for (size_t i = 0; i < axis->form.count; i++) {
        const dynshape_term term = axis->form.terms[i];
        const struct dim *dim = &rewriter->dims[term.dim];
        if (dim_is_pinned(dim)) {
            affine_total_add(&pinned, term.coefficient, dim->range.low);
        } else {
            affine_write_term(&rewriter->text, count++, term.coefficient, dim->name);
        }
    }
    int64_t constant = 0;
    const bool fits = affine_total_finish(pinned, axis->form.constant, &constant);
    if (!fits || (!count && constant < 0)) {
        report(rewriter->reporter, RULE_BAD_OPTION, at_axis(rewriter->reporter, node, index),
               "with these sizes %s would be %s", quote(axis->text).text,
               fits ? "negative" : "over the largest size");
        report_help(rewriter->reporter, "choose a %s size", fits ? "greater" : "smaller");
    }
    builder_add_written_form(builder, &rewriter->text, count, constant);
}

static void write_dim_or_size(void *context, struct buffer *out, const char *name, size_t length) {
    const struct rewriter *rewriter = context;
    const struct dim *dim = &rewriter->dims[spec_dim_named(rewriter->spec, name, length)];
    if (dim_is_pinned(dim)) {
        buffer_integer(out, dim->range.low);
    } else {
        buffer_append(out, name, length);
    }
}

static void rewrite_output_axis(void *context, dynshape_builder *builder, const dynshape_node *node,
                                size_t index) {
    struct rewriter *rewriter = context;
    const dynshape_axis *axis = &node->axes[index];
    if (axis->kind == DYNSHAPE_AXIS_FORMULA) {
        formula_write(&rewriter->text, axis->text, write_dim_or_size, rewriter);
        builder_add_written_axis(builder, &rewriter->text);
    } else {
        builder_copy_axis(builder, axis);
    }
}

static void describe(struct rewriter *rewriter, dynshape_builder *builder) {
    const dynshape_spec *spec = rewriter->spec;
    builder_set_schema(builder, spec->schema);
    for (size_t i = 0; i < spec->dim_count; i++) {
        const struct dim *dim = &rewriter->dims[i];
        if (!dim_is_pinned(dim)) {
            builder_copy_dim(builder, dim);
        }
    }
    rewrite_constraints(builder, spec, rewriter->dims, rewriter->reporter);
    builder_copy_tree(builder, spec->tree, rewrite_axis, rewriter);
    builder_copy_outputs(builder, spec, rewrite_output_axis, rewriter);
}

/* The spec was sound, so the ranges are to blame for any fault of the new one. */
static dynshape_status rebuild(struct rewriter *rewriter, dynshape_spec **result) {
    struct reporter *reporter = rewriter->reporter;
    dynshape_builder *builder = NULL;
    if (dynshape_builder_new(&builder) != DYNSHAPE_OK) {
        return DYNSHAPE_NO_MEMORY;
    }
    describe(rewriter, builder);
    if (reporter->errors) {
        dynshape_builder_free(builder);
        return DYNSHAPE_INVALID;
    }
    dynshape_findings *faults = NULL;
    builder_fail(builder, dynshape_findings_new(&faults));
    const dynshape_status status =
        builder_finish_derived(builder, reporter->source.name, faults, result);
    for (size_t i = 0; status == DYNSHAPE_INVALID && i < dynshape_findings_count(faults); i++) {
        const dynshape_finding *fault = dynshape_findings_get(faults, i);
        report(reporter, RULE_BAD_OPTION, at_origin(0), "these ranges make the spec unsound: %s",
               fault->message);
        if (fault->help) {
            report_help(reporter, "%s", fault->help);
        }
    }
    dynshape_findings_free(faults);
    return status;
}

/* The two trees have one structure. */
static void copy_origins(dynshape_node *copy, const dynshape_node *node) {
    copy->origin = node->origin;
    for (size_t i = 0; i < node->count; i++) {
        if (node_is_container(node)) {
            copy_origins(copy->children[i], node->children[i]);
        } else {
            copy->axes[i].origin = node->axes[i].origin;
        }
    }
}

/* Returns false if memory runs out. */
static bool place_in_source(dynshape_spec *copy, const dynshape_spec *spec) {
    if (!spec->source.text) {
        return true;
    }
    copy->source.text = arena_copy(&copy->arena, spec->source.text, spec->source.length);
    copy->source.length = spec->source.length;
    copy_origins(copy->tree, spec->tree);
    if (spec->outputs) {
        copy_origins(copy->outputs, spec->outputs);
    }
    for (size_t i = 0; i < spec->dim_count; i++) {
        size_t at = 0;
        if (dynshape_dim_find(copy, spec->dims[i].name, &at)) {
            copy->dims[at].origin = spec->dims[i].origin;
            copy->dims[at].max_origin = spec->dims[i].max_origin;
        }
    }
    place_constraints(copy, spec);
    return copy->source.text != NULL;
}

static bool are_named(const dynshape_range_setting *settings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!settings || !settings[i].dim) {
            return false;
        }
    }
    return true;
}

dynshape_status dynshape_spec_with_ranges(const dynshape_spec *spec,
                                          const dynshape_range_setting *settings, size_t count,
                                          dynshape_findings *findings, dynshape_spec **result) {
    if (result) {
        *result = NULL;
    }
    if (!spec || !result || !are_named(settings, count)) {
        return DYNSHAPE_MISUSE;
    }
    struct arena scratch = {0};
    struct reporter reporter;
    reporter_start(&reporter, findings, spec->source);
    struct rewriter rewriter = {.spec = spec,
                                .dims = apply_settings(spec, settings, count, &reporter, &scratch),
                                .reporter = &reporter};
    dynshape_spec *copy = NULL;
    const dynshape_status status =
        rewriter.dims && !reporter.errors ? rebuild(&rewriter, &copy) : DYNSHAPE_OK;
    reporter.out_of_memory |= scratch.failed || (copy && !place_in_source(copy, spec));
    if (copy) {
        copy->has_set_ranges = spec->has_set_ranges || count;
    }
    buffer_free(&rewriter.text);
    arena_free(&scratch);
    return spec_hand_over(copy, worse_status(status, source_finish(&reporter)), result);
}
