/* A spec's "values", "opt" and "constraints", through all that reads or writes a spec. */
#include "base/buffer.h"
#include "support/prng.h"
#include "support/specs.h"
#include "support/unit.h"

#include <inttypes.h>

#define LIMITED(axes, dims, constraints)                                                           \
    "{'dynamic_shapes': {'x': [" axes "]}, 'dims': {" dims "}, 'constraints': [" constraints "]}"
#define BOTH DIM("b", 2, 8, "") "," DIM("n", 2, 64, "")
#define UNDER(constraint) LIMITED("'b', 'n'", BOTH, "'" constraint "'")
#define N_WITH(fields) "'n': {'min': 2, 'max': 64, 'derived': [], " fields "}"
#define HAVING(fields) SPEC("{'x': ['n']}", N_WITH(fields))

static void names_each_fault_at_its_place(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {HAVING("'values': 3"), "wrong-type", "/dims/n/values"},
        {HAVING("'values': [2, 4.0, 64]"), "wrong-type", "/dims/n/values/1"},
        {HAVING("'values': [2, 99999999999999999999]"), "bad-range", "/dims/n/values/1"},
        {HAVING("'values': []"), "bad-range", "/dims/n/values"},
        {HAVING("'values': [2, 8, 8, 64]"), "bad-range", "/dims/n/values"},
        {HAVING("'values': [64, 2]"), "bad-range", "/dims/n/values"},
        {HAVING("'values': [4, 64]"), "bad-range", "/dims/n/values"},
        {HAVING("'values': [2, 65], 'opt': 3"), "bad-range", "/dims/n/values"},
        {HAVING("'values': [2, 64], 'opt': 3"), "bad-range", "/dims/n/opt"},
        {HAVING("'opt': 65"), "bad-range", "/dims/n/opt"},
        {HAVING("'opt': null"), "wrong-type", "/dims/n/opt"},
        {LIMITED("'b', 'n'", BOTH, "7"), "wrong-type", "/constraints/0"},
        {LIMITED("'b'", BOTH, "'b*n <= 99'"), "bad-constraint", "/constraints/0"},
        {UNDER("b*m <= 99"), "unknown-dim", "/constraints/0"},
        {UNDER("b n <= 99"), "expression-syntax", "/constraints/0"},
        {UNDER("<= 99"), "expression-syntax", "/constraints/0"},
        {UNDER("b*n"), "bad-constraint", "/constraints/0"},
        {UNDER("b*n < 99"), "bad-constraint", "/constraints/0"},
        {UNDER("b*n >= 4"), "bad-constraint", "/constraints/0"},
        {UNDER("b <= n"), "bad-constraint", "/constraints/0"},
        {UNDER("b <= 9 <= 10"), "bad-constraint", "/constraints/0"},
        {UNDER("b <= 99999999999999999999"), "bad-constraint", "/constraints/0"},
        {UNDER("n - b <= 99"), "bad-constraint", "/constraints/0"},
        {UNDER("n // 2 <= 99"), "bad-constraint", "/constraints/0"},
        {UNDER("n**2 <= 99"), "bad-constraint", "/constraints/0"},
        {UNDER("n - n <= 99"), "bad-constraint", "/constraints/0"},
        {UNDER("b*n <= 3"), "bad-constraint", "/constraints/0"},
        {UNDER("b*n <= -1"), "bad-constraint", "/constraints/0"},
        {UNDER("4611686018427387904*b*n <= 9223372036854775807"), "bad-constraint",
         "/constraints/0"},
        {UNDER("4294967296*b*n*4294967296 <= 99"), "bad-constraint", "/constraints/0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = outcome_of(cases[i][0]);
        size_t errors = 0;
        for (size_t j = 0; j < dynshape_findings_count(outcome.findings); j++) {
            const dynshape_finding *finding = finding_or_fail(outcome.findings, j);
            if (finding->rule->severity == DYNSHAPE_ERROR) {
                REQUIRE(!strcmp(finding->rule->name, cases[i][1]), "%s\n%s", cases[i][0],
                        finding->message);
                assert_string_equal(finding->pointer, cases[i][2]);
                errors++;
            }
        }
        REQUIRE(errors == 1 && !outcome.spec, "%s\ndraws %zu errors", cases[i][0], errors);
        outcome_free(&outcome);
    }
}

