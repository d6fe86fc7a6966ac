#include "symbolic/decide/search.h"

#include "base/checked.h"

enum { MAX_UNDEFINED_POINTS = 256, MAX_HALVINGS = 2048 };

struct search {
    struct program *program;
    uint64_t steps_left;
    size_t undefined_points; /* at which the condition has no one value */
};

static struct interval *side(const struct program *program, size_t symbol) {
    return &program->values[program->symbols[symbol]].integers;
}

static struct interval whole_side(const struct program *program, size_t symbol) {
    return expr_bounds(program->instructions[program->symbols[symbol]].expr);
}

static uint64_t width(struct interval range) {
    return (uint64_t)range.high - (uint64_t)range.low;
}

static bool is_spent(const struct search *search) {
    return search->steps_left < search->program->count ||
           search->undefined_points > MAX_UNDEFINED_POINTS;
}

static enum answer search_box(struct search *search, size_t halvings) {
    struct program *program = search->program;
    if (is_spent(search) || halvings > MAX_HALVINGS) {
        return ANSWER_UNKNOWN;
    }
    search->steps_left -= program->count;
    const struct interval truth = program_run(program).integers;
    if (truth.high == 0) {
        return ANSWER_NEVER;
    }
    struct interval *widest = NULL;
    for (size_t i = 0; i < program->symbol_count; i++) {
        struct interval *range = side(program, i);
        *range = truth.low ? interval_point(plainest_value(*range)) : *range;
        widest = width(*range) > (widest ? width(*widest) : 0) ? range : widest;
    }
    if (!widest) {
        search->undefined_points += !truth.low;
        return truth.low ? ANSWER_SOMETIMES : ANSWER_UNKNOWN;
    }
    const struct interval whole = *widest;
    const int64_t middle = whole.low + (int64_t)(width(whole) / 2);
    widest->high = middle;
    const enum answer lower = search_box(search, halvings + 1);
    if (lower == ANSWER_SOMETIMES) {
        return lower;
    }
    *widest = (struct interval){middle + 1, whole.high};
    const enum answer upper = search_box(search, halvings + 1);
    if (upper == ANSWER_SOMETIMES) {
        return upper;
    }
    *widest = whole;
    return lower == upper ? lower : ANSWER_UNKNOWN;
}

/* Confines each symbol to `reach` from its plainest value. Returns whether that leaves nothing out.
 */
static bool confine(struct program *program, int64_t reach) {
    bool is_whole = true;
    for (size_t i = 0; i < program->symbol_count; i++) {
        const struct interval whole = whole_side(program, i);
        const struct interval around = {reach == INT64_MAX ? NO_LOWER_BOUND : -reach, reach};
        *side(program, i) =
            interval_intersect(whole, interval_add(interval_point(plainest_value(whole)), around));
        is_whole &= width(*side(program, i)) == width(whole);
    }
    return is_whole;
}

enum answer search_find(struct solver *solver, struct program *program, uint64_t limit) {
    struct search search = {program, limit, 0};
    enum answer answer = ANSWER_UNKNOWN;
    bool is_whole = false;
    for (int64_t reach = 0; !is_whole && answer != ANSWER_SOMETIMES && !is_spent(&search);
         reach = reach > INT64_MAX / 4 ? INT64_MAX : 4 * reach + 3) {
        /* A box that is nearly the whole would only be gone through twice. */
        const bool is_nearly_whole =
            reach > 256 && reach < INT64_MAX / 8 && confine(program, 8 * reach);
        is_whole = is_nearly_whole || confine(program, reach);
        answer = search_box(&search, 0);
    }
    solver->search_steps += limit - search.steps_left;
    return is_whole || answer == ANSWER_SOMETIMES ? answer : ANSWER_UNKNOWN;
}

uint64_t count_points(const struct program *program) {
    uint64_t count = 1;
    for (size_t i = 0; i < program->symbol_count; i++) {
        const uint64_t span = width(whole_side(program, i));
        if (span == UINT64_MAX || !multiply_uint64(count, span + 1, &count)) {
            return UINT64_MAX;
        }
    }
    return count;
}

/* Lowers each value by halving steps, as far as the condition stays true. */
static void shrink(struct solver *solver, struct program *program) {
    for (size_t i = 0; i < program->symbol_count; i++) {
        int64_t value = side(program, i)->low;
        const int64_t least = plainest_value(whole_side(program, i));
        for (int64_t step = INT64_C(1) << 44; step > 0; step /= 2) {
            if (value - least >= step) {
                *side(program, i) = interval_point(value - step);
                solver->search_steps += program->count;
                value -= program_run(program).integers.low ? step : 0;
            }
        }
        *side(program, i) = interval_point(value);
    }
}

enum answer search_far(struct solver *solver, struct program *program, uint64_t limit) {
    uint64_t state = 0;
    for (uint64_t round = 0; round < limit / program->count; round++) {
        solver->search_steps += program->count;
        for (size_t i = 0; i < program->symbol_count; i++) {
            struct interval range = whole_side(program, i);
            range.low = plainest_value(range);
            state = state * 6364136223846793005U + 1442695040888963407U;
            /* As many values of each length in bits, and the far end first. */
            const uint64_t offset = round ? (state >> 20) >> (state >> 8 & 0xFFF) % 44 : UINT32_MAX;
            const bool is_past = offset > width(range);
            const uint64_t kept = !is_past ? offset
                                  : round  ? offset % (width(range) + 1)
                                           : width(range);
            *side(program, i) = interval_point(range.low + (int64_t)kept);
        }
        if (program_run(program).integers.low) {
            shrink(solver, program);
            return ANSWER_SOMETIMES;
        }
    }
    return ANSWER_UNKNOWN;
}
