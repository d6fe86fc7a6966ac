/* Candidates are guessed from a few points, and each is then put to the solver. */
#include "analysis/verify/advice.h"

#include "base/compiler.h"
#include "symbolic/node.h"
#include "symbolic/print.h"
#include "symbolic/substitute.h"

enum { MAX_RELATIONS = 8, LONGEST_RELATION = 24 };

struct adviser {
    struct run *run;
    const struct expr *given;
    const struct expr *works;
    const struct expr *elsewhere; /* outside it, the model is known to fail */
    const struct expr *dims[MAX_ADVISED_DIMS];
    size_t dim_count;
    const struct expr *relations[MAX_RELATIONS]; /* comparisons of several dims within `works` */
    size_t relation_count;
    bool is_stuck; /* a question was too hard, and the next would be as costly */
    struct advice best;
};

static enum answer ask(struct adviser *adviser, const struct expr *condition,
                       struct bindings *witness) {
    const enum answer answer =
        adviser->is_stuck ? ANSWER_UNKNOWN : solver_find(&adviser->run->solver, condition, witness);
    adviser->is_stuck |= condition && answer == ANSWER_UNKNOWN;
    return answer;
}

static const struct expr *between(const struct expr *dim, int64_t low, int64_t high) {
    return expr_and(expr_at_least(dim, low), expr_at_most(dim, high));
}

/* The greatest or least value of a dim at which the condition can be true. */
static bool find_end(struct adviser *adviser, const struct expr *condition, const struct expr *dim,
                     bool is_greatest, int64_t *end) {
    struct interval left = expr_bounds(dim);
    if (ask(adviser, condition, NULL) != ANSWER_SOMETIMES) {
        return false;
    }
    while (left.low < left.high && !adviser->is_stuck) {
        const int64_t middle = left.low + (left.high - left.low) / 2;
        const struct interval lower = {left.low, middle};
        const struct interval upper = {middle + 1, left.high};
        const struct interval tried = is_greatest ? upper : lower;
        const enum answer answer =
            ask(adviser, expr_and(condition, between(dim, tried.low, tried.high)), NULL);
        left = answer == ANSWER_SOMETIMES ? tried : is_greatest ? lower : upper;
    }
    *end = left.low;
    return !adviser->is_stuck;
}

static const struct expr *in_class(const struct expr *dim, int64_t stride, int64_t member) {
    return expr_is(expr_modulo(expr_plus(dim, -member), stride), 0);
}

static const struct expr *condition_of(struct adviser *adviser, const struct advice *advice) {
    const struct expr *all =
        advice->relation ? advice->relation : expr_integer(&adviser->run->algebra, 1);
    for (size_t i = 0; i < advice->count; i++) {
        const struct progression *part = &advice->parts[i];
        all = expr_and(all, expr_and(between(part->dim, part->low, part->high),
                                     in_class(part->dim, part->stride, part->low)));
    }
    return all;
}

/* Keeps the advice if it is proved, and better than any before it. `breaking` holds positions at
 * which the fault may occur outside the advice: one such position is enough for a failure. */
static void consider(struct adviser *adviser, struct advice advice, struct bindings breaking) {
    const struct expr *advised = condition_of(adviser, &advice);
    const struct expr *within = expr_and(adviser->given, advised);
    if (adviser->best.kind == ADVICE_EXACT || (!advice.relation && !advice.count) ||
        ask(adviser, expr_and(within, expr_not(adviser->works)), NULL) != ANSWER_NEVER ||
        ask(adviser, within, NULL) != ANSWER_SOMETIMES) {
        return;
    }
    const struct expr *missed = expr_and(expr_and(adviser->elsewhere, expr_not(advised)),
                                         expr_substitute(adviser->works, breaking));
    advice.kind = ask(adviser, missed, NULL) == ANSWER_NEVER ? ADVICE_EXACT : ADVICE_SUFFICIENT;
    adviser->best = advice.kind > adviser->best.kind ? advice : adviser->best;
}

/* The highest unbroken run of working values in a class. */
static bool top_run(struct adviser *adviser, const struct expr *works, int64_t member,
                    struct progression *run) {
    const struct expr *is_member = in_class(run->dim, run->stride, member);
    int64_t gap = 0;
    if (!find_end(adviser, expr_and(works, is_member), run->dim, true, &run->high)) {
        return false;
    }
    const struct expr *below = expr_and(is_member, expr_at_most(run->dim, run->high));
    const int64_t span = run->high - expr_bounds(run->dim).low;
    run->low = find_end(adviser, expr_and(expr_not(works), below), run->dim, true, &gap)
                   ? gap + run->stride
                   : run->high - span + span % run->stride;
    return !adviser->is_stuck;
}

/* Where a condition on one dim holds: the first progression that spans most of that, or else the
 * highest values, since low ones tend to work only because 1 broadcasts. */
static bool describe(struct adviser *adviser, const struct expr *works, struct progression *found) {
    static const int64_t usual_strides[] = {2, 4, 8, 14, 16, 28, 32, 56, 64, 128, 224, 256};
    const struct expr *dim = found->dim;
    int64_t least = 0;
    int64_t next = 0;
    if (!top_run(adviser, works, 0, found) || !find_end(adviser, works, dim, false, &least)) {
        return false;
    }
    const int64_t half = (found->high - least) / 2;
    if (found->high - found->low >= half ||
        !find_end(adviser, expr_and(works, expr_at_most(dim, found->high - 1)), dim, true, &next)) {
        return true;
    }
    for (size_t i = 0; i <= COUNT_OF(usual_strides); i++) {
        struct progression run = {dim, 0, 0, i ? usual_strides[i - 1] : found->high - next};
        if (top_run(adviser, works, i ? 0 : found->high, &run) && run.high - run.low >= half &&
            (run.high - run.low) / run.stride >= (run.low % run.stride ? 2 : 1)) {
            *found = run;
            break;
        }
    }
    return true;
}

