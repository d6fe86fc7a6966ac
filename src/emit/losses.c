/* Names each constraint that a target drops, once, where the spec first states it. */
#include "base/text.h"
#include "emit/emit.h"
#include "spec/constraint.h"

#include <inttypes.h>

struct root_use {
    const dynshape_node *leaf; /* with `axis`, the first use outside a sum; or NULL */
    size_t axis;
    bool is_reported; /* its tie to other axes */
};

/* The hints that are lost in one way. */
struct lost_hints {
    const dynshape_node *leaf; /* with `axis`, the first */
    size_t axis;
    size_t count;
};

struct auditor {
    struct emitter *emitter;
    unsigned losses;
    struct root_use *uses;
    struct map expressions; /* those seen so far */
    struct lost_hints ranges;
    struct lost_hints integers;
};

static void audit_values_and_opt(struct auditor *auditor, size_t root) {
    struct emitter *emitter = auditor->emitter;
    struct reporter *reporter = &emitter->reporter;
    const struct dim *dim = &emitter->spec->dims[root];
    if (dim->value_count && (uint64_t)(dim->range.high - dim->range.low) >= dim->value_count) {
        report(reporter, RULE_LOSSY_CONVERSION, at_dim(reporter, dim),
               "%s drops the values of %s, and takes the sizes between them too", emitter->tool,
               quote(dim->name).text);
        report_help(reporter, CHECK_HELP);
    }
    if (dim->has_opt && (auditor->losses & LOSES_OPT)) {
        report(reporter, RULE_LOSSY_CONVERSION, at_dim(reporter, dim),
               "%s has no place for the opt of %s, so it is dropped", emitter->tool,
               quote(dim->name).text);
        report_help(reporter, "keep this spec for the TensorRT targets, which tune for it");
    } else if (emitter->opt_sources[root] == OPT_SPEC && emitter->opt_values[root] != dim->opt) {
        report(reporter, RULE_LOSSY_CONVERSION, at_dim(reporter, dim),
               "%s is tuned for %s = %" PRId64 ", since its opt %" PRId64
               " would break a constraint",
               emitter->tool, quote(dim->name).text, emitter->opt_values[root], dim->opt);
        report_help(reporter, "choose opt sizes that meet the constraints together");
    }
}

static void report_constraints(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    for (size_t i = 0; i < emitter->spec->constraint_count; i++) {
        const struct constraint *constraint = &emitter->spec->constraints[i];
        report(reporter, RULE_LOSSY_CONVERSION, at_constraint(reporter, emitter->spec, constraint),
               "%s drops the constraint %s, so its dims may all reach their max at once",
               emitter->tool, quote(constraint->text).text);
        report_help(reporter, CHECK_HELP);
    }
}

static void audit_root(struct auditor *auditor, const dynshape_node *leaf, size_t index) {
    struct emitter *emitter = auditor->emitter;
    struct reporter *reporter = &emitter->reporter;
    const dynshape_axis *axis = &leaf->axes[index];
    const size_t root = axis->form.terms->dim;
    const struct dim *dim = &emitter->spec->dims[root];
    struct root_use *use = &auditor->uses[root];
    if (!use->leaf) {
        *use = (struct root_use){leaf, index, dim == emitter->batch};
        audit_values_and_opt(auditor, root);
        if (dim != emitter->batch && (auditor->losses & LOSES_RANGES) &&
            (dim->range.low > 0 || dim->has_max)) {
            report(reporter, RULE_LOSSY_CONVERSION, at_dim(reporter, dim),
                   "%s drops the range %s of %s", emitter->tool, range_text(dim_range(dim)).text,
                   quote(dim->name).text);
            report_help(reporter, CHECK_HELP);
        }
    } else if (!use->is_reported && ((auditor->losses & LOSES_EQUALITIES) ||
                                     ((auditor->losses & LOSES_RELATIONS) &&
                                      !equals(axis->text, use->leaf->axes[use->axis].text)))) {
        use->is_reported = true;
        report(reporter, RULE_LOSSY_CONVERSION, at_axis(reporter, leaf, index),
               "%s drops the equality that %s sets between axes such as %s and %s", emitter->tool,
               quote(dim->name).text, axis_path(use->leaf, use->axis).text,
               axis_path(leaf, index).text);
        report_help(reporter, CHECK_HELP);
    }
}