static void spells_each_constraint_in_one_way(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {UNDER("n*b<=99"), "b*n <= 99"},
        {UNDER("n + b*2 + n <= 99 "), "2*b + 2*n <= 99"},
        {UNDER("(n + b)*(b + 1) <= 99"), "b + b*b + b*n + n <= 99"},
        {UNDER("-(1 - n) + 0*b <= 99"), "n <= 100"},
        {UNDER("b*(n - 1) + b + 9 <= 99"), "b*n <= 90"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_load_draws(cases[i][0], "torch-extension non-canonical-expression");
        dynshape_spec *spec = spec_or_fail(cases[i][0]);
        assert_string_equal(dynshape_constraint_text(spec, 0), cases[i][1]);
        assert_null(dynshape_constraint_text(spec, 1));
        dynshape_spec_free(spec);
    }
}

static void a_builder_states_them_and_getters_return_them(void **state) {
    (void)state;
    static const int64_t listed[] = {2, 16, 64};
    dynshape_builder *builder = NULL;
    dynshape_spec *spec = NULL;
    assert_int_equal(dynshape_builder_new(&builder), DYNSHAPE_OK);
    dynshape_add_constraint(builder, "n*b <= 100");
    dynshape_add_constraint(builder, "b*n <= 100");
    dynshape_add_dim(builder, "b", 2, 8);
    dynshape_add_dim(builder, "n", 2, 64);
    dynshape_set_dim_values(builder, "n", listed, COUNT_OF(listed));
    dynshape_set_dim_opt(builder, "n", 16);
    dynshape_begin_dict(builder, NULL);
    dynshape_begin_tensor(builder, "x");
    dynshape_add_axis(builder, "b");
    dynshape_add_axis(builder, "n");
    dynshape_end(builder);
    dynshape_end(builder);
    assert_int_equal(dynshape_builder_finish(builder, NULL, &spec), DYNSHAPE_OK);
    assert_spec_is(spec, LIMITED("'b', 'n'",
                                 DIM("b", 2, 8, "") "," N_WITH("'values': [2, 16, 64], 'opt': 16"),
                                 "'b*n <= 100'"));
    size_t count = 0;
    int64_t opt = 0;
    assert_null(dynshape_dim_values(spec, 0, &count));
    assert_memory_equal(dynshape_dim_values(spec, 1, &count), listed, sizeof listed);
    assert_int_equal(count, COUNT_OF(listed));
    assert_false(dynshape_dim_opt(spec, 0, &opt));
    assert_true(dynshape_dim_opt(spec, 1, &opt));
    assert_int_equal(opt, 16);
    assert_int_equal(dynshape_dim_effective_range(spec, 1).max, 16);
    dynshape_spec_free(spec);
    dynshape_builder_free(builder);

    assert_int_equal(dynshape_builder_new(&builder), DYNSHAPE_OK);
    dynshape_set_dim_opt(builder, "undeclared", 4);
    assert_int_equal(dynshape_builder_finish(builder, NULL, &spec), DYNSHAPE_MISUSE);
    dynshape_builder_free(builder);
}

static bool takes(const dynshape_spec *spec, const int64_t *sizes, size_t rank) {
    int64_t bindings[4];
    struct buffer json = {0};
    for (size_t i = 0; i < rank; i++) {
        buffer_format(&json, "%s%" PRId64, i ? ", " : "{'x': [", sizes[i]);
    }
    buffer_string(&json, "]}");
    dynshape_inputs *inputs = inputs_or_fail(json.bytes);
    const bool fits = dynshape_fits(spec, &(dynshape_shape){sizes, rank}, bindings);
    assert_int_equal(dynshape_check(spec, inputs, 0, NULL, NULL) == DYNSHAPE_OK, fits);
    dynshape_inputs_free(inputs);
    buffer_free(&json);
    return fits;
}

