/* Deciding conditions: wide ranges that only reasoning can settle, then random conditions held
 * against their value at every point. */
#include "support/unit.h"

#ifdef HAVE_ISL

#include "base/text.h"
#include "support/random_expr.h"
#include "symbolic/decide/narrowing.h"
#include "symbolic/decide/presburger.h"
#include "symbolic/parse.h"

#include <math.h>

#ifndef SEEDS
#define SEEDS 1500
#endif

static void wide_ranges_are_decided_with_the_least_witness(void **state) {
    (void)state;
    /* h and w are in 1..2^40, and b is in 1..8. */
    static const struct {
        const char *text;
        enum answer answer;
        int64_t h;
    } examples[] = {{"h % 8 == 0 and 2*(h // 8) != h // 4", ANSWER_NEVER, 0},
                    {"(h + 1) // 2 + h // 2 != h", ANSWER_NEVER, 0},
                    {"min(h, w) + max(h, w) != h + w", ANSWER_NEVER, 0},
                    {"h > 1000000007 and h % 32 == 5", ANSWER_SOMETIMES, 1000000037},
                    {"(h*w) // 2 + (h*w + 1) // 2 != h*w", ANSWER_NEVER, 0},
                    {"(b*h) % b != 0", ANSWER_NEVER, 0},
                    {"(b*h + b // 2) // b != h", ANSWER_NEVER, 0},
                    {"b*h == 700000007 and b > 1", ANSWER_SOMETIMES, 100000001},
                    {"h <= 130 and h >= 10 and trunc(f32(h*f32(0.53))) != (53*h) // 100",
                     ANSWER_SOMETIMES, 100},
                    {"trunc(f32(h)) != h", ANSWER_SOMETIMES, 0},
                    {"h % 2 == 0 and w % 3 == 0 and (h*w) % 6 != 0", ANSWER_NEVER, 0},
                    {"h >= 4 and w*(h // 4) < 1", ANSWER_NEVER, 0},
                    {"h % 2 == 0 and h // (h // 2) != 2", ANSWER_NEVER, 0},
                    {"w == h + 3 and w*w - h*h != 6*h + 9", ANSWER_NEVER, 0},
                    {"h % w == 0 and h != w*(h // w)", ANSWER_NEVER, 0},
                    {"h % 1000 == 7 and h > 5000 and h*w > 6007 and w < 3", ANSWER_SOMETIMES, 5007},
                    {"h*h == 2*w*w", ANSWER_UNKNOWN, 0}};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct arena arena = {0};
        struct algebra algebra = {.arena = &arena};
        struct solver solver = {0};
        const struct expr *symbols[4] = {0};
        symbols[0] = expr_symbol(&algebra, "b", ROLE_DIM, (struct interval){1, 8});
        symbols[1] = expr_symbol(&algebra, "h", ROLE_DIM, (struct interval){1, INT64_C(1) << 40});
        symbols[2] = expr_symbol(&algebra, "w", ROLE_DIM, (struct interval){1, INT64_C(1) << 40});
        struct expr_reader reader = {&algebra, read_letter, symbols, NULL};
        const struct expr *condition = parse_python(&reader, examples[i].text);
        struct bindings witness = {0};
        assert_non_null(condition);
        REQUIRE(solver_find(&solver, condition, &witness) == examples[i].answer &&
                    (!examples[i].h ||
                     expr_is_constant(bound_value(witness, symbols[1]), examples[i].h)),
                "%s", examples[i].text);
        solver_free(&solver);
        arena_free(&arena);
    }
}

static size_t index_of(const struct expr_box *box, struct bindings witness) {
    size_t index = 0;
    for (size_t i = BOX_SYMBOLS; i-- > 0;) {
        const struct expr *value = bound_value(witness, box->symbols[i]);
        index = index * BOX_SIDE + (value ? (size_t)(value->integer - box->lows[i]) : 0);
    }
    return index;
}

