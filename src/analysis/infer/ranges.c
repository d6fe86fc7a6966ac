/* Changes to one dim at a time: a range, a step, a fixed size. */
#include "analysis/infer/ways.h"
#include "symbolic/substitute.h"

enum {
    LARGE_SIZE = 4096,
    PROBES = 3 /* values of the other dims against which one is tried alone */
};

static void credit_part(struct chooser *chooser, const struct expr *dim,
                        const struct expr *dropped) {
    credit_dim(chooser->account, find_cause(chooser->trial, dropped, dim),
               region_dim_named(chooser->region, dim->name));
}

/* The strictest layer is the one that refuses a working shape at `end`, once it is moved by `step`.
 */
static void credit_end(struct chooser *chooser, const struct expr *dim, const struct expr *dropped,
                       int64_t end, int64_t step) {
    struct trial *trial = chooser->trial;
    const struct requirement *cause = NULL;
    struct bindings point = {0};
    const struct expr *moved = expr_and(dropped, expr_is(expr_plus(dim, -step), end));
    if (!expr_is_constant(moved, 0) &&
        solver_find(trial->inquiry.solver, expr_and(chooser->wanted, expr_is(dim, end)), &point) ==
            ANSWER_SOMETIMES) {
        for (size_t i = 0; i < point.count; i++) {
            const struct binding other = point.items[i];
            moved = other.symbol == dim ? moved
                                        : expr_and(moved, expr_equal(other.symbol, other.value));
        }
        cause = find_cause(trial, moved, dim);
    }
    credit_dim(chooser->account, cause ? cause : find_cause(trial, dropped, dim),
               region_dim_named(chooser->region, dim->name));
}

/* The sizes between those kept, and the next ones on either side, may each have their own cause. */
static void credit_progression(struct chooser *chooser, struct progression kept) {
    const struct expr *dim = kept.dim;
    const struct expr *span = in_progression((struct progression){dim, kept.low, kept.high, 1});
    const struct expr *gaps = expr_and(span, expr_not(in_progression(kept)));
    const struct expr *in_step = in_progression(
        (struct progression){dim, kept.low % kept.stride, NO_UPPER_BOUND, kept.stride});
    credit_part(chooser, dim, gaps);
    credit_end(chooser, dim, expr_and(in_step, expr_not(expr_at_least(dim, kept.low))), kept.low,
               -kept.stride);
    credit_end(chooser, dim, expr_and(in_step, expr_not(expr_at_most(dim, kept.high))), kept.high,
               kept.stride);
}

/* Whether neither a max nor a constraint ends the dim's range. */
static bool is_cut_by_proof(const struct trial *trial, size_t dim) {
    const struct interval range = expr_bounds(trial->verification.dims[dim]);
    return !trial->verification.spec->dims[dim].has_max &&
           range.high - range.low >= UNBOUNDED_REACH;
}

/* Whether a dim with no max ends at `kept.high` only because the proof ends there: its own range
 * does, or that of another dim with no max, which must grow with it. */
static bool goes_on(struct chooser *chooser, struct progression kept) {
    struct trial *trial = chooser->trial;
    const struct verification *verification = &trial->verification;
    const struct expr *at_top = expr_and(trial->works, expr_is(kept.dim, kept.high));
    if (expr_bounds(kept.dim).high - kept.high < kept.stride) {
        return true;
    }
    for (size_t i = 0; i < verification->spec->dim_count; i++) {
        const struct expr *other = verification->dims[i];
        if (other != kept.dim && is_cut_by_proof(trial, i)) {
            at_top = expr_and(at_top,
                              expr_at_most(other, expr_bounds(other).high - UNBOUNDED_REACH / 2));
        }
    }
    return inquire(&trial->inquiry, at_top, NULL) == ANSWER_NEVER;
}