static void a_product_past_64_bits_neither_wraps_nor_hides_a_zero(void **state) {
    (void)state;
    dynshape_spec *spec = spec_or_fail(LIMITED(
        "'a', 'b', 'c'", DIM("a", 0, null, "") "," DIM("b", 0, null, "") "," DIM("c", 0, null, ""),
        "'a*b*c <= 9'"));
    const int64_t huge = INT64_C(1) << 32;
    assert_false(takes(spec, (const int64_t[]){huge, huge, 1}, 3));
    assert_true(takes(spec, (const int64_t[]){huge, huge, 0}, 3));
    assert_int_equal(dynshape_dim_effective_range(spec, 0).max, DYNSHAPE_UNBOUNDED);
    dynshape_spec_free(spec);
}

/* x is [a, 2*b + 1, a + b], under p*a*b + q*a + r*b <= bound. */
struct budget {
    int64_t p, q, r, bound, a_min;
    unsigned b_values; /* a bit for each of 1..8 */
};

static bool allows(struct budget budget, int64_t a, int64_t b) {
    return a >= budget.a_min && a <= 9 && (budget.b_values >> b & 1) &&
           budget.p * a * b + budget.q * a + budget.r * b <= budget.bound;
}

static dynshape_spec *spec_of(struct budget budget, int64_t a_opt) {
    struct buffer json = {0};
    buffer_format(&json,
                  "{'dynamic_shapes': {'x': ['a', '2*b + 1', 'a + b']}, 'sums': ['a + b'], "
                  "'constraints': ['%" PRId64 "*a*b + %" PRId64 "*a + %" PRId64 "*b <= %" PRId64
                  "'], 'dims': {'a': {'min': %" PRId64 ", 'max': 9, 'derived': [], 'opt': %" PRId64
                  "}, 'b': {'min': 1, 'max': 8, 'derived': ['2*b + 1'], 'values': [1",
                  budget.p, budget.q, budget.r, budget.bound, budget.a_min, a_opt);
    for (unsigned b = 2; b <= 8; b++) {
        if (budget.b_values >> b & 1) {
            buffer_format(&json, ", %u", b);
        }
    }
    buffer_string(&json, "]}}}");
    dynshape_spec *spec = spec_or_fail(json.bytes);
    buffer_free(&json);
    return spec;
}

static void assert_tuned_within(const dynshape_spec *spec, struct budget budget, int64_t a_opt) {
    char *flags = NULL;
    assert_int_equal(dynshape_emit(spec, DYNSHAPE_TARGET_TRTEXEC, NULL, NULL, &flags), DYNSHAPE_OK);
    char *at = strstr(flags, "--optShapes=x:") + strlen("--optShapes=x:");
    const int64_t a = strtoll(at, &at, 10);
    const int64_t b = strtoll(at + 1, &at, 10) / 2;
    REQUIRE(allows(budget, a, b), "%s", flags);
    REQUIRE(a == a_opt || !allows(budget, a_opt, 1), "%s", flags);
    dynshape_free(flags);
}

static void verdicts_ranges_and_tuning_agree_with_enumeration(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 150; seed++) {
        struct prng prng = {seed};
        struct budget budget = {0};
        budget.p = prng_between(&prng, 0, 2);
        budget.q = prng_between(&prng, 0, 2);
        budget.r = prng_between(&prng, 1, 3);
        budget.a_min = prng_between(&prng, 0, 2);
        budget.bound = prng_between(&prng, 11, 60);
        budget.b_values = ((unsigned)prng_below(&prng, 256) << 1) | 0x102;
        const int64_t a_opt = prng_between(&prng, 2, 9);
        dynshape_spec *spec = spec_of(budget, a_opt);
        int64_t greatest[3] = {0};
        for (int64_t a = 0; a <= 10; a++) {
            for (int64_t b = 0; b <= 9; b++) {
                const int64_t sizes[] = {a, 2 * b + 1, a + b};
                assert_int_equal(takes(spec, sizes, 3), allows(budget, a, b));
                for (size_t i = 0; i < 3 && allows(budget, a, b); i++) {
                    greatest[i] = sizes[i] > greatest[i] ? sizes[i] : greatest[i];
                }
            }
        }
        const dynshape_node *x = dynshape_node_child(dynshape_spec_tree(spec), 0);
        for (size_t i = 0; i < 3; i++) {
            const int64_t max = dynshape_axis_effective_range(spec, dynshape_node_axis(x, i)).max;
            assert_true(i == 2 ? max >= greatest[i] : max == greatest[i]);
        }
        assert_tuned_within(spec, budget, a_opt);
        dynshape_spec_free(spec);
    }
}

