/* Makes the spec that PyTorch's suggestions ask for, and says how it differs. */
#include "analysis/refine/hinted_axes.h"
#include "analysis/refine/limits.h"
#include "analysis/refine/solve.h"
#include "base/text.h"
#include "spec/builder.h"
#include "spec/formula.h"
#include "json/source.h"

#include <dynshape/refine.h>

#define MAX_LOG_BYTES ((size_t)512 << 20)

struct rewriter {
    const struct refinement *refinement;
    struct buffer text;
};

static void rewrite_axis(void *context, dynshape_builder *builder, const dynshape_node *node,
                         size_t index) {
    struct rewriter *rewriter = context;
    struct reporter *reporter = rewriter->refinement->reporter;
    const dynshape_axis *axis = &node->axes[index];
    const struct torch_suggestion *suggestion = hint_replacement(rewriter->refinement, node, index);
    dynshape_term replacing = {0};
    struct affine form = axis_has_form(axis) ? axis->form : (struct affine){0};
    if (suggestion) {
        const struct refined_dim *dim = dim_of_side(rewriter->refinement, &suggestion->right);
        replacing =
            (dynshape_term){suggestion->right.scale, (size_t)(dim - rewriter->refinement->dims)};
        form = (struct affine){&replacing, 1, suggestion->right.offset};
    }
    int64_t constant = form.constant;
    size_t written = 0;
    bool fits = true;
    /* Terms that now share a root are written apart: the builder adds them up. */
    for (size_t i = 0; i < form.count; i++) {
        const struct refined_dim *dim = &rewriter->refinement->dims[form.terms[i].dim];
        struct relation term = dim->value;
        fits &= relation_scale(&term, form.terms[i].coefficient, constant);
        constant = term.offset;
        suggestion = dim->changed_by ? dim->changed_by : suggestion;
        if (term.dim) {
            affine_write_term(&rewriter->text, written++, term.scale, term.dim->name);
        }
    }
    if (!suggestion || reporter->errors) {
        builder_copy_axis(builder, axis);
    } else if (!fits || (!written && constant < 0)) {
        report(reporter, RULE_BAD_FIX, suggestion->place, "the fix %s makes %s (%s) %s",
               quote(suggestion->text).text, axis_path(node, index).text, quote(axis->text).text,
               fits ? "negative" : "overflow 64 bits");
        report_help(reporter, "pass the log of one export, made with this spec");
    } else {
        builder_add_written_form(builder, &rewriter->text, written, constant);
    }
    buffer_truncate(&rewriter->text, 0);
}

static void rewrite_output_axis(void *context, dynshape_builder *builder, const dynshape_node *node,
                                size_t index) {
    struct rewriter *rewriter = context;
    const dynshape_axis *axis = &node->axes[index];
    if (axis->kind == DYNSHAPE_AXIS_FORMULA) {
        formula_write(&rewriter->text, axis->text, write_refined_dim, (void *)rewriter->refinement);
        builder_add_written_axis(builder, &rewriter->text);
    } else {
        builder_copy_axis(builder, axis);
    }
}

/* The new spec has no file to point into, so its faults are laid on the suggestions as a whole. */
static dynshape_status finish(const struct refinement *refinement, dynshape_builder *builder,
                              dynshape_spec **refined) {
    dynshape_findings *faults = NULL;
    builder_fail(builder, dynshape_findings_new(&faults));
    const dynshape_status status =
        builder_finish_derived(builder, refinement->spec->source.name, faults, refined);
    for (size_t i = 0; status == DYNSHAPE_INVALID && i < dynshape_findings_count(faults); i++) {
        report(refinement->reporter, RULE_BAD_FIX, refinement->suggestions.items[0].place,
               "these fixes make the spec unsound: %s", dynshape_findings_get(faults, i)->message);
        const bool is_constraint =
            starts_with(dynshape_findings_get(faults, i)->pointer, "/constraints");
        report_help(refinement->reporter,
                    is_constraint
                        ? "remove the constraint, refine, and state it again over the new dims"
                        : "narrow the ranges in the spec, and export again");
    }
    dynshape_findings_free(faults);
    return status;
}

