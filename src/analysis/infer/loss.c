#include "analysis/infer/loss.h"

#include "symbolic/node.h"
#include "symbolic/substitute.h"

#include <inttypes.h>

enum { MAX_EXAMPLES_TRIED = 4, MOST_LISTED_DIMS = 8 };

dynshape_status spec_at(const dynshape_spec *spec, const int64_t *sizes, const char *name,
                        dynshape_spec **fixed) {
    struct region region;
    const bool has_started = region_start(&region, spec);
    for (size_t i = 0; has_started && i < spec->dim_count; i++) {
        if (sizes[i] != NO_VALUE) {
            region_narrow(&region, &region.dims[i], interval_point(sizes[i]), 1);
        }
    }
    const dynshape_status status = region_spec(&region, name, fixed);
    region_free(&region);
    return status;
}

struct view {
    const struct region *region;
    struct verification *given;
};

/* A root of the region in terms of the given spec's dim of that name. */
static const struct expr *root_as_given(void *context, const struct expr *symbol) {
    const struct view *view = context;
    const struct region_dim *dim = region_dim_named(view->region, symbol->name);
    return expr_over(
        expr_plus(view->given->dims[dim - view->region->dims], -sum_constant(dim->given)),
        sum_term(dim->given, 0).coefficient);
}

static const struct expr *as_given(struct view view, const struct expr *polynomial) {
    return expr_translate(polynomial, &view.given->run.algebra, root_as_given, &view);
}

/* Where the dim of this index is as the region has it, if the others are. */
static const struct expr *where_kept(struct view view, size_t index) {
    const struct region_dim *dim = &view.region->dims[index];
    const struct expr *kept = expr_equal(view.given->dims[index], as_given(view, dim->given));
    if (!dim->is_root) {
        return kept;
    }
    const struct expr *root = as_given(view, dim->symbol);
    const struct expr *is_listed = expr_integer(&view.given->run.algebra, !dim->values);
    for (size_t i = 0; dim->values && i < dim->value_count; i++) {
        is_listed = expr_or(is_listed, expr_is(root, dim->values[i]));
    }
    kept = expr_and(kept, expr_and(is_listed, expr_at_least(root, dim->range.low)));
    return dim->has_max ? expr_and(kept, expr_at_most(root, dim->range.high)) : kept;
}

/* The demands may fall short of all that the model asks, so it is run at the very shape. */
static bool runs_at(dynshape_model *model, struct verification *given, const int64_t *sizes) {
    dynshape_spec *fixed = NULL;
    struct trial trial;
    bool runs = false;
    const dynshape_status status = spec_at(given->spec, sizes, NULL, &fixed);
    given->run.arena.failed |= status == DYNSHAPE_NO_MEMORY;
    if (fixed) {
        trial_start(&trial, model, fixed, given->options, false);
        runs = trial.has_run && !trial.fails;
        given->run.arena.failed |= !trial_free(&trial);
    }
    dynshape_spec_free(fixed);
    return runs;
}

static void report_example(struct reporter *reporter, struct trial *first, struct view view,
                           struct bindings point, const int64_t *sizes) {
    const dynshape_spec *spec = view.region->spec;
    const struct dim *blamed = NULL;
    struct buffer text = {0};
    size_t listed = 0;
    for (size_t i = 0; i < spec->dim_count; i++) {
        const bool is_outside = expr_evaluate(where_kept(view, i), point).high == 0;
        blamed = !blamed && is_outside ? &spec->dims[i] : blamed;
        if (is_outside || (is_demanded(first, i) && listed < MOST_LISTED_DIMS)) {
            buffer_format(&text, "%s%s = %" PRId64, listed++ ? ", " : "",
                          escaped(spec->dims[i].name).text, sizes[i]);
        }
    }
    report(reporter, RULE_LOSSY_CONVERSION, blamed ? at_dim(reporter, blamed) : at_origin(0),
           "the result leaves out some shapes that work, such as %s", buffer_text(&text));
    report_help(reporter, "no spec was found that has them all; to keep one, pass it as --inputs");
    reporter->out_of_memory |= text.failed;
    buffer_free(&text);
}

/* Returns ANSWER_SOMETIMES having reported an example. */
static enum answer find_loss(struct reporter *reporter, dynshape_model *model, struct trial *first,
                             struct view view, const struct expr *lost) {
    struct verification *given = view.given;
    int64_t *sizes = ARENA_ARRAY(&given->run.arena, int64_t, given->spec->dim_count);
    for (size_t round = 0; sizes && round < MAX_EXAMPLES_TRIED; round++) {
        struct bindings point = {0};
        const struct expr *here = expr_integer(&given->run.algebra, 1);
        const enum answer answer = inquire(&first->inquiry, lost, &point);
        if (answer != ANSWER_SOMETIMES) {
            return answer;
        }
        inquire(&first->inquiry, prefer_ordinary(first, lost), &point);
        for (size_t i = 0; i < given->spec->dim_count; i++) {
            complete_point(&point, given->dims[i]);
            sizes[i] = expr_evaluate(given->dims[i], point).low;
            here = is_demanded(first, i) ? expr_and(here, expr_is(given->dims[i], sizes[i])) : here;
        }
        if (!given->run.arena.failed && runs_at(model, given, sizes)) {
            report_example(reporter, first, view, point, sizes);
            return ANSWER_SOMETIMES;
        }
        lost = expr_and(lost, expr_not(here));
    }
    return ANSWER_UNKNOWN;
}

void report_loss(struct reporter *reporter, dynshape_model *model, struct trial *first,
                 const struct account *account) {
    const struct region *region = account->region;
    const struct view view = {region, &first->verification};
    const struct expr *kept = expr_integer(&view.given->run.algebra, 1);
    for (size_t i = 0; i < region->spec->dim_count; i++) {
        kept = expr_and(kept, where_kept(view, i));
    }
    for (size_t i = 0; i < region->constraint_count; i++) {
        kept = expr_and(kept, expr_at_most(as_given(view, region->constraints[i]), 0));
    }
    first->inquiry.unanswered = 0;
    const enum answer answer =
        find_loss(reporter, model, first, view, expr_and(first->works, expr_not(kept)));
    if (answer == ANSWER_UNKNOWN && account->has_chosen) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the result may leave out some shapes that work");
        report_help(reporter, "to keep one that you know of, pass it as --inputs");
    }
}
