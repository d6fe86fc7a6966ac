/* Stops isl at each of its steps in turn. It counts its own allocations among them, and fails the
 * one that passes the limit, so this takes the paths that a lack of memory would. */
#include "support/random_expr.h"
#include "support/unit.h"
#include "symbolic/decide/presburger.h"

#include <stdio.h>
#include <unistd.h>

#ifndef SEEDS
#define SEEDS 24
#endif

enum { MOST_STEPS = 1200, AMPLE_STEPS = 1000000 };

static enum answer answer_within(struct solver *solver, struct program *program,
                                 unsigned long steps) {
    solver->first_isl_limit = steps;
    return presburger_find(solver, program, true, steps);
}

/* Returns how often isl was stopped, or 0 if an answer was wrong. */
static size_t interrupt_in_turn(struct program *program) {
    struct solver solver = {0};
    const enum answer right = answer_within(&solver, program, AMPLE_STEPS);
    size_t stops = 0;
    enum answer answer = ANSWER_UNKNOWN;
    while (stops < MOST_STEPS && answer == ANSWER_UNKNOWN) {
        answer = answer_within(&solver, program, ++stops);
    }
    /* The context is none the worse for it. */
    const bool is_sound = (answer == right || answer == ANSWER_UNKNOWN) &&
                          answer_within(&solver, program, AMPLE_STEPS) == right;
    solver_free(&solver);
    return is_sound ? stops : 0;
}

static void isl_gives_the_right_answer_or_none_and_prints_nothing(void **state) {
    (void)state;
    FILE *printed = tmpfile();
    const int saved = dup(STDERR_FILENO);
    REQUIRE(printed && saved >= 0 && dup2(fileno(printed), STDERR_FILENO) >= 0, "cannot listen");
    size_t total = 0;
    size_t wrong = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct expr_box box;
        struct sampled_expr sample;
        struct program program;
        expr_box_start(&box, seed);
        random_condition(&box, 1 + seed % 3, &sample);
        if (sample.expr && sample.expr->count && program_of(&program, sample.expr, &box.arena)) {
            const size_t stops = interrupt_in_turn(&program);
            total += stops;
            wrong += !stops;
        }
        arena_free(&box.arena);
    }
    assert_true(dup2(saved, STDERR_FILENO) >= 0 && close(saved) == 0);
    assert_int_equal(lseek(fileno(printed), 0, SEEK_END), 0);
    assert_int_equal(fclose(printed), 0);
    assert_int_equal(wrong, 0);
    assert_true(total > MOST_STEPS);
    print_message("isl was stopped %zu times.\n", total);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(isl_gives_the_right_answer_or_none_and_prints_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
