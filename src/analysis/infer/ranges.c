/* Changes to one dim at a time: a range, a step, a fixed size. */
#include "analysis/infer/narrowing.h"
#include "symbolic/substitute.h"

/* Slices go through a shape with all dims at least this, if one works. */
enum { TYPICAL_SIZE = 256 };

static void credit_part(struct narrowing *narrowing, const struct expr *dim,
                        const struct expr *dropped) {
    credit(narrowing->account, find_cause(narrowing->trial, dropped, dim), dim,
           narrowing->region->constraint_count);
}

/* The sizes between those kept, and the next ones on either side, may each have their own cause. */
static void credit_progression(struct narrowing *narrowing, struct progression kept) {
    const struct expr *dim = kept.dim;
    const struct expr *span = in_progression((struct progression){dim, kept.low, kept.high, 1});
    const struct expr *gaps = expr_and(span, expr_not(in_progression(kept)));
    const struct expr *in_step = in_progression(
        (struct progression){dim, kept.low % kept.stride, NO_UPPER_BOUND, kept.stride});
    credit_part(narrowing, dim, gaps);
    credit_part(narrowing, dim, expr_and(in_step, expr_not(expr_at_least(dim, kept.low))));
    credit_part(narrowing, dim, expr_and(in_step, expr_not(expr_at_most(dim, kept.high))));
}

/* Whether a dim with no max ends at `kept.high` only because the proof ends there: its own range
 * does, or that of another dim with no max, which must grow with it. */
static bool goes_on(struct narrowing *narrowing, struct progression kept) {
    struct trial *trial = narrowing->trial;
    const struct verification *verification = &trial->verification;
    const struct expr *at_top = expr_and(trial->works, expr_is(kept.dim, kept.high));
    if (expr_bounds(kept.dim).high - kept.high < kept.stride) {
        return true;
    }
    for (size_t i = 0; i < verification->spec->dim_count; i++) {
        const struct expr *other = verification->dims[i];
        if (other != kept.dim && !verification->spec->dims[i].has_max) {
            at_top = expr_and(at_top,
                              expr_at_most(other, expr_bounds(other).high - UNBOUNDED_REACH / 2));
        }
    }
    return inquire(&trial->inquiry, at_top, NULL) == ANSWER_NEVER;
}

static bool keep(struct narrowing *narrowing, struct progression kept) {
    struct region_dim *dim = region_dim_named(narrowing->region, kept.dim->name);
    const bool is_open = !dim->has_max && kept.low < kept.high && goes_on(narrowing, kept);
    kept.high = is_open ? expr_bounds(kept.dim).high : kept.high;
    if (is_whole_range(kept) ||
        solver_proves(narrowing->trial->inquiry.solver, narrowing->trial->verification.run.facts,
                      in_progression(kept))) {
        return false;
    }
    credit_progression(narrowing, kept);
    region_narrow(narrowing->region, dim,
                  (struct interval){kept.low, is_open ? NO_UPPER_BOUND : kept.high}, kept.stride);
    return true;
}

/* Of a dim with `values`, keeps those at which the condition can be true. */
static bool keep_values(struct narrowing *narrowing, const struct expr *symbol,
                        const struct expr *condition) {
    struct region_dim *dim = region_dim_named(narrowing->region, symbol->name);
    size_t kept = 0;
    for (size_t i = 0; i < dim->value_count; i++) {
        const struct expr *there = expr_is(symbol, dim->values[i]);
        if (inquire(&narrowing->trial->inquiry, expr_and(condition, there), NULL) == ANSWER_NEVER) {
            credit_part(narrowing, symbol, there);
        } else {
            dim->values[kept++] = dim->values[i];
        }
    }
    if (kept == dim->value_count) {
        return false;
    }
    dim->value_count = kept;
    region_narrow(narrowing->region, dim, dim->range, 1);
    return true;
}

bool narrow_to_hulls(struct narrowing *narrowing) {
    struct trial *trial = narrowing->trial;
    bool has_changed = false;
    for (size_t i = 0; i < trial->verification.spec->dim_count; i++) {
        struct progression hull = {.dim = trial->verification.dims[i]};
        if (!is_demanded(trial, i)) {
            continue;
        }
        if (region_dim_named(narrowing->region, hull.dim->name)->values) {
            has_changed |= keep_values(narrowing, hull.dim, trial->works);
        } else if (find_hull(&trial->inquiry, trial->works, &hull)) {
            /* One size, and a 0 or 1 that happens to work too, are no progression. */
            hull.stride = hull.low <= 1 && hull.high - hull.low == hull.stride ? 1 : hull.stride;
            has_changed |= keep(narrowing, hull);
        }
    }
    return has_changed;
}

