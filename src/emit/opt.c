/* Chooses the point that a profile is tuned for, which is always one that the spec takes. */
#include "analysis/check/check.h"
#include "base/suggest.h"
#include "emit/emit.h"
#include "spec/constraint.h"

#include <inttypes.h>
#include <string.h>

enum { WHOLE_SHARE = 1 << 20 };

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

static void apply_opt_size(struct emitter *emitter, const dynshape_opt_size *opt) {
    struct reporter *reporter = &emitter->reporter;
    size_t index = 0;
    if (!dynshape_dim_find(emitter->spec, opt->dim, &index)) {
        report_unknown_dim(emitter, opt->dim);
        return;
    }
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

dynshape_status choose_opt_values(struct emitter *emitter, dynshape_findings *findings) {
    const dynshape_spec *spec = emitter->spec;
    const dynshape_emit_options *options = emitter->options;
    int64_t *values = ARENA_ARRAY(&emitter->arena, int64_t, spec->dim_count);
    enum opt_source *sources = ARENA_ARRAY(&emitter->arena, enum opt_source, spec->dim_count);
    int64_t *minima = least_point(spec, &emitter->arena);
    if (!values || !sources || !minima) {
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
    for (size_t i = 0; i < options->opt_size_count; i++) {
        apply_opt_size(emitter, &options->opt_sizes[i]);
    }
    if (spec->constraint_count && !emitter->reporter.errors) {
        meet_constraints(emitter, minima);
    }
    return DYNSHAPE_OK;
}
