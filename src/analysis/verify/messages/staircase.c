#include "analysis/verify/messages/staircase.h"

/* Within these, nothing below overflows. */
enum { WIDEST_STAIR = 1 << 12, LARGEST_NUMBER = 1 << 30, SHORTEST_TO_TRY = 8 };

static int64_t value_at(struct program *program, int64_t point) {
    program->values[program->symbols[0]].integers = (struct interval){point, point};
    const int64_t value = program_run(program).integers.low;
    return value < 0 || value > LARGEST_NUMBER ? 0 : value;
}

/* The first point past `start` with a greater value, if the values never fall. */
static int64_t next_stair(struct program *program, int64_t start, int64_t last) {
    const int64_t level = value_at(program, start);
    int64_t low = start;
    int64_t high = last - start < WIDEST_STAIR ? last : start + WIDEST_STAIR;
    while (high - low > 1) {
        const int64_t middle = low + (high - low) / 2;
        *(value_at(program, middle) > level ? &high : &low) = middle;
    }
    return high;
}

static const struct expr *guess_staircase(struct program *program) {
    const struct expr *dim = program->instructions[program->symbols[0]].expr;
    const struct interval range = expr_bounds(dim);
    if (range.low < 0 || range.low > LARGEST_NUMBER) {
        return NULL;
    }
    const int64_t first = next_stair(program, range.low, range.high);
    const int64_t width = next_stair(program, first, range.high) - first;
    if (width < 1) {
        return NULL;
    }
    const int64_t level = value_at(program, first);
    const int64_t rise = level - value_at(program, range.low);
    const int64_t shift = (width - first % width) % width;
    const struct expr *stairs = expr_over(expr_plus(dim, shift), width);
    return expr_plus(expr_times(stairs, rise), level - rise * ((first + shift) / width));
}

const struct expr *as_staircase(struct solver *solver, const struct expr *size) {
    struct arena scratch = {0};
    struct program program;
    const bool is_tried = size->is_affine && size->spelt_size >= SHORTEST_TO_TRY &&
                          program_of(&program, size, &scratch) && program.symbol_count == 1;
    const struct expr *guess = is_tried ? guess_staircase(&program) : NULL;
    arena_free(&scratch);
    const bool is_better =
        guess && guess->spelt_size < size->spelt_size &&
        solver_proves(solver, expr_integer(size->algebra, 1), expr_equal(guess, size));
    return is_better ? guess : size;
}
