/* Changes to several dims at once: ties, sums and constraints. Candidates come from the comparisons
 * in a demand and from a few of its points, and each is put to the solver. */
#include "analysis/infer/ways.h"
#include "symbolic/node.h"
#include "symbolic/substitute.h"

#include <string.h>

enum { MAX_COMPARISONS = 32, MAX_RELATED_DIMS = 4, MAX_HALVED_DIMS = 7, MAX_CANDIDATES = 96 };

/* Polynomials: each is to be 0 for a tie, and at most 0 for a constraint. */
struct candidates {
    const struct expr *items[MAX_CANDIDATES];
    size_t count;
};

static void add_candidate(struct candidates *candidates, const struct expr *e) {
    bool is_new = is_integral(e) && (e->symbol_mask & (e->symbol_mask - 1)) &&
                  candidates->count < MAX_CANDIDATES;
    for (size_t i = 0; is_new && i < candidates->count; i++) {
        is_new = candidates->items[i] != e;
    }
    if (is_new) {
        candidates->items[candidates->count++] = e;
    }
}

/* Multiplies `e >= 0` out, if it has one quotient by a constant, added or taken away once. */
static const struct expr *without_quotient(const struct expr *e) {
    for (size_t i = 0; i < sum_count(e); i++) {
        const struct term term = sum_term(e, i);
        const int64_t divisor = constant_divisor(term.expr);
        if (divisor && (term.coefficient == 1 || term.coefficient == -1)) {
            const struct expr *rest = expr_subtract(e, expr_times(term.expr, term.coefficient));
            return expr_add(
                expr_plus(expr_times(rest, divisor), term.coefficient < 0 ? divisor - 1 : 0),
                expr_times(expr_operand(term.expr, 0), term.coefficient));
        }
    }
    return e;
}

static void add_comparisons(struct candidates *candidates, const struct expr *holds,
                            bool are_ties) {
    const struct expr *comparisons[MAX_COMPARISONS];
    const size_t count = find_relations(holds, comparisons, MAX_COMPARISONS);
    for (size_t i = 0; i < count; i++) {
        const struct expr *sum = expr_operand(comparisons[i], 0);
        const struct expr *sides[] = {sum, expr_plus(expr_times(sum, -1), -1), expr_times(sum, -1)};
        for (size_t j = 0; j < (comparisons[i]->kind == EXPR_IS_ZERO ? 3U : 2U); j++) {
            const struct expr *excess =
                sides[j] ? expr_times(without_quotient(sides[j]), -1) : NULL;
            if (are_ties || is_rising_polynomial(excess, MAX_TERMS)) {
                add_candidate(candidates, excess);
            }
        }
    }
}

/* `target` less the plane through its least working values at `base` and at the next points. */
static const struct expr *plane_of(struct trial *trial, const struct expr *holds,
                                   const struct expr *const *dims, size_t count,
                                   const struct expr *target, struct bindings base) {
    const struct expr *works = expr_and(holds, expr_at_least(target, 2));
    const struct expr *difference = target;
    int64_t at_base = 0;
    bind_symbol(&base, target, target);
    if (!find_end(&trial->inquiry, expr_substitute(works, base), target, false, &at_base)) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        const struct expr *value = bound_value(base, dims[i]);
        int64_t at_next = 0;
        if (dims[i] == target || !value) {
            continue;
        }
        const int64_t step = value->integer < expr_bounds(dims[i]).high ? 1 : -1;
        bind_symbol(&base, dims[i], expr_plus(value, step));
        if (!find_end(&trial->inquiry, expr_substitute(works, base), target, false, &at_next)) {
            at_next = at_base;
        }
        bind_symbol(&base, dims[i], value);
        difference = expr_subtract(
            difference, expr_times(expr_subtract(dims[i], value), (at_next - at_base) * step));
    }
    return expr_plus(difference, -at_base);
}