static void a_draft_keeps_them_and_its_example_must_fit(void **state) {
    (void)state;
    static const char *const examples[] = {"{'x': [2, 16]}", "{'x': [2, 15]}", "{'x': [8, 16]}"};
    char *draft = with_double_quotes(
        LIMITED("'b', 'n'", "'b': {'min': 2, 'max': 8}, 'n': {'values': [2, 16, 64], 'opt': 16}",
                "'n*b <= 100'"));
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        dynshape_inputs *example = inputs_or_fail(examples[i]);
        dynshape_spec *spec = NULL;
        assert_int_equal(
            dynshape_complete_draft(draft, strlen(draft), NULL, example, 0, NULL, &spec),
            i ? DYNSHAPE_INVALID : DYNSHAPE_OK);
        if (!i) {
            assert_spec_is(
                spec, LIMITED("'b', 'n'",
                              DIM("b", 2, 8, "") "," N_WITH("'values': [2, 16, 64], 'opt': 16"),
                              "'b*n <= 100'"));
        }
        dynshape_spec_free(spec);
        dynshape_inputs_free(example);
    }
    free(draft);
}

static void refining_keeps_them_or_refuses(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"b = 4", LIMITED("4, 'n'", N_WITH("'values': [2, 6, 16, 64], 'opt': 6"), "'4*n <= 200'")},
        {"n = 16", LIMITED("'b', 16", DIM("b", 2, 8, ""), "'16*b <= 200'")},
        {"n = Dim('n', min=7, max=20)", LIMITED("'b', 16", DIM("b", 2, 8, ""), "'16*b <= 200'")},
        {"n = 16\nb = 4", SPEC("{'x': [4, 16]}", "")},
        {"_n = Dim('_n', min=1, max=99)\nn = 4*_n",
         LIMITED(
             "'b', '4*_n'",
             "'_n': {'min': 4, 'max': 16, 'derived': ['4*_n'], 'values': [4, 16], 'opt': 4}," DIM(
                 "b", 2, 8, ""),
             "'4*_n*b <= 200'")},
        {"n = b",
         LIMITED("'b', 'b'", "'b': {'min': 2, 'max': 6, 'derived': [], 'values': [2, 6], 'opt': 6}",
                 "'b*b <= 200'")},
        {"n = 64\nb = 4", NULL},
        {"n = 5", NULL},
        {"n = Dim('n', min=7, max=15)", NULL},
        {"n = b - 1", NULL}};
    dynshape_spec *spec = spec_or_fail(
        LIMITED("'b', 'n'", DIM("b", 2, 8, "") "," N_WITH("'values': [2, 6, 16, 64], 'opt': 6"),
                "'b*n <= 200'"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer log = {0};
        dynshape_spec *refined = NULL;
        buffer_format(&log, "Suggested fixes:\n%s\n", cases[i][0]);
        const dynshape_status status =
            dynshape_refine(spec, log.bytes, log.length, NULL, NULL, &refined, NULL);
        REQUIRE(status == (cases[i][1] ? DYNSHAPE_OK : DYNSHAPE_INVALID), "%s", log.bytes);
        if (cases[i][1]) {
            assert_spec_is(refined, cases[i][1]);
        }
        dynshape_spec_free(refined);
        buffer_free(&log);
    }
    dynshape_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_each_fault_at_its_place),
        cmocka_unit_test(spells_each_constraint_in_one_way),
        cmocka_unit_test(a_builder_states_them_and_getters_return_them),
        cmocka_unit_test(a_product_past_64_bits_neither_wraps_nor_hides_a_zero),
        cmocka_unit_test(verdicts_ranges_and_tuning_agree_with_enumeration),
        cmocka_unit_test(a_draft_keeps_them_and_its_example_must_fit),
        cmocka_unit_test(refining_keeps_them_or_refuses),
    };
    return cmocka_run_group_tests_name("constraints", tests, NULL, NULL);
}
