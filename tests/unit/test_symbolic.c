/* The normal form, bounds, printing and parsing: tables of examples, then random expressions held
 * against plain arithmetic. */
#include "base/text.h"
#include "support/random_expr.h"
#include "support/unit.h"
#include "symbolic/parse.h"
#include "symbolic/print.h"
#include "symbolic/substitute.h"

#include <math.h>

#ifndef SEEDS
#define SEEDS 1500
#endif

struct example {
    const char *text;
    const char *normal; /* "?" if it must not be understood */
};

/* h and w are in 1..4096, n in 0.., and z is any integer. */
static void check_examples(const struct expr *(*parse)(struct expr_reader *, const char *),
                           const struct example *examples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct arena arena = {0};
        struct algebra algebra = {.arena = &arena};
        const struct expr *symbols[5] = {0};
        symbols[0] = expr_symbol(&algebra, "h", ROLE_DIM, (struct interval){1, 4096});
        symbols[1] = expr_symbol(&algebra, "w", ROLE_DIM, (struct interval){1, 4096});
        symbols[2] = expr_symbol(&algebra, "n", ROLE_DIM, EVERY_SIZE);
        symbols[3] = expr_symbol(&algebra, "z", ROLE_DIM, EVERY_INTEGER);
        struct expr_reader reader = {&algebra, read_letter, symbols, NULL};
        struct buffer text = {0};
        expr_write(&text, parse(&reader, examples[i].text));
        REQUIRE(strcmp(buffer_text(&text), examples[i].normal) == 0, "%s gives %s, not %s",
                examples[i].text, buffer_text(&text), examples[i].normal);
        buffer_free(&text);
        arena_free(&arena);
    }
}

static void python_comes_out_as_a_person_would_write_it(void **state) {
    (void)state;
    static const struct example examples[] = {
        {"w + h + h - 1", "2*h + w - 1"},
        {"10 - h", "10 - h"},
        {"(h + 1)*(w - 1)", "w + h*w - h - 1"},
        {"h // 2 // 2 // 2", "h // 8"},
        {"((h - 1) // 2 + 1 - 1) // 2 + 1", "(h + 3) // 4"},
        {"2*(h // 8)", "2*(h // 8)"},
        {"(8*h + 3) // 2", "4*h + 1"},
        {"-(-h // 7)", "(h + 6) // 7"},
        {"h + (7 - h % 7) % 7", "7*((h + 6) // 7)"},
        {"h % 8 == 0", "h % 8 == 0"},
        {"(16*h) % 8", "0"},
        {"(h*w*12) // (w*4)", "3*h"},
        {"((h + 1)*(w + 2)) // (w + 2)", "h + 1"},
        {"(h*w*4) % (w*6) == 0", "(2*h) % 3 == 0"},
        {"h*w == 64*w", "h == 64"},
        {"n*h == n*w", "h == w or n == 0"},
        {"h*w >= h", "1"},
        {"h // 4 <= h // 2", "1"},
        {"h // 4 >= 2", "h >= 8"},
        {"h < 5", "h <= 4"},
        {"not (h != 3)", "h == 3"},
        {"1 <= h <= 9", "h <= 9"},
        {"min(h, 5000)", "h"},
        {"min(min(h, w), w)", "min(h, w)"},
        {"min(n, 9223372036854775807) >= 0", "1"},
        {"h if h < w else w", "min(h, w)"},
        {"0 if n == 0 else n", "n"},
        {"3 if h > 8 else w", "3 if h >= 9 else w"},
        {"abs(z) >= 0", "1"},
        {"z & 7", "z % 8"},
        {"h**2", "h*h"},
        {"floor(f32(f32(h)*0.5))", "h // 2"},
        {"math.ceil(h / 7)", "(h + 6) // 7"},
        {"trunc(f32(h / w))", "h // w"},
        {"math.trunc(torch.sym_float(h)*0.3)", "floor(h*0.3)"},
        {"floor(f32(n))", "floor(f32(n))"},
        {"trunc(math.sqrt(4*h*h))", "2*h"},
        {"Piecewise((1, h > 2), (w, True))", "1 if h >= 3 else w"},
        {"h // 0", "?"},
        {"9223372036854775807*2", "?"},
        {"h and w", "?"},
        {"math.log2(h)", "?"},
        {"(h", "?"},
        {"", "?"}};
    check_examples(parse_python, examples, COUNT_OF(examples));
}

static void srepr_gives_the_same_forms(void **state) {
    (void)state;
    static const struct example examples[] = {
        {"Add(Mul(Integer(2), Symbol('h', positive=True, integer=True)), Integer(-1))", "2*h - 1"},
        {"GreaterThan(FloorDiv(Symbol('h'), Integer(4)), Integer(2))", "h >= 8"},
        {"Or(Equality(Symbol('h'), Integer(1)), StrictLessThan(Symbol('w'), Integer(3)))",
         "h == 1 or w <= 2"},
        {"TruncToInt(Mul(Float('0.5', precision=53), ToFloat(Symbol('h'))))", "h // 2"},
        {"Piecewise(ExprCondPair(Integer(2), Equality(Symbol('h'), Integer(1))), "
         "ExprCondPair(Symbol('w'), true))",
         "2 if h == 1 else w"},
        {"CeilDiv(Symbol('h'), Integer(2))", "(h + 1) // 2"},
        {"Max(Integer(1), Symbol('n'), Symbol('h'))", "max(h, max(n, 1))"},
        {"IsNonOverlappingAndDenseIndicator(Symbol('h'), Integer(1))", "?"},
        {"Add(Symbol('h')", "?"}};
    check_examples(parse_srepr, examples, COUNT_OF(examples));
}