static void add_fitted(struct candidates *candidates, struct chooser *chooser,
                       const struct expr *holds) {
    struct trial *trial = chooser->trial;
    const struct expr *dims[MAX_RELATED_DIMS];
    size_t count = 0;
    for (size_t i = 0; i < trial->verification.spec->dim_count && count < MAX_RELATED_DIMS; i++) {
        if (has_symbol_in(holds, trial->verification.dims[i])) {
            dims[count++] = trial->verification.dims[i];
        }
    }
    for (size_t i = 0; i < count && count > 1; i++) {
        struct bindings base = {0};
        for (size_t j = 0; j < i; j++) {
            add_candidate(candidates, expr_subtract(dims[i], dims[j]));
        }
        if (inquire(&trial->inquiry, chooser->wanted, &base) == ANSWER_SOMETIMES) {
            complete_point(&base, holds);
            add_candidate(candidates, plane_of(trial, holds, dims, count, dims[i], base));
        }
    }
}

static bool is_linear(const struct expr *e) {
    bool is = true;
    for (size_t i = 0; i < sum_count(e); i++) {
        is &= sum_term(e, i).expr->kind == EXPR_SYMBOL;
    }
    return is;
}

static bool is_on_several(const struct demand *demand) {
    return demand->holds->symbol_mask & (demand->holds->symbol_mask - 1);
}

static bool is_never(struct chooser *chooser, const struct expr *a, const struct expr *b) {
    return inquire(&chooser->trial->inquiry, expr_and(a, b), NULL) == ANSWER_NEVER;
}

static const struct expr *condition_of(const struct expr *candidate, bool is_tie) {
    return is_tie ? expr_is(candidate, 0) : expr_at_most(candidate, 0);
}

static bool apply(struct chooser *chooser, const struct expr *candidate, bool is_tie) {
    struct region *region = chooser->region;
    struct run *run = &chooser->trial->verification.run;
    const struct expr *dropped = expr_not(condition_of(candidate, is_tie));
    const struct expr *translated = region_translate(region, candidate);
    const size_t first_constraint = region->constraint_count;
    const size_t count = region->spec->dim_count;
    struct region_dim *before = ARENA_ARRAY(&run->arena, struct region_dim, count);
    if (!before || region->is_void || is_never(chooser, run->facts, dropped)) {
        return false;
    }
    memcpy(before, region->dims, count * sizeof *before);
    if (!(is_tie ? region_equate(region, translated) : region_constrain(region, translated))) {
        return false;
    }
    const struct requirement *cause = find_cause(chooser->trial, dropped, candidate);
    for (size_t i = 0; i < count; i++) {
        const struct region_dim *dim = &region->dims[i];
        if (dim->is_root != before[i].is_root || dim->value_count != before[i].value_count ||
            dim->range.low != before[i].range.low || dim->range.high != before[i].range.high) {
            credit_dim(chooser->account, cause, dim);
        }
    }
    credit_constraints(chooser->account, cause, first_constraint);
    return true;
}

/* Dims that each take one value are tied by that alone, and fixing them says more. */
static bool leaves_a_choice(struct chooser *chooser, const struct expr *kept,
                            const struct expr *difference) {
    struct bindings point = {0};
    if (inquire(&chooser->trial->inquiry, kept, &point) != ANSWER_SOMETIMES) {
        return false;
    }
    complete_point(&point, difference);
    for (size_t i = 0; i < sum_count(difference); i++) {
        const struct expr *dim = sum_term(difference, i).expr;
        if (is_never(chooser, kept, expr_not(expr_equal(dim, bound_value(point, dim))))) {
            return false;
        }
    }
    return true;
}

static bool relate_throughout(struct chooser *chooser, const struct expr *kept, bool are_ties) {
    const struct trial *trial = chooser->trial;
    bool has_changed = false;
    for (size_t i = 0; i < trial->demand_count; i++) {
        struct candidates candidates = {0};
        add_comparisons(&candidates, trial->demands[i].holds, are_ties);
        if (are_ties && is_on_several(&trial->demands[i])) {
            add_fitted(&candidates, chooser, trial->demands[i].holds);
        }
        for (size_t j = 0; j < candidates.count; j++) {
            const struct expr *candidate = candidates.items[j];
            if ((!are_ties || is_linear(candidate)) &&
                is_never(chooser, kept, expr_not(condition_of(candidate, are_ties))) &&
                (!are_ties || leaves_a_choice(chooser, kept, candidate))) {
                has_changed |= apply(chooser, candidate, are_ties);
            }
        }
    }
    return has_changed;
}

bool tie_all_working(struct chooser *chooser) {
    return relate_throughout(chooser, chooser->trial->works, true);
}