static bool keep(struct chooser *chooser, struct progression kept) {
    struct region_dim *dim = region_dim_named(chooser->region, kept.dim->name);
    const bool is_open = !dim->has_max && kept.low < kept.high && goes_on(chooser, kept);
    kept.high = is_open ? expr_bounds(kept.dim).high : kept.high;
    if (is_whole_range(kept) ||
        solver_proves(chooser->trial->inquiry.solver, chooser->trial->verification.run.facts,
                      in_progression(kept))) {
        return false;
    }
    credit_progression(chooser, kept);
    region_narrow(chooser->region, dim,
                  (struct interval){kept.low, is_open ? NO_UPPER_BOUND : kept.high}, kept.stride);
    return true;
}

/* Of a dim with `values`, keeps those at which the condition can be true. */
static bool keep_values(struct chooser *chooser, const struct expr *symbol,
                        const struct expr *condition) {
    struct region_dim *dim = region_dim_named(chooser->region, symbol->name);
    size_t kept = 0;
    for (size_t i = 0; i < dim->value_count; i++) {
        const struct expr *there = expr_is(symbol, dim->values[i]);
        if (inquire(&chooser->trial->inquiry, expr_and(condition, there), NULL) == ANSWER_NEVER) {
            credit_part(chooser, symbol, there);
        } else {
            dim->values[kept++] = dim->values[i];
        }
    }
    if (kept == dim->value_count) {
        return false;
    }
    dim->value_count = kept;
    region_narrow(chooser->region, dim, dim->range, 1);
    return true;
}

bool narrow_to_hulls(struct chooser *chooser) {
    struct trial *trial = chooser->trial;
    bool has_changed = false;
    for (size_t i = 0; i < trial->verification.spec->dim_count; i++) {
        struct progression hull = {.dim = trial->verification.dims[i]};
        if (!is_demanded(trial, i)) {
            continue;
        }
        if (region_dim_named(chooser->region, hull.dim->name)->values) {
            has_changed |= keep_values(chooser, hull.dim, trial->works);
        } else if (find_hull(&trial->inquiry, trial->works, &hull)) {
            /* One size, and a 0 or 1 that happens to work too, are no progression. */
            hull.stride = hull.low <= 1 && hull.high - hull.low == hull.stride ? 1 : hull.stride;
            /* Near the end of the proof, a gap between steps would pass for a max. */
            const int64_t end = expr_bounds(hull.dim).high;
            hull.high = is_cut_by_proof(trial, i) && end - hull.high < LARGE_SIZE ? end : hull.high;
            has_changed |= keep(chooser, hull);
        }
    }
    return has_changed;
}

static const struct expr *all_at_least(const struct chooser *chooser, int64_t least) {
    const struct verification *verification = &chooser->trial->verification;
    const struct expr *large = chooser->wanted;
    for (size_t i = 0; i < verification->spec->dim_count; i++) {
        const struct interval range = expr_bounds(verification->dims[i]);
        const int64_t middle = range.low + (range.high - range.low) / 2;
        if (is_demanded(chooser->trial, i)) {
            large = expr_and(large,
                             expr_at_least(verification->dims[i], least < middle ? least : middle));
        }
    }
    return large;
}

/* Where the dims cannot all be large, the least of them is as great as can be: a square rather than
 * a strip. Else the shape is a small one. */
static bool find_typical(struct chooser *chooser, struct bindings *point) {
    struct inquiry *inquiry = &chooser->trial->inquiry;
    const bool is_found = inquire(inquiry, chooser->wanted, point) == ANSWER_SOMETIMES;
    const bool is_confined =
        is_found && inquire(inquiry, all_at_least(chooser, LARGE_SIZE), NULL) == ANSWER_NEVER;
    for (struct interval left = {0, LARGE_SIZE}; is_confined && left.low < left.high;) {
        const int64_t least = left.high - (left.high - left.low) / 2;
        left = inquire(inquiry, all_at_least(chooser, least), point) == ANSWER_SOMETIMES
                   ? (struct interval){least, left.high}
                   : (struct interval){left.low, least - 1};
    }
    complete_point(point, chooser->trial->works);
    return is_found;
}