/* The least of the dims is as great as can be: a square rather than a strip. */
static bool find_typical(struct narrowing *narrowing, struct bindings *point) {
    struct trial *trial = narrowing->trial;
    const struct verification *verification = &trial->verification;
    struct interval left = {0, TYPICAL_SIZE};
    bool is_found = inquire(&trial->inquiry, narrowing->wanted, point) == ANSWER_SOMETIMES;
    while (is_found && left.low < left.high) {
        const int64_t least = left.high - (left.high - left.low) / 2;
        const struct expr *large = narrowing->wanted;
        for (size_t i = 0; i < verification->spec->dim_count; i++) {
            const struct interval range = expr_bounds(verification->dims[i]);
            const int64_t middle = range.low + (range.high - range.low) / 2;
            if (is_demanded(trial, i)) {
                large = expr_and(
                    large, expr_at_least(verification->dims[i], least < middle ? least : middle));
            }
        }
        left = inquire(&trial->inquiry, large, point) == ANSWER_SOMETIMES
                   ? (struct interval){least, left.high}
                   : (struct interval){left.low, least - 1};
    }
    complete_point(point, trial->works);
    return is_found;
}

static bool keep_slice(struct narrowing *narrowing, const struct expr *dim,
                       struct bindings *point) {
    struct trial *trial = narrowing->trial;
    struct progression slice = {.dim = dim};
    int64_t held = 0;
    if (!expr_is_integer(bound_value(*point, dim), &held)) {
        return false;
    }
    bind_symbol(point, dim, dim);
    /* Where the spec's own constraints end the slice, the range need not. */
    const struct expr *facts = trial->verification.run.facts;
    const struct expr *works = expr_substitute(trial->works, *point);
    const struct expr *never_fails = expr_or(works, expr_not(expr_substitute(facts, *point)));
    bool has_changed = false;
    if (region_dim_named(narrowing->region, dim->name)->values) {
        has_changed = keep_values(narrowing, dim, never_fails);
    } else if (inquire(&trial->inquiry, expr_not(never_fails), NULL) != ANSWER_NEVER &&
               find_progression(&trial->inquiry, works, narrowing->has_example ? &held : NULL,
                                &slice)) {
        has_changed = keep(narrowing, slice);
        held = held < slice.low    ? slice.low
               : held > slice.high ? slice.high
                                   : held - (held - slice.low) % slice.stride;
    }
    bind_symbol(point, dim, expr_integer(dim->algebra, held));
    return has_changed;
}

/* Every slice through the point works, and yet a corner does not: hold the last dim still. */
static bool fix_one(struct narrowing *narrowing, struct bindings point) {
    const struct verification *verification = &narrowing->trial->verification;
    for (size_t i = verification->spec->dim_count; i-- > 0;) {
        int64_t size = 0;
        if (is_demanded(narrowing->trial, i) &&
            expr_is_integer(bound_value(point, verification->dims[i]), &size) &&
            keep(narrowing, (struct progression){verification->dims[i], size, size, 1})) {
            return true;
        }
    }
    return false;
}

/* Keeps one side of all the values of a dim at which anything fails. */
static bool avoid_failures(struct narrowing *narrowing, const struct expr *dim) {
    struct trial *trial = narrowing->trial;
    const struct expr *fails = expr_and(trial->verification.run.facts, expr_not(trial->works));
    const struct interval range = expr_bounds(dim);
    for (int is_above = 1; is_above >= 0; is_above--) {
        int64_t end = 0;
        if (!find_end(&trial->inquiry, fails, dim, is_above, &end) ||
            end == (is_above ? range.high : range.low)) {
            continue;
        }
        const struct progression side = {dim, is_above ? end + 1 : range.low,
                                         is_above ? range.high : end - 1, 1};
        if (inquire(&trial->inquiry, expr_and(narrowing->wanted, in_progression(side)), NULL) ==
                ANSWER_SOMETIMES &&
            keep(narrowing, side)) {
            return true;
        }
    }
    return false;
}

bool narrow_to_slices(struct narrowing *narrowing) {
    const struct verification *verification = &narrowing->trial->verification;
    struct bindings point = {0};
    bool has_changed = false;
    if (!find_typical(narrowing, &point)) {
        return false;
    }
    for (size_t i = 0; i < verification->spec->dim_count; i++) {
        has_changed |= is_demanded(narrowing->trial, i) &&
                       keep_slice(narrowing, verification->dims[i], &point);
    }
    for (size_t i = 0; i < verification->spec->dim_count && !has_changed; i++) {
        has_changed =
            is_demanded(narrowing->trial, i) && avoid_failures(narrowing, verification->dims[i]);
    }
    return has_changed || fix_one(narrowing, point);
}