bool constrain_all_working(struct chooser *chooser) {
    return relate_throughout(chooser, chooser->trial->works, false);
}

bool relate_all_kept(struct chooser *chooser) {
    return relate_throughout(chooser, chooser->kept, true) ||
           relate_throughout(chooser, chooser->kept, false);
}

static bool relate_for(struct chooser *chooser, const struct expr *holds, const struct expr *given,
                       bool are_ties) {
    struct trial *trial = chooser->trial;
    struct candidates candidates = {0};
    struct bindings example = {0};
    add_comparisons(&candidates, holds, are_ties);
    if (are_ties) {
        add_fitted(&candidates, chooser, holds);
    }
    const bool shifts = are_ties && chooser->has_example &&
                        inquire(&trial->inquiry, chooser->wanted, &example) == ANSWER_SOMETIMES;
    for (size_t i = 0; i < candidates.count; i++) {
        const struct expr *candidate = candidates.items[i];
        candidate =
            shifts ? expr_subtract(candidate, expr_substitute(candidate, example)) : candidate;
        const struct expr *condition = condition_of(candidate, are_ties);
        if (condition && (!are_ties || is_linear(candidate)) &&
            inquire(&trial->inquiry, expr_and(chooser->wanted, condition), NULL) ==
                ANSWER_SOMETIMES &&
            seems_enough(trial, expr_and(given, condition), holds) &&
            (!are_ties || leaves_a_choice(chooser, expr_and(trial->works, condition), candidate)) &&
            apply(chooser, candidate, are_ties)) {
            return true;
        }
    }
    return false;
}

static size_t appearance_of(const struct chooser *chooser, const struct expr *dim) {
    return region_dim_named(chooser->region, dim->name)->appearance;
}

/* Two images that must have the same area need a tie for each axis, and no one tie is enough. So
 * the later half of the demand's dims is tied to the earlier half, in the order of the axes. */
static bool tie_halves(struct chooser *chooser, const struct expr *holds,
                       const struct expr *given) {
    const struct verification *verification = &chooser->trial->verification;
    const struct expr *dims[MAX_HALVED_DIMS];
    size_t count = 0;
    for (size_t i = 0; i < verification->spec->dim_count; i++) {
        const struct expr *dim = verification->dims[i];
        if (!has_symbol_in(holds, dim)) {
            continue;
        }
        if (count == MAX_HALVED_DIMS) {
            return false;
        }
        size_t place = count++;
        for (; place && appearance_of(chooser, dims[place - 1]) > appearance_of(chooser, dim);
             place--) {
            dims[place] = dims[place - 1];
        }
        dims[place] = dim;
    }
    const size_t half = count / 2;
    if (half < 2) {
        return false;
    }
    /* One dim more comes first, and is the batch that both have. */
    const struct expr *const *earlier = dims + count % 2;
    const struct expr *wanted = chooser->wanted;
    for (size_t i = 0; i < half; i++) {
        given = expr_replace(given, earlier[half + i], earlier[i]);
        holds = expr_replace(holds, earlier[half + i], earlier[i]);
        wanted = expr_and(wanted, expr_equal(earlier[half + i], earlier[i]));
    }
    if (inquire(&chooser->trial->inquiry, wanted, NULL) != ANSWER_SOMETIMES ||
        !seems_enough(chooser->trial, given, holds)) {
        return false;
    }
    bool has_changed = false;
    for (size_t i = 0; i < half; i++) {
        has_changed |= apply(chooser, expr_subtract(earlier[half + i], earlier[i]), true);
    }
    return has_changed;
}

bool relate_to_meet_demand(struct chooser *chooser) {
    struct trial *trial = chooser->trial;
    const struct expr *given = trial->verification.run.facts;
    for (size_t i = 0; i < trial->demand_count; i++) {
        given =
            is_on_several(&trial->demands[i]) ? given : expr_and(given, trial->demands[i].holds);
    }
    given = prefer_ordinary(trial, given);
    for (size_t i = 0; i < trial->demand_count; i++) {
        const struct expr *holds = trial->demands[i].holds;
        if (is_on_several(&trial->demands[i]) && !is_never(chooser, given, expr_not(holds)) &&
            (tie_halves(chooser, holds, given) || relate_for(chooser, holds, given, false) ||
             relate_for(chooser, holds, given, true))) {
            return true;
        }
    }
    return false;
}