/* Describes each dim with the others held at a point that works. */
static void try_progressions(struct adviser *adviser) {
    const struct expr *good = expr_and(adviser->given, adviser->works);
    const struct expr *ordinary = good;
    for (size_t i = 0; i < adviser->dim_count; i++) {
        const struct expr *without_ones = expr_and(ordinary, expr_at_least(adviser->dims[i], 2));
        ordinary = ask(adviser, without_ones, NULL) == ANSWER_SOMETIMES ? without_ones : ordinary;
    }
    struct bindings point = {0};
    struct advice advice = {0};
    if (ask(adviser, ordinary, &point) != ANSWER_SOMETIMES) {
        return;
    }
    complete_point(&point, adviser->works);
    for (size_t i = 0; i < adviser->dim_count; i++) {
        struct progression part = {adviser->dims[i], 0, 0, 1};
        const struct interval range = expr_bounds(part.dim);
        bind_symbol(&point, part.dim, part.dim);
        if (!describe(adviser, expr_substitute(good, point), &part)) {
            return;
        }
        bind_symbol(&point, part.dim, expr_integer(&adviser->run->algebra, part.low));
        if (part.stride > 1 || part.low > range.low || part.high < range.high) {
            advice.parts[advice.count++] = part;
        }
    }
    consider(adviser, advice, (struct bindings){0});
}

/* All below the least value that can fail, or all above the greatest. */
static void try_bound(struct adviser *adviser, const struct expr *dim, bool is_greatest) {
    const struct expr *broken = expr_and(adviser->given, expr_not(adviser->works));
    const struct interval range = expr_bounds(dim);
    struct bindings point = {0};
    struct bindings positions = {0};
    int64_t end = 0;
    if (adviser->best.kind == ADVICE_EXACT || !find_end(adviser, broken, dim, is_greatest, &end) ||
        end == (is_greatest ? range.high : range.low)) {
        return;
    }
    ask(adviser, expr_and(broken, expr_is(dim, end)), &point);
    for (size_t i = 0; i < point.count; i++) {
        if (point.items[i].symbol->roles == ROLE_STEP) {
            bind_symbol(&positions, point.items[i].symbol, point.items[i].value);
        }
    }
    const struct progression part = {dim, is_greatest ? end + 1 : range.low,
                                     is_greatest ? range.high : end - 1, 1};
    consider(adviser, (struct advice){.parts = {part}, .count = 1}, positions);
}

static bool is_plain_condition(const struct expr *e) {
    return e->roles == ROLE_DIM && e->spelt_size <= LONGEST_RELATION && expr_is_printable(e);
}

static void survey(struct adviser *adviser) {
    struct arena scratch = {0};
    struct program program;
    const size_t count = program_of(&program, adviser->works, &scratch) ? program.count : 0;
    for (size_t i = 0; i < count; i++) {
        const struct expr *e = program.instructions[i].expr;
        const bool compares = e->kind == EXPR_IS_ZERO || e->kind == EXPR_NOT_NEGATIVE;
        if (e->kind == EXPR_SYMBOL && e->roles == ROLE_DIM && e->name &&
            adviser->dim_count < MAX_ADVISED_DIMS) {
            size_t at = adviser->dim_count++;
            for (; at && adviser->dims[at - 1]->id > e->id; at--) {
                adviser->dims[at] = adviser->dims[at - 1];
            }
            adviser->dims[at] = e;
        } else if (compares && (e->symbol_mask & (e->symbol_mask - 1)) && is_plain_condition(e) &&
                   adviser->relation_count < MAX_RELATIONS) {
            adviser->relations[adviser->relation_count++] = e;
        }
    }
    arena_free(&scratch);
}

static void try_relation(struct adviser *adviser, const struct expr *relation) {
    if (relation && is_plain_condition(relation)) {
        consider(adviser, (struct advice){.relation = relation}, (struct bindings){0});
    }
}

struct advice advise(struct run *run, const struct fault *fault, bool is_sure) {
    struct adviser adviser = {.run = run,
                              .given = fault->given,
                              .works = fault->works,
                              .elsewhere = is_sure ? fault->given : run->facts};
    if (ask(&adviser, expr_and(adviser.elsewhere, adviser.works), NULL) == ANSWER_NEVER) {
        return (struct advice){.kind = ADVICE_HOPELESS};
    }
    survey(&adviser);
    const struct expr *together = expr_integer(&run->algebra, 1);
    for (size_t i = 0; i < adviser.relation_count; i++) {
        const struct expr *relation = adviser.relations[i];
        try_relation(&adviser, relation);
        if (relation->kind == EXPR_NOT_NEGATIVE) {
            try_relation(&adviser, expr_not(relation));
        } else if (expr_operand(relation, 0)->is_affine) {
            together = expr_and(together, relation);
        }
    }
    try_relation(&adviser, together);
    const struct advice related = adviser.best;
    if (adviser.works && adviser.works->roles == ROLE_DIM) {
        /* Where the dims are not tied, what each must be is plainer than any relation. */
        adviser.best = (struct advice){0};
        try_progressions(&adviser);
        const bool is_plainer = adviser.best.kind == ADVICE_EXACT || related.kind == ADVICE_NONE;
        adviser.best = is_plainer ? adviser.best : related;
    }
    for (size_t i = 0; i < 2 * adviser.dim_count; i++) {
        try_bound(&adviser, adviser.dims[i / 2], i % 2);
    }
    if (adviser.best.kind == ADVICE_NONE) {
        try_relation(&adviser, adviser.works);
    }
    return adviser.best;
}