static void audit_expression(struct auditor *auditor, const dynshape_node *leaf, size_t index) {
    struct emitter *emitter = auditor->emitter;
    struct reporter *reporter = &emitter->reporter;
    const dynshape_axis *axis = &leaf->axes[index];
    const bool is_new = !map_add(&auditor->expressions, &emitter->arena, axis->text, axis);
    if (axis_is_sum(axis)) {
        if (is_new && (auditor->losses & LOSES_SUMS)) {
            report(reporter, RULE_LOSSY_CONVERSION, at_axis(reporter, leaf, index),
                   "%s drops the sum %s, so %s varies freely", emitter->tool,
                   quote(axis->text).text, axis_path(leaf, index).text);
            report_help(reporter, CHECK_HELP);
        }
        return;
    }
    const int64_t step = axis->form.terms->coefficient;
    if (is_new && step > 1 && (auditor->losses & LOSES_MULTIPLES)) {
        report(reporter, RULE_LOSSY_CONVERSION, at_axis(reporter, leaf, index),
               "%s drops the multiple in %s, so %s need not move in steps of %" PRId64,
               emitter->tool, quote(axis->text).text, axis_path(leaf, index).text, step);
        report_help(reporter, CHECK_HELP);
    }
    audit_root(auditor, leaf, index);
}

static void audit_hint(struct auditor *auditor, const dynshape_node *leaf, size_t index,
                       bool is_tensor) {
    struct lost_hints *lost = NULL;
    if (!is_tensor && (auditor->losses & LOSES_INTEGERS)) {
        lost = &auditor->integers;
    } else if ((auditor->losses & LOSES_HINT_BOUNDS) &&
               (index || !(auditor->losses & KEEPS_FIRST_AXES)) &&
               hint_has_bounds(&leaf->axes[index])) {
        lost = &auditor->ranges;
    }
    if (lost && !lost->count++) {
        lost->leaf = leaf;
        lost->axis = index;
    }
}

static void report_hints(const struct auditor *auditor) {
    struct emitter *emitter = auditor->emitter;
    struct reporter *reporter = &emitter->reporter;
    const struct lost_hints *lost = &auditor->ranges;
    if (lost->count) {
        report(
            reporter, RULE_LOSSY_CONVERSION, at_axis(reporter, lost->leaf, lost->axis),
            "%s drops the range %s of %s%s", emitter->tool,
            range_text(dynshape_axis_range(auditor->emitter->spec, &lost->leaf->axes[lost->axis]))
                .text,
            axis_path(lost->leaf, lost->axis).text, and_more(lost->count).text);
        report_help(reporter, CHECK_HELP);
    }
    lost = &auditor->integers;
    if (lost->count) {
        report(reporter, RULE_LOSSY_CONVERSION, at_axis(reporter, lost->leaf, lost->axis),
               "%s gets no shape or range for the dynamic integer %s%s%s", emitter->tool,
               lost->leaf->kind == DYNSHAPE_NODE_TENSOR ? "in " : "",
               quote(node_path(lost->leaf).text).text, and_more(lost->count).text);
        report_help(reporter, emitter->form == AS_TRACED_LIST
                                  ? "add it to the list yourself, in its place among the arguments"
                                  : "it is an input of the ONNX model; if it sets a size there, "
                                    "TensorRT needs its values added to the profile");
    }
}

void report_unseen(struct emitter *emitter, const char *tool) {
    struct reporter *reporter = &emitter->reporter;
    if (emitter->unseen) {
        report(reporter, RULE_LOSSY_CONVERSION, at_node(reporter, emitter->unseen),
               "%s needs every input listed, and %s is left out, though it may be a tensor%s", tool,
               node_path(emitter->unseen).text, and_more(emitter->unseen_count).text);
        report_help(reporter, "add --inputs FILE with an example that shows what it is");
    }
}

void report_losses(struct emitter *emitter, unsigned losses) {
    const dynshape_spec *spec = emitter->spec;
    if (emitter->reporter.errors || !reporter_wants(&emitter->reporter, RULE_LOSSY_CONVERSION)) {
        return;
    }
    struct auditor auditor = {.emitter = emitter,
                              .losses = losses,
                              .uses =
                                  ARENA_ARRAY(&emitter->arena, struct root_use, spec->dim_count)};
    /* A dynamic leaf that became no flat tensor holds integer arguments. */
    const dynshape_node **tensors =
        ARENA_ARRAY(&emitter->arena, const dynshape_node *, spec->slot_count);
    for (size_t i = 0; tensors && i < emitter->input_count; i++) {
        if (emitter->inputs[i].is_stated) {
            tensors[emitter->inputs[i].leaf->slot] = emitter->inputs[i].shape;
        }
    }
    for (size_t i = 0; auditor.uses && tensors && i < spec->slot_count; i++) {
        const bool is_tensor = tensors[i] != NULL;
        const dynshape_node *leaf = is_tensor ? tensors[i] : spec->slots[i];
        for (size_t axis = 0; axis < leaf->count; axis++) {
            if (leaf->axes[axis].kind == DYNSHAPE_AXIS_EXPRESSION) {
                audit_expression(&auditor, leaf, axis);
            } else if (axis_is_open_hint(&leaf->axes[axis])) {
                audit_hint(&auditor, leaf, axis, is_tensor);
            }
        }
    }
    report_hints(&auditor);
    report_constraints(emitter);
}
