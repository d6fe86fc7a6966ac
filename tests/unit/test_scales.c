/* Sizes scaled in single precision, held against the machine's own arithmetic. */
#include "support/unit.h"
#include "symbolic/substitute.h"

#include <math.h>

static const struct expr *scaled(const struct expr *size, float scale, enum expr_kind rounding) {
    return real_round(real_single(real_multiply(size, expr_real(size->algebra, scale))), rounding);
}

/* Returns whether the result is free of floating point. */
static bool check_scale(float scale, int64_t step, int64_t most) {
    struct arena arena = {0};
    struct algebra algebra = {.arena = &arena};
    const struct expr *n = expr_symbol(&algebra, "n", ROLE_DIM, (struct interval){-most, most});
    const struct expr *size = expr_times(expr_plus(n, 1), step);
    const struct expr *down = scaled(size, scale, EXPR_FLOOR);
    const struct expr *up = scaled(size, scale, EXPR_CEIL);
    const int64_t starts[] = {-most, -60, most / 2, most - 119};
    struct bindings point = {0};
    for (size_t i = 0; down->is_affine && i < 120 * sizeof starts / sizeof *starts; i++) {
        const int64_t value = starts[i / 120] + (int64_t)(i % 120);
        const float product = (float)((double)((value + 1) * step) * scale);
        bind_symbol(&point, n, expr_integer(&algebra, value));
        REQUIRE(expr_evaluate(down, point).low == (int64_t)floorf(product) &&
                    expr_evaluate(up, point).low == (int64_t)ceilf(product),
                "%.9g times %lld*(%lld + 1)", (double)scale, (long long)step, (long long)value);
    }
    const bool is_affine = down->is_affine;
    arena_free(&arena);
    return is_affine;
}

static void a_decimal_scale_becomes_a_quotient_only_where_that_is_exact(void **state) {
    (void)state;
    assert_true(check_scale(0.7F, 1, 1 << 20));
    assert_true(check_scale(0.1F, 16, 1 << 18));
    assert_false(check_scale(0.7F, 1, 1 << 22));
    assert_false(check_scale(0.53F, 1, 4096));
}

static void every_small_ratio_rounds_as_the_machine_does(void **state) {
    (void)state;
    for (int q = 1; q <= 100; q += q < 12 ? 1 : 22) {
        for (int p = 1; p <= 2 * q; p++) {
            const float scale = (float)p / (float)q;
            check_scale(scale, 1, (1 << 23) / p - 1);
            check_scale(scale, 1, (1 << 24) / p);
            check_scale(nextafterf(scale, 0), 1, 4096);
            check_scale(-scale, 6, 4096);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_decimal_scale_becomes_a_quotient_only_where_that_is_exact),
        cmocka_unit_test(every_small_ratio_rounds_as_the_machine_does)};
    return cmocka_run_group_tests_name("scales", tests, NULL, NULL);
}