static void a_cancelled_divisor_is_still_noted(void **state) {
    (void)state;
    struct arena arena = {0};
    struct algebra algebra = {.arena = &arena};
    const struct expr *symbols[] = {expr_symbol(&algebra, "n", ROLE_DIM, EVERY_SIZE), NULL};
    struct expr_reader reader = {&algebra, read_letter, symbols, NULL};
    assert_true(expr_is_constant(parse_python(&reader, "(2*n) // n"), 2));
    assert_ptr_equal(reader.is_defined, expr_not(expr_is(symbols[0], 0)));
    arena_free(&arena);
}

static void check_point(struct expr_box *box, const struct expr *e, size_t point, double truth,
                        uint64_t seed) {
    struct binding items[BOX_SYMBOLS];
    const struct bindings bindings = expr_box_point(box, point, items);
    const int64_t value = (int64_t)truth;
    const struct interval found = expr_evaluate(e, bindings);
    const struct expr *substituted = expr_substitute(e, bindings);
    struct buffer text = {0};
    if (!interval_holds(expr_bounds(e), value) || !interval_holds(found, value) ||
        (found.low != found.high && substituted) ||
        (substituted && !expr_is_constant(substituted, value))) {
        expr_write(&text, e);
        fail_msg("seed %llu: %s is not %lld at point %zu", (unsigned long long)seed,
                 buffer_text(&text), (long long)value, point);
    }
    buffer_free(&text);
}

static void check_trend(struct expr_box *box, const struct sampled_expr *sample, uint64_t seed) {
    const enum trend trend = expr_trend(sample->expr, box->symbols[0]);
    for (size_t point = 1; point < BOX_POINTS; point++) {
        const double rise = sample->values[point] - sample->values[point - 1];
        REQUIRE(point % BOX_SIDE == 0 ||
                    !((rise > 0 && !(trend & TREND_RISES)) || (rise < 0 && !(trend & TREND_FALLS))),
                "seed %llu: the trend is wrong", (unsigned long long)seed);
    }
}

static void normal_form_bounds_and_text_agree_with_arithmetic(void **state) {
    (void)state;
    size_t checked = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct expr_box box;
        struct sampled_expr sample;
        expr_box_start(&box, seed);
        (seed % 3 ? random_integer_expr : random_condition)(&box, 1 + seed % 4, &sample);
        const struct expr *symbols[] = {box.symbols[0], box.symbols[1], box.symbols[2], NULL};
        struct expr_reader reader = {&box.algebra, read_letter, symbols, NULL};
        struct buffer text = {0};
        expr_write(&text, sample.expr);
        const struct expr *reread = parse_python(&reader, buffer_text(&text));
        for (size_t point = seed % 5; sample.expr && point < BOX_POINTS; point += 5) {
            if (!isnan(sample.values[point])) {
                REQUIRE(reread || !expr_is_printable(sample.expr), "seed %llu: %s does not parse",
                        (unsigned long long)seed, buffer_text(&text));
                check_point(&box, sample.expr, point, sample.values[point], seed);
                check_point(&box, reread ? reread : sample.expr, point, sample.values[point], seed);
                checked++;
            }
        }
        check_trend(&box, &sample, seed);
        buffer_free(&text);
        arena_free(&box.arena);
    }
    assert_true(checked > (size_t)SEEDS * BOX_POINTS / 8);
}

static void a_preimage_holds_exactly_the_solutions(void **state) {
    (void)state;
    struct prng prng = {1};
    for (size_t round = 0; round < SEEDS; round++) {
        const struct interval image = {prng_between(&prng, -20, 20), prng_between(&prng, -20, 20)};
        const int64_t coefficient = prng_between(&prng, 1, 7);
        const int64_t constant = prng_between(&prng, -20, 20);
        const struct interval found = interval_preimage(image, coefficient, constant);
        for (int64_t x = -45; x <= 45; x++) {
            assert_int_equal(interval_holds(found, x),
                             interval_holds(image, coefficient * x + constant));
        }
    }
    const struct interval wide = interval_preimage((struct interval){0, INT64_MAX - 1}, 2, -4);
    assert_int_equal(wide.low, 2);
    assert_int_equal(wide.high, INT64_MAX / 2 + 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(python_comes_out_as_a_person_would_write_it),
        cmocka_unit_test(srepr_gives_the_same_forms),
        cmocka_unit_test(a_cancelled_divisor_is_still_noted),
        cmocka_unit_test(normal_form_bounds_and_text_agree_with_arithmetic),
        cmocka_unit_test(a_preimage_holds_exactly_the_solutions)};
    return cmocka_run_group_tests_name("symbolic", tests, NULL, NULL);
}
