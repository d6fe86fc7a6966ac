#include "analysis/verify/messages/inquiry.h"

#include "base/checked.h"
#include "base/compiler.h"

enum {
    NEAR_END = 64,
    LONG_RUN = 1024 /* so many sizes in a row are no accident */
};

enum answer inquire(struct inquiry *inquiry, const struct expr *condition,
                    struct bindings *witness) {
    const enum answer answer = inquiry->unanswered > inquiry->patience
                                   ? ANSWER_UNKNOWN
                                   : solver_find(inquiry->solver, condition, witness);
    inquiry->unanswered += condition && answer == ANSWER_UNKNOWN;
    return answer;
}

const struct expr *prefer(struct inquiry *inquiry, const struct expr *condition,
                          const struct expr *wish) {
    const struct expr *both = expr_and(condition, wish);
    return inquire(inquiry, both, NULL) == ANSWER_SOMETIMES ? both : condition;
}

static const struct expr *between(const struct expr *dim, int64_t low, int64_t high) {
    return expr_and(expr_at_least(dim, low), expr_at_most(dim, high));
}

static const struct expr *in_class(const struct expr *dim, int64_t stride, int64_t member) {
    return expr_is(expr_modulo(expr_plus(dim, -(member % stride)), stride), 0);
}

const struct expr *in_progression(struct progression progression) {
    return expr_and(between(progression.dim, progression.low, progression.high),
                    in_class(progression.dim, progression.stride, progression.low));
}

bool find_end(struct inquiry *inquiry, const struct expr *condition, const struct expr *dim,
              bool is_greatest, int64_t *end) {
    struct interval left = expr_bounds(dim);
    if (inquire(inquiry, condition, NULL) != ANSWER_SOMETIMES) {
        return false;
    }
    /* Most ends are at or near that of the range, where a question is cheap: look there first. */
    for (size_t round = 0; left.low < left.high; round++) {
        const int64_t half = (left.high - left.low) / 2;
        const int64_t reach = round == 0 ? 0 : round == 1 && half > NEAR_END ? NEAR_END : half;
        const int64_t middle = is_greatest ? left.high - reach - 1 : left.low + reach;
        const struct interval lower = {left.low, middle};
        const struct interval upper = {middle + 1, left.high};
        const struct interval tried = is_greatest ? upper : lower;
        const enum answer answer =
            inquire(inquiry, expr_and(condition, between(dim, tried.low, tried.high)), NULL);
        if (answer == ANSWER_UNKNOWN) {
            return false;
        }
        left = answer == ANSWER_SOMETIMES ? tried : is_greatest ? lower : upper;
    }
    *end = left.low;
    return true;
}

bool find_hull(struct inquiry *inquiry, const struct expr *condition, struct progression *hull) {
    if (!find_end(inquiry, condition, hull->dim, false, &hull->low) ||
        !find_end(inquiry, condition, hull->dim, true, &hull->high)) {
        return false;
    }
    hull->stride = hull->high > hull->low ? hull->high - hull->low : 1;
    while (hull->stride > 1) {
        struct bindings point = {0};
        int64_t stray = 0;
        const enum answer answer = inquire(
            inquiry, expr_and(condition, expr_not(in_class(hull->dim, hull->stride, hull->low))),
            &point);
        if (answer == ANSWER_NEVER) {
            break;
        }
        complete_point(&point, hull->dim);
        if (answer == ANSWER_UNKNOWN || !expr_is_integer(bound_value(point, hull->dim), &stray)) {
            return false;
        }
        const int64_t finer = greatest_common_divisor(hull->stride, stray - hull->low);
        hull->stride = finer < hull->stride ? finer : 1;
    }
    return true;
}

/* The unbroken run of working values in steps of `run->stride` through `member`, which works. */
static bool run_through(struct inquiry *inquiry, const struct expr *works, int64_t member,
                        struct progression *run) {
    const struct interval range = expr_bounds(run->dim);
    const struct expr *fails = expr_and(expr_not(works), in_class(run->dim, run->stride, member));
    const struct expr *below = expr_and(fails, expr_at_most(run->dim, member));
    const struct expr *above = expr_and(fails, expr_at_least(run->dim, member));
    const size_t unanswered = inquiry->unanswered;
    int64_t gap = 0;
    run->low = find_end(inquiry, below, run->dim, true, &gap)
                   ? gap + run->stride
                   : range.low + (member - range.low) % run->stride;
    run->high = find_end(inquiry, above, run->dim, false, &gap)
                    ? gap - run->stride
                    : range.high - (range.high - member) % run->stride;
    return below && above && inquiry->unanswered == unanswered;
}

