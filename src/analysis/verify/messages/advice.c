/* Candidates are guessed from a few points, and each is then put to the solver. */
#include "analysis/verify/messages/advice.h"

#include "symbolic/node.h"
#include "symbolic/print.h"
#include "symbolic/substitute.h"

enum { MAX_RELATIONS = 16, LONGEST_RELATION = 24 };

struct adviser {
    struct run *run;
    const struct expr *given;
    const struct expr *works;
    const struct expr *elsewhere; /* outside it, the model is known to fail */
    const struct expr *dims[MAX_ADVISED_DIMS];
    size_t dim_count;
    struct inquiry inquiry;
    struct advice best;
};

static const struct expr *condition_of(struct adviser *adviser, const struct advice *advice) {
    const struct expr *all =
        advice->relation ? advice->relation : expr_integer(&adviser->run->algebra, 1);
    for (size_t i = 0; i < advice->count; i++) {
        all = expr_and(all, in_progression(advice->parts[i]));
    }
    return all;
}

/* Keeps the advice if it is proved, and better than any before it. `breaking` holds positions at
 * which the fault may occur outside the advice: one such position is enough for a failure. */
static void consider(struct adviser *adviser, struct advice advice, struct bindings breaking) {
    const struct expr *advised = condition_of(adviser, &advice);
    const struct expr *within = expr_and(adviser->given, advised);
    if (adviser->best.kind == ADVICE_EXACT || (!advice.relation && !advice.count) ||
        inquire(&adviser->inquiry, expr_and(within, expr_not(adviser->works)), NULL) !=
            ANSWER_NEVER ||
        inquire(&adviser->inquiry, within, NULL) != ANSWER_SOMETIMES) {
        return;
    }
    const struct expr *missed = expr_and(expr_and(adviser->elsewhere, expr_not(advised)),
                                         expr_substitute(adviser->works, breaking));
    advice.kind =
        inquire(&adviser->inquiry, missed, NULL) == ANSWER_NEVER ? ADVICE_EXACT : ADVICE_SUFFICIENT;
    adviser->best = advice.kind > adviser->best.kind ? advice : adviser->best;
}

/* Describes each dim with the others held at a point that works. */
static void try_progressions(struct adviser *adviser) {
    const struct expr *good = expr_and(adviser->given, adviser->works);
    const struct expr *ordinary = good;
    for (size_t i = 0; i < adviser->dim_count; i++) {
        ordinary = prefer(&adviser->inquiry, ordinary, expr_at_least(adviser->dims[i], 2));
    }
    struct bindings point = {0};
    struct advice advice = {0};
    if (inquire(&adviser->inquiry, ordinary, &point) != ANSWER_SOMETIMES) {
        return;
    }
    complete_point(&point, good);
    for (size_t i = 0; i < adviser->dim_count; i++) {
        struct progression part = {adviser->dims[i], 0, 0, 1};
        bind_symbol(&point, part.dim, part.dim);
        if (!find_progression(&adviser->inquiry, expr_substitute(good, point), NULL, &part)) {
            return;
        }
        bind_symbol(&point, part.dim, expr_integer(&adviser->run->algebra, part.low));
        if (!is_whole_range(part)) {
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
    int64_t end = 0;
    if (adviser->best.kind == ADVICE_EXACT ||
        !find_end(&adviser->inquiry, broken, dim, is_greatest, &end) ||
        end == (is_greatest ? range.high : range.low)) {
        return;
    }
    inquire(&adviser->inquiry, expr_and(broken, expr_is(dim, end)), &point);
    const struct progression part = {dim, is_greatest ? end + 1 : range.low,
                                     is_greatest ? range.high : end - 1, 1};
    consider(adviser, (struct advice){.parts = {part}, .count = 1}, with_roles(point, ROLE_STEP));
}

static bool is_plain_condition(const struct expr *e) {
    return e->roles == ROLE_DIM && e->spelt_size <= LONGEST_RELATION && expr_is_printable(e);
}

static void list_dims(struct adviser *adviser) {
    struct arena scratch = {0};
    struct program program;
    const size_t count = program_of(&program, adviser->works, &scratch) ? program.count : 0;
    for (size_t i = 0; i < count; i++) {
        const struct expr *e = program.instructions[i].expr;
        if (e->kind == EXPR_SYMBOL && e->roles == ROLE_DIM && e->name &&
            adviser->dim_count < MAX_ADVISED_DIMS) {
            size_t at = adviser->dim_count++;
            for (; at && adviser->dims[at - 1]->id > e->id; at--) {
                adviser->dims[at] = adviser->dims[at - 1];
            }
            adviser->dims[at] = e;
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
                              .inquiry.solver = &run->solver,
                              .given = fault->given,
                              .works = fault->works,
                              .elsewhere = is_sure ? fault->given : run->facts};
    if (inquire(&adviser.inquiry, expr_and(adviser.elsewhere, adviser.works), NULL) ==
        ANSWER_NEVER) {
        return (struct advice){.kind = ADVICE_HOPELESS};
    }
    list_dims(&adviser);
    const struct expr *together = expr_integer(&run->algebra, 1);
    const struct expr *relations[MAX_RELATIONS];
    const size_t relation_count = find_relations(adviser.works, relations, MAX_RELATIONS);
    for (size_t i = 0; i < relation_count; i++) {
        const struct expr *relation = relations[i];
        if (!is_plain_condition(relation)) {
            continue;
        }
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