static void answers_agree_with_every_point(void **state) {
    (void)state;
    size_t asked = 0;
    size_t proved_by_isl = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct expr_box box;
        struct sampled_expr sample;
        struct solver solver = {0};
        expr_box_start(&box, seed);
        random_condition(&box, 1 + seed % 3, &sample);
        bool is_defined = sample.expr != NULL;
        bool is_ever_true = false;
        for (size_t i = 0; i < BOX_POINTS; i++) {
            is_defined &= !isnan(sample.values[i]);
            is_ever_true |= sample.values[i] == 1;
        }
        struct program program;
        struct bindings witness = {0};
        if (is_defined && sample.expr->count && program_of(&program, sample.expr, &box.arena)) {
            /* So small a box would never reach isl, so it is asked apart. */
            const enum answer alone = presburger_find(&solver, &program, true, 1000000);
            REQUIRE(alone == ANSWER_NEVER
                        ? !is_ever_true
                        : !sample.expr->is_affine ||
                              (is_ever_true && program_run(&program).integers.low),
                    "seed %llu: isl", (unsigned long long)seed);
            const enum answer answer = solver_find(&solver, sample.expr, &witness);
            REQUIRE(is_ever_true
                        ? answer == ANSWER_SOMETIMES && sample.values[index_of(&box, witness)] == 1
                        : answer == ANSWER_NEVER,
                    "seed %llu", (unsigned long long)seed);
            asked++;
            proved_by_isl += alone == ANSWER_NEVER;
        }
        solver_free(&solver);
        arena_free(&box.arena);
    }
    assert_true(asked > SEEDS / 8 && proved_by_isl > 0);
}

static void narrowing_keeps_the_answer(void **state) {
    (void)state;
    size_t narrowed = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct expr_box box;
        struct sampled_expr sample;
        struct solver solver = {0};
        expr_box_start(&box, seed);
        random_condition(&box, 2, &sample);
        const struct expr *a = box.symbols[0];
        const int64_t edge = box.lows[0] + prng_between(&box.prng, 0, BOX_SIDE - 1);
        const struct expr *parts[] = {
            expr_at_least(a, edge), expr_at_most(a, edge), expr_not(expr_is(a, edge)),
            expr_is(expr_modulo(expr_plus(a, edge), 3), (int64_t)(seed % 3)),
            expr_equal(expr_plus(a, box.lows[1] - edge), box.symbols[1])};
        const struct expr *part = parts[prng_below(&box.prng, COUNT_OF(parts))];
        bool is_defined = sample.expr != NULL;
        bool is_ever_true = false;
        for (size_t i = 0; i < BOX_POINTS; i++) {
            struct binding items[BOX_SYMBOLS];
            is_defined &= !isnan(sample.values[i]);
            is_ever_true |=
                sample.values[i] == 1 && expr_evaluate(part, expr_box_point(&box, i, items)).low;
        }
        const struct expr *rest =
            is_defined ? narrow_conjunction(expr_and(part, sample.expr)).rest : NULL;
        REQUIRE(!rest || solver_find(&solver, rest, NULL) ==
                             (is_ever_true ? ANSWER_SOMETIMES : ANSWER_NEVER),
                "seed %llu", (unsigned long long)seed);
        narrowed += rest != NULL;
        solver_free(&solver);
        arena_free(&box.arena);
    }
    assert_true(narrowed > SEEDS / 20);
}

/* So small a box is searched before this step is reached, so it too is asked apart. */
static void a_conjunction_refutes_itself_only_if_it_is_never_true(void **state) {
    (void)state;
    size_t refuted = 0;
    for (uint64_t seed = 0; seed < 4 * (uint64_t)SEEDS; seed++) {
        struct expr_box box;
        struct sampled_expr sample;
        expr_box_start(&box, seed);
        random_condition(&box, 1 + seed % 3, &sample);
        const size_t which = prng_below(&box.prng, BOX_SYMBOLS);
        const int64_t edge = box.lows[which] + prng_between(&box.prng, 0, BOX_SIDE - 1);
        const struct expr *part =
            (seed % 2 ? expr_at_least : expr_at_most)(box.symbols[which], edge);
        const struct expr *both = expr_and(part, sample.expr);
        const bool is_refuted =
            both && both->kind == EXPR_AND && extent_given(both, both).integers.high == 0;
        for (size_t i = 0; is_refuted && i < BOX_POINTS; i++) {
            struct binding items[BOX_SYMBOLS];
            REQUIRE(sample.values[i] != 1 ||
                        !expr_evaluate(part, expr_box_point(&box, i, items)).low,
                    "seed %llu", (unsigned long long)seed);
        }
        refuted += is_refuted;
        arena_free(&box.arena);
    }
    assert_true(refuted > SEEDS / 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_ranges_are_decided_with_the_least_witness),
        cmocka_unit_test(answers_agree_with_every_point),
        cmocka_unit_test(a_conjunction_refutes_itself_only_if_it_is_never_true),
        cmocka_unit_test(narrowing_keeps_the_answer)};
    return cmocka_run_group_tests_name("solver", tests, NULL, NULL);
}

#else

int main(void) {
    print_message("The solver's tests are skipped: this build has no isl (libisl-dev).\n");
    return 0;
}

#endif
