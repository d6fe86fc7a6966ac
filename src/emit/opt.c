/* Chooses the point that a profile is tuned for, which is always one that the spec takes. */
#include "analysis/check/check.h"
#include "emit/emit.h"
#include "spec/constraint.h"

enum { WHOLE_SHARE = 1 << 20 };

/* Moves each root of one source from its min, by a share of the way to the size that it wants. */
static void move_roots(const struct emitter *emitter, enum opt_source source, int64_t share,
                       int64_t *point) {
    for (size_t i = 0; i < emitter->spec->dim_count; i++) {
        const struct dim *dim = &emitter->spec->dims[i];
        const int64_t way = emitter->opt_values[i] - dim->range.low;
        if (emitter->opt_sources[i] == source) {
            point[i] = dim_round_down(dim, dim->range.low + way / WHOLE_SHARE * share +
                                               way % WHOLE_SHARE * share / WHOLE_SHARE);
        }
    }
}

/* The roots of one source go equally far, so that a budget is not spent on the first of them.
 * Then each takes what is left, which is all that it wants if no full constraint names it. */
static void share_out(const struct emitter *emitter, enum opt_source source, int64_t *point) {
    struct interval shares = {0, WHOLE_SHARE};
    for (int64_t share = WHOLE_SHARE; shares.low < shares.high;
         share = shares.high - (shares.high - shares.low) / 2) {
        move_roots(emitter, source, share, point);
        if (broken_constraint(emitter->spec, point)) {
            shares.high = share - 1;
        } else {
            shares.low = share;
        }
    }
    move_roots(emitter, source, shares.low, point);
    for (size_t i = 0; i < emitter->spec->dim_count; i++) {
        if (emitter->opt_sources[i] == source && point[i] < emitter->opt_values[i]) {
            const int64_t greatest = dim_greatest_at(emitter->spec, i, point);
            point[i] = greatest < emitter->opt_values[i] ? greatest : emitter->opt_values[i];
        }
    }
}

/* Each source takes what it wants of what those before it have left. */
static void meet_constraints(struct emitter *emitter, int64_t *point) {
    const dynshape_spec *spec = emitter->spec;
    struct reporter *reporter = &emitter->reporter;
    move_roots(emitter, OPT_OPTION, WHOLE_SHARE, point);
    const struct constraint *broken = broken_constraint(spec, point);
    if (broken) {
        report(reporter, RULE_BAD_OPTION, at_constraint(reporter, spec, broken),
               "--opt gives sizes that break the constraint %s", quote(broken->text).text);
        report_help(reporter, "give smaller sizes, or leave a dim out to have it chosen");
        return;
    }
    for (enum opt_source source = OPT_SPEC; source <= OPT_MIDDLE; source++) {
        share_out(emitter, source, point);
    }
    emitter->opt_values = point;
}

dynshape_status default_opt_values(struct emitter *emitter, dynshape_findings *findings) {
    const dynshape_spec *spec = emitter->spec;
    const dynshape_emit_options *options = emitter->options;
    int64_t *values = ARENA_ARRAY(&emitter->arena, int64_t, spec->dim_count);
    enum opt_source *sources = ARENA_ARRAY(&emitter->arena, enum opt_source, spec->dim_count);
    if (!values || !sources) {
        return DYNSHAPE_NO_MEMORY;
    }
    if (options->example) {
        const dynshape_status status = check_inputs(
            spec, options->example, 0, rule_set_of(RULE_UNCHECKED_AXIS), findings, values);
        if (status != DYNSHAPE_OK) {
            return status;
        }
    }
    for (size_t i = 0; i < spec->dim_count; i++) {
        const struct dim *dim = &spec->dims[i];
        if (dim->has_opt) {
            sources[i] = OPT_SPEC;
            values[i] = dim->opt;
        } else if (options->example && values[i] != DYNSHAPE_UNBOUND) {
            sources[i] = OPT_EXAMPLE;
        } else {
            sources[i] = OPT_MIDDLE;
            values[i] = dim->value_count ? dim->values[values_below(dim, dim->greatest) / 2]
                                         : middle_of(dim->range.low, dim->greatest);
        }
    }
    emitter->opt_values = values;
    emitter->opt_sources = sources;
    return DYNSHAPE_OK;
}

/* Raises each root that nobody chose until its axes pass 1, if its range allows that. */
static void avoid_ones(struct emitter *emitter) {
    const dynshape_spec *spec = emitter->spec;
    for (size_t i = 0; i < spec->slot_count; i++) {
        for (size_t j = 0; j < spec->slots[i]->count; j++) {
            const dynshape_axis *axis = &spec->slots[i]->axes[j];
            if (!axis_has_form(axis) || axis->form.count != 1) {
                continue;
            }
            const size_t root = axis->form.terms->dim;
            const struct dim *dim = &spec->dims[root];
            const struct dim above = dim_within(
                dim,
                interval_intersect(dim->range,
                                   affine_preimage(&axis->form, (struct interval){2, AFFINE_MAX})));
            if (emitter->opt_sources[root] >= OPT_EXAMPLE && !interval_is_empty(above.range) &&
                emitter->opt_values[root] < above.range.low && above.range.low <= dim->greatest) {
                emitter->opt_values[root] = above.range.low;
            }
        }
    }
}

void settle_opt_values(struct emitter *emitter) {
    if (emitter->form == AS_TRACED_LIST) {
        avoid_ones(emitter);
    }
    const size_t earlier_errors = emitter->reporter.errors;
    apply_opt_options(emitter);
    int64_t *minima = least_point(emitter->spec, &emitter->arena);
    if (minima && emitter->spec->constraint_count && emitter->reporter.errors == earlier_errors) {
        meet_constraints(emitter, minima);
    }
}