static bool keep_slice(struct chooser *chooser, const struct expr *dim, struct bindings *point) {
    struct trial *trial = chooser->trial;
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
    if (region_dim_named(chooser->region, dim->name)->values) {
        has_changed = keep_values(chooser, dim, never_fails);
    } else if (inquire(&trial->inquiry, expr_not(never_fails), NULL) != ANSWER_NEVER &&
               find_progression(&trial->inquiry, works, chooser->has_example ? &held : NULL,
                                &slice)) {
        has_changed = keep(chooser, slice);
        held = held < slice.low    ? slice.low
               : held > slice.high ? slice.high
                                   : held - (held - slice.low) % slice.stride;
    }
    bind_symbol(point, dim, expr_integer(dim->algebra, held));
    return has_changed;
}

/* Every slice through the point works, and yet a corner does not: hold the last dim still. */
static bool fix_one(struct chooser *chooser, struct bindings point) {
    const struct verification *verification = &chooser->trial->verification;
    for (size_t i = verification->spec->dim_count; i-- > 0;) {
        int64_t size = 0;
        if (is_demanded(chooser->trial, i) &&
            expr_is_integer(bound_value(point, verification->dims[i]), &size) &&
            keep(chooser, (struct progression){verification->dims[i], size, size, 1})) {
            return true;
        }
    }
    return false;
}

/* Where `dim` works with the others at each of their first few sizes. */
static const struct expr *probed(const struct trial *trial, const struct expr *dim) {
    const struct verification *verification = &trial->verification;
    const struct expr *never_fails = expr_implies(verification->run.facts, trial->works);
    const struct expr *all = expr_integer(dim->algebra, 1);
    for (int64_t probe = 0; probe < PROBES; probe++) {
        struct bindings others = {0};
        for (size_t i = 0; i < verification->spec->dim_count; i++) {
            const struct expr *other = verification->dims[i];
            const struct interval range = expr_bounds(other);
            const int64_t size = range.high - range.low > probe ? range.low + probe : range.high;
            if (other != dim && has_symbol_in(never_fails, other)) {
                bind_symbol(&others, other, expr_integer(dim->algebra, size));
            }
        }
        all = expr_and(all, expr_substitute(never_fails, others));
    }
    return all;
}

/* Goes back through the demanded dims from the last axis, since the first is mostly a batch, which
 * is best left free. `*before` starts as SIZE_MAX, which is also the end. */
static size_t last_demanded(const struct chooser *chooser, size_t *before) {
    const dynshape_spec *spec = chooser->trial->verification.spec;
    size_t last = SIZE_MAX;
    size_t place = 0;
    for (size_t i = 0; i < spec->dim_count; i++) {
        const size_t next = region_dim_named(chooser->region, spec->dims[i].name)->appearance;
        if (next < *before && next > place && is_demanded(chooser->trial, i)) {
            last = i;
            place = next;
        }
    }
    *before = place;
    return last;
}

bool narrow_one_alone(struct chooser *chooser) {
    struct trial *trial = chooser->trial;
    const struct verification *verification = &trial->verification;
    for (size_t before = SIZE_MAX, i = 0; (i = last_demanded(chooser, &before)) != SIZE_MAX;) {
        struct progression alone = {.dim = verification->dims[i]};
        if (find_progression(&trial->inquiry, probed(trial, alone.dim), NULL, &alone) &&
            alone.high > 1 && alone.low < alone.high &&
            inquire(&trial->inquiry, expr_and(chooser->wanted, in_progression(alone)), NULL) ==
                ANSWER_SOMETIMES &&
            seems_enough(trial, expr_and(verification->run.facts, in_progression(alone)),
                         trial->works) &&
            keep(chooser, alone)) {
            return true;
        }
    }
    return false;
}

bool narrow_to_slices(struct chooser *chooser) {
    const struct verification *verification = &chooser->trial->verification;
    struct bindings point = {0};
    bool has_changed = false;
    if (!find_typical(chooser, &point)) {
        return false;
    }
    for (size_t i = 0; i < verification->spec->dim_count; i++) {
        chooser->trial->inquiry.unanswered = 0;
        has_changed |=
            is_demanded(chooser->trial, i) && keep_slice(chooser, verification->dims[i], &point);
    }
    return has_changed || fix_one(chooser, point);
}