/* Two values far apart are a coincidence, unless both are multiples of the step. */
static bool spans(struct progression run, int64_t width) {
    const bool is_round = run.low && run.low % run.stride == 0;
    return run.high - run.low >= width && (run.high - run.low) / run.stride >= (is_round ? 1 : 2);
}

/* Looks for a step that spans `width`. `top` and `before` are the two highest runs. */
static bool find_step(struct inquiry *inquiry, const struct expr *works, const int64_t *kept,
                      int64_t width, struct progression top, struct progression before,
                      struct progression *found) {
    static const int64_t usual_strides[] = {2, 4, 8, 14, 16, 28, 32, 56, 64, 128, 224, 256};
    const struct expr *dim = top.dim;
    /* The range may cut either run short, but not this distance. */
    const int64_t period =
        before.low > expr_bounds(dim).low ? top.low - before.low : top.high - before.high;
    for (size_t i = period > 0 ? 0 : 2; i < COUNT_OF(usual_strides) + 2; i++) {
        struct progression run = {dim, 0, 0, i < 2 ? period : usual_strides[i - 2]};
        const struct expr *members = in_class(dim, run.stride, i == 1 ? before.high : 0);
        int64_t member = kept ? *kept : 0;
        if ((kept || find_end(inquiry, expr_and(works, members), dim, true, &member)) &&
            run_through(inquiry, works, member, &run) && spans(run, width)) {
            *found = run;
            return true;
        }
    }
    return false;
}

/* With another symbol in it, a condition could be both true and false at one value of the dim. */
static bool is_on_alone(const struct expr *e, const struct expr *dim) {
    struct arena scratch = {0};
    struct program program;
    bool is_alone = program_of(&program, e, &scratch);
    for (size_t i = 0; is_alone && i < program.symbol_count; i++) {
        is_alone = program.instructions[program.symbols[i]].expr == dim;
    }
    arena_free(&scratch);
    return is_alone;
}

static int64_t length_of(struct progression run) {
    return run.high - run.low;
}

bool find_progression(struct inquiry *inquiry, const struct expr *works, const int64_t *kept,
                      struct progression *found) {
    const struct expr *dim = found->dim;
    struct progression top = {dim, 0, 0, 1};
    struct progression before = top;
    int64_t least = 0;
    int64_t greatest = 0;
    found->stride = 1;
    if (!is_on_alone(works, dim) || !find_end(inquiry, works, dim, false, &least) ||
        !run_through(inquiry, works, kept ? *kept : least, found)) {
        return false;
    }
    if (!find_end(inquiry, works, dim, true, &greatest) ||
        !run_through(inquiry, works, greatest, &top)) {
        return true;
    }
    const int64_t half = (greatest - least) / 2;
    const bool is_long = length_of(*found) >= LONG_RUN;
    if (!kept && length_of(top) >= half) {
        *found = top;
    } else if (length_of(*found) < half && !is_long &&
               find_end(inquiry, expr_and(works, expr_at_most(dim, top.low - 1)), dim, true,
                        &before.high) &&
               run_through(inquiry, works, before.high, &before)) {
        const bool are_two = before.low == least;
        if (!kept && length_of(before) >= half) {
            *found = before;
        } else if (!find_step(inquiry, works, kept, half, top, before, found) && !kept &&
                   (are_two ||
                    (length_of(top) >= length_of(*found) && length_of(*found) < NEAR_END))) {
            *found = top;
        }
    }
    return true;
}

size_t find_relations(const struct expr *e, const struct expr **relations, size_t room) {
    struct arena scratch = {0};
    struct program program;
    const size_t length = program_of(&program, e, &scratch) ? program.count : 0;
    size_t count = 0;
    for (size_t i = 0; i < length && count < room; i++) {
        const struct expr *part = program.instructions[i].expr;
        if ((part->kind == EXPR_IS_ZERO || part->kind == EXPR_NOT_NEGATIVE) &&
            part->roles == ROLE_DIM && (part->symbol_mask & (part->symbol_mask - 1))) {
            relations[count++] = part;
        }
    }
    arena_free(&scratch);
    return count;
}