static dynshape_status build(const struct refinement *refinement, dynshape_spec **refined) {
    dynshape_builder *builder = NULL;
    const dynshape_status status = dynshape_builder_new(&builder);
    if (status != DYNSHAPE_OK) {
        return status;
    }
    builder_set_schema(builder, refinement->spec->schema);
    add_refined_dims(refinement, builder);
    struct rewriter rewriter = {.refinement = refinement};
    builder_copy_tree(builder, refinement->spec->tree, rewrite_axis, &rewriter);
    if (!refinement->reporter->errors) {
        add_refined_constraints(refinement, builder);
    }
    builder_copy_outputs(builder, refinement->spec, rewrite_output_axis, &rewriter);
    buffer_free(&rewriter.text);
    if (refinement->reporter->errors) {
        dynshape_builder_free(builder);
        return DYNSHAPE_INVALID;
    }
    return finish(refinement, builder, refined);
}

static void describe_old_dim(struct buffer *out, const struct refined_dim *dim, dynshape_range old,
                             bool is_kept) {
    const struct relation value = dim->value;
    if (is_kept && old.min == dim->range.low && old.max == refined_range(dim).max) {
        return;
    }
    buffer_format(out, "%s: was %s, now ", escaped(dim->name).text, range_text(old).text);
    if (is_root(dim)) {
        buffer_string(out, is_kept ? range_text(refined_range(dim)).text
                                   : "dropped, as no axis uses it");
    } else if (value.dim) {
        affine_write_term(out, 0, value.scale, escaped(value.dim->name).text);
        affine_write_constant(out, 1, value.offset);
    } else {
        buffer_string(out, "fixed at ");
        buffer_integer(out, value.offset);
    }
    buffer_char(out, '\n');
}

static void describe_replaced_hints(struct buffer *out, const struct refinement *refinement,
                                    const dynshape_node *leaf, const dynshape_node *refined_leaf) {
    for (size_t i = 0; i < leaf->count; i++) {
        if (hint_replacement(refinement, leaf, i)) {
            const dynshape_axis *axis = &refined_leaf->axes[i];
            buffer_format(out, "%s: was %s, now ", axis_path(leaf, i).text, leaf->axes[i].text);
            if (axis->text) {
                buffer_string(out, escaped(axis->text).text);
            } else {
                buffer_integer(out, axis->form.constant);
            }
            buffer_char(out, '\n');
        }
    }
}

static dynshape_status describe_changes(const struct refinement *refinement,
                                        const dynshape_spec *refined, char **changes) {
    struct buffer out = {0};
    for (size_t i = 0; i < refinement->dim_count; i++) {
        const struct refined_dim *dim = &refinement->dims[i];
        size_t index = 0;
        const bool is_kept = dynshape_dim_find(refined, dim->name, &index);
        if (!dim->is_new) {
            describe_old_dim(&out, dim, dynshape_dim_range(refinement->spec, i), is_kept);
        } else if (is_kept) {
            buffer_format(&out, "%s: new, %s\n", escaped(dim->name).text,
                          range_text(refined_range(dim)).text);
        }
    }
    for (size_t i = 0; i < refinement->spec->slot_count; i++) {
        describe_replaced_hints(&out, refinement, refinement->spec->slots[i], refined->slots[i]);
    }
    describe_moved_opts(&out, refinement, refined);
    return buffer_release(&out, changes);
}

dynshape_status dynshape_refine(const dynshape_spec *spec, const char *log, size_t length,
                                const char *name, dynshape_findings *findings,
                                dynshape_spec **refined, char **changes) {
    if (refined) {
        *refined = NULL;
    }
    if (changes) {
        *changes = NULL;
    }
    if (!spec || !refined || (!log && length)) {
        return DYNSHAPE_MISUSE;
    }
    struct arena arena = {0};
    struct reporter reporter;
    reporter_start(&reporter, findings, (struct source){.name = name});
    rule_set_add(&reporter.ignored, RULE_FILE_ENCODING); /* nobody keeps a log */
    struct refinement refinement = {.spec = spec, .reporter = &reporter, .arena = &arena};
    dynshape_spec *result = NULL;
    dynshape_status status = DYNSHAPE_OK;

    if (source_open(&reporter, &arena, log ? log : "", length, MAX_LOG_BYTES)) {
        refinement.suggestions = read_suggestions(&reporter, &arena, spec);
    }
    if (!reporter.errors && !reporter.out_of_memory && solve_suggestions(&refinement)) {
        status = build(&refinement, &result);
    }
    reporter.out_of_memory |= arena.failed;
    status = worse_status(status, source_finish(&reporter));
    if (status == DYNSHAPE_OK && result && changes) {
        status = describe_changes(&refinement, result, changes);
    }
    arena_free(&arena);
    return spec_hand_over(result, status, refined);
}
