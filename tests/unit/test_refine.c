#include "base/buffer.h"
#include "support/prng.h"
#include "support/specs.h"
#include "support/unit.h"

#include <dynshape/refine.h>

#define HEADING "Suggested fixes:\n  "
#define AND "\n  "
#define ONE(min, max) SPEC("[['n']]", DIM("n", min, max, ""))
#define PAIR SPEC("[['a'], ['b']]", DIM("a", 0, 64, "") "," DIM("b", 0, 99, ""))
#define DOUBLED SPEC("[['2*k - 2', 'k']]", DIM("k", 1, 50, "'2*k - 2'"))
#define SUM                                                                                        \
    SPEC_WITH_SUMS("[['p', 's', 'p + s']]", DIM("p", 0, 64, "") "," DIM("s", 1, 8, ""), "'p + s'")
#define SIZES(list) SPEC("[" list "]", "")

static struct outcome refine_bytes(const char *quoted, const char *log, size_t length) {
    dynshape_spec *spec = spec_or_fail(quoted);
    struct outcome outcome = {.findings = findings_or_fail()};
    char *changes = NULL;
    outcome.status =
        dynshape_refine(spec, log, length, "log", outcome.findings, &outcome.spec, &changes);
    assert_int_equal(changes != NULL, outcome.status == DYNSHAPE_OK);
    dynshape_free(changes);
    dynshape_spec_free(spec);
    return outcome;
}

static void assert_refines(const char *spec, const char *log, const char *rules,
                           const char *expected) {
    struct outcome outcome = refine_bytes(spec, log, strlen(log));
    assert_outcome(&outcome, rules, log);
    assert_spec_is(outcome.spec, expected);
    outcome_free(&outcome);
}

static void suggestions_are_applied(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {ONE(1, 64), HEADING "n = 8", SIZES("[8]")},
        {ONE(1, 64), HEADING "n = Dim('n', min=4, max=100)", ONE(4, 100)},
        {ONE(1, 64), HEADING "n = Dim('n', max=9)", ONE(1, 9)},
        {ONE(1, null), HEADING "n = Dim('n', min=4)", ONE(4, null)},
        {ONE(1, 64), HEADING "n = Dim('n')", ONE(1, 64)},
        {ONE(1, 64), HEADING "n = Dim('n', min=64)", SIZES("[64]")},
        {ONE(1, 64), HEADING "n = Dim('n', max=9)\n" HEADING "n = Dim('n', max=20)", ONE(1, 9)},
        {ONE(0, null), HEADING "_n = Dim('_n', min=1, max=oo)" AND "n = 4*_n",
         SPEC("[['4*_n']]", DIM("_n", 1, null, "'4*_n'"))},
        {ONE(6, 64), HEADING "n = 4*_n - 1" AND "_n = Dim('_n')",
         SPEC("[['4*_n - 1']]", DIM("_n", 2, 16, "'4*_n - 1'"))},
        {PAIR, HEADING "b = a + 1" AND "a = 2*_a" AND "_a = Dim('_a', min=1, max=5)",
         SPEC("[['2*_a'], ['2*_a + 1']]", DIM("_a", 1, 5, "'2*_a', '2*_a + 1'"))},
        {PAIR, HEADING "b = a - 3", SPEC("[['a'], ['a - 3']]", DIM("a", 3, 64, "'a - 3'"))},
        {PAIR, HEADING "b = a + 1" AND "b = 8", SIZES("[7], [8]")},
        {PAIR, HEADING "b = 2*a" AND "b = Dim('b', min=3, max=999)",
         SPEC("[['a'], ['2*a']]", DIM("a", 2, 64, "'2*a'"))},
        {DOUBLED, HEADING "k = 4", SIZES("[6, 4]")},
        {DOUBLED, HEADING "2*k - 2 = 6", SIZES("[6, 4]")},
        {DOUBLED, HEADING "2*k - 2 = Dim('2*k - 2', min=3, max=11)",
         SPEC("[['2*k - 2', 'k']]", DIM("k", 3, 6, "'2*k - 2'"))},
        {SUM, HEADING "s = 2", SPEC("[['p', 2, 'p + 2']]", DIM("p", 0, 64, "'p + 2'"))},
        {SUM, HEADING "p = s + 1",
         SPEC("[['s + 1', 's', '2*s + 1']]", DIM("s", 1, 8, "'2*s + 1', 's + 1'"))},
        {"{'$schema': 's', 'dynamic_shapes': {'x': ['n', '_DimHint.AUTO(max=4)', null], 'i': "
         "'_DimHint.DYNAMIC'}, 'dims': {" DIM("n", 0, 9, "") "," DIM("spare", 0, 9, "") "}}",
         HEADING "n = 8",
         "{'$schema': 's', 'dynamic_shapes': {'x': [8, '_DimHint.AUTO(max=4)', null], 'i': "
         "'_DimHint.DYNAMIC'}, 'dims': {}}"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refines(cases[i][0], cases[i][1], "", cases[i][2]);
    }
}

static void suggestions_are_found_in_any_log(void **state) {
    (void)state;
    static const char *const logs[] = {
        "Suggested fixes:\na = 3\nb = 4",
        "9:59 Suggested fixes:\r\n10:00   a = 3\r\n10:00   b = 4 \r\n10:00 \r\n10:01 c = 5\r\n",
        "E   Suggested fixes:\nE     a = 3\nE     b = 4\nstatus = 1\n",
        "\033[1mSuggested\033[0m fixes:\033[0m\n  a = \033[1;36m3\033[0m\n\033[31m  b = 4\033[0m",
        "Suggested fixes:\r\r\n  a = 3\r\r\n  b = 4\r\r\n\r\r\nc = 5",
        "#9 1.5 Suggested fixes:\n#9 1.5   a = 3\n#9 1.6   b = 4\n#9 ERROR",
        "# rank = 0 Suggested fixes:\n# rank = 0   a = 3\n# rank = 0   b = 4",
        HEADING "# so that c = 5" AND "a = 3  # 2 <= a" AND "b = 4",
        HEADING "a = 3" AND "b = 4\n\nagain\n" HEADING "a = 3" AND "b = 4",
        "split(\"Suggested fixes:\")\n  c = 5\n" HEADING "a = 3\n\xFF\n" HEADING "b = 4"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        assert_refines(PAIR, logs[i], "", SIZES("[3], [4]"));
    }
}

static void other_output_does_not_end_a_block(void **state) {
    (void)state;
    static const char *const logs[] = {
        HEADING "a = 3\n\n\n  b = 4",
        HEADING "a = 3\nUserWarning: slow\nloss = 0.5\n  b = 4",
        "Suggested fixes:\nstep 1: loss = 0.5\n  a = 3\n  b = 4",
        "E   Suggested fixes:\nE     a = 3\nE\nE     b = 4",
        "9.9   Suggested fixes:\n9.9     a = 3\n10.0    b = 4",
        "[rank0]: " HEADING "a = 3" AND "b = 4",
        "[rank0]: Suggested fixes:\n[rank0]:   a = 3\n[rank1]:   lr = 5\nNCCL\n[rank0]:   b = 4",
        "[rank1]: Suggested fixes:\n[rank10]: Suggested fixes:\n[rank1]:   a = 3\n[rank1]: "
        "The error above occurred\n[rank10]:   a = 3\n[rank10]:   b = 4",
        "(W pid=7) Suggested fixes:\n(W pid=8)   c = 1\n(W pid=7)   a = 3\n(W pid=7)   b = 4",
        "Suggested fixes:\n\xC2\xA0\xC2\xA0"
        "a = 3\n\xC2\xA0 b = 4",
        HEADING "a = 3" AND "b = 4\nTraceback:\n    a = 5\nstep 1: b = 6\n  lr = 7"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        assert_refines(PAIR, logs[i], "", SIZES("[3], [4]"));
    }
}

static void an_error_on_one_line_is_read(void **state) {
    (void)state;
    static const char *const logs[] = {
        "{\"e\": \"(n)!\\nSuggested fixes:\\n  n = Dim('n', max=9)\", \"x\": \"\\n  n = 2\"}",
        "UserError(\"Suggested fixes:\\n  n = Dim('n', max=9)\\n\\nThe error above\\n  n = 2\")",
        "UserError('\"x\"\\nSuggested fixes:\\n  n = Dim(\\'n\\', max=9)')"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        assert_refines(ONE(1, 64), logs[i], "", ONE(1, 9));
    }
}

static void the_forms_of_every_version_are_read(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {ONE(1, 64), HEADING "n = None  # 4", SIZES("[4]")},
        {ONE(1, 64), HEADING "n = Dim('n', min=4, max=9223372036854775806)", ONE(4, 64)},
        {ONE(1, 64), HEADING "n = Dim('n', min=7/2, max=101/2)", ONE(4, 50)},
        {ONE(1, 64), HEADING "n = Dim('n', min=-1, max=8)", ONE(0, 8)},
        {ONE(0, null), HEADING "_n = Dim('_n', min=2, max=2305843009213693952)" AND "n = 4*_n - 3",
         SPEC("[['4*_n - 3']]", DIM("_n", 2, null, "'4*_n - 3'"))}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refines(cases[i][0], cases[i][1], "", cases[i][2]);
    }
}

static void what_is_left_out_draws_one_warning(void **state) {
    (void)state;
    static const char *const logs[] = {
        HEADING "n = 8" AND "L['z'].size()[0] = n",
        HEADING "L['z']['a b'][0].size()[1] = 2*n + 1" AND "n = 8",
        HEADING "n = 8\n\n  c = 5",
        HEADING "n = 8\nconfig:\n  n = 16\n  n = 32",
        HEADING "n = 8\n\nThe error above occurred\n  n = Dim('n', max=4)",
        "[rank0]: Suggested fixes:\n[rank0]:   n = 8\n[rank1]:   n = 9"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        assert_refines(ONE(1, 64), logs[i], "skipped-fix", SIZES("[8]"));
    }
}

static void a_refusal_names_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {HEADING "b = 32 - a", "makes \"b\" shrink as \"a\" grows"},
        {HEADING "b = -2*a + 32", "makes \"b\" shrink as \"a\" grows"},
        {HEADING "a = 3\n\n  b = 32 - a", "shrink"},
        {HEADING "b = a + c", "more than one"},
        {HEADING "b = a//2", "not a whole multiple"},
        {HEADING "b = a**2", "not a whole multiple"},
        {HEADING "b = None", "does not give the size"},
        {HEADING "b = Dim('b', max=1/0)", "cannot read"},
        {HEADING "a = 3\n\n  b = Dim('b', ma", "cannot read"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = refine_bytes(PAIR, cases[i][0], strlen(cases[i][0]));
        assert_outcome(&outcome, "bad-fix", cases[i][0]);
        const char *message = finding_or_fail(outcome.findings, 0)->message;
        REQUIRE(strstr(message, cases[i][1]), "%s for %s", message, cases[i][0]);
        outcome_free(&outcome);
    }
}

static void utf16_is_read_without_a_warning(void **state) {
    (void)state;
    static const char log[] = HEADING "n = 8\r\n";
    char wide[2 * sizeof log] = "\xFF\xFE";
    for (size_t i = 0; log[i]; i++) {
        wide[2 + 2 * i] = log[i];
    }
    struct outcome outcome = refine_bytes(ONE(1, 64), wide, sizeof wide);
    assert_outcome(&outcome, "", "UTF-16");
    assert_spec_is(outcome.spec, SIZES("[8]"));
    outcome_free(&outcome);
}

static void pinning_at_0_or_1_warns_once(void **state) {
    (void)state;
    assert_refines(ONE(1, 64), HEADING "n = 1\n" HEADING "n = 1", "specializing-fix", SIZES("[1]"));
    assert_refines(ONE(1, 64), HEADING "n = 0", "specializing-fix", SIZES("[0]"));
}

static void bad_suggestions_are_refused_at_their_line(void **state) {
    (void)state;
    static const struct {
        const char *spec;
        const char *log;
        size_t line;
    } cases[] = {{PAIR, "", 0},
                 {PAIR, HEADING "none", 0},
                 {PAIR, HEADING "a = 3" AND "c = 4", 3},
                 {PAIR, HEADING "a = 2*c", 2},
                 {PAIR, HEADING "c = Dim('c', max=4)", 2},
                 {PAIR, HEADING "a = Dim('b', max=4)", 2},
                 {PAIR, HEADING "a = Dim('a', ma", 2},
                 {PAIR, HEADING "a = 3" AND "b =", 3},
                 {PAIR, HEADING "a = -3", 2},
                 {PAIR, HEADING "a = b//2", 2},
                 {PAIR, HEADING "a = print(1)", 2},
                 {PAIR, HEADING "a + b = 4", 2},
                 {PAIR, HEADING "a = 99999999999999999999", 2},
                 {PAIR, HEADING "a = 3" AND "a = 4", 3},
                 {PAIR, HEADING "a = 3" AND "a = Dim('a', min=4)", 3},
                 {PAIR, HEADING "a = Dim('a', min=65)", 2},
                 {PAIR, HEADING "a = a + 1", 2},
                 {PAIR, HEADING "a = b" AND "b = a", 3},
                 {PAIR, HEADING "b = 4611686018427387904*a", 2},
                 {PAIR, HEADING "b = 4611686018427387904*a" AND "a = 2", 2},
                 {DOUBLED, HEADING "2*k - 2 = 7", 2},
                 {DOUBLED, HEADING "k = 9223372036854775807", 2},
                 {PAIR, HEADING "b = a - 5" AND "a = 2", 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = refine_bytes(cases[i].spec, cases[i].log, strlen(cases[i].log));
        assert_outcome(&outcome, "bad-fix", cases[i].log);
        const size_t line = finding_or_fail(outcome.findings, 0)->line;
        REQUIRE(line == cases[i].line, "line %zu for %s", line, cases[i].log);
        outcome_free(&outcome);
    }
}

static void the_order_of_suggestions_does_not_matter(void **state) {
    (void)state;
    struct prng prng = {1};
    for (int round = 0; round < 200; round++) {
        const int scale = (int)prng_between(&prng, 1, 9);
        const int offset = (int)prng_between(&prng, 1, 9);
        const int root = (int)prng_between(&prng, 2, 9);
        struct buffer log = {0};
        struct buffer expected = {0};
        const size_t first = prng_below(&prng, 4);
        const size_t step = prng_one_in(&prng, 2) ? 1 : 3;
        buffer_string(&log, "Suggested fixes:");
        for (size_t i = 0; i < 4; i++) {
            switch ((first + i * step) % 4) {
            case 0:
                buffer_format(&log, AND "p = s + %d", offset);
                break;
            case 1:
                buffer_format(&log, AND "s = %d*_s", scale);
                break;
            case 2:
                buffer_format(&log, AND "_s = %d", root);
                break;
            default:
                buffer_string(&log, AND "_s = Dim('_s', max=9)");
            }
        }
        const int s = scale * root;
        buffer_format(&expected, SIZES("[%d, %d, %d]"), s + offset, s, 2 * s + offset);
        assert_refines(SUM, buffer_text(&log), "", buffer_text(&expected));
        buffer_free(&log);
        buffer_free(&expected);
    }
}

static void a_damaged_log_gives_a_spec_or_an_error(void **state) {
    (void)state;
    static const char whole[] =
        HEADING "_s = Dim('_s', min=1, max=4)" AND "s = 2*_s" AND "p = s - 1";
    static const char bytes[] = "\0\033[ \r\n#=+-*,')09ps\xFF";
    struct prng prng = {2};
    for (int round = 0; round < 5000; round++) {
        char log[sizeof whole];
        memcpy(log, whole, sizeof whole);
        for (size_t count = 1 + prng_below(&prng, 3); count; count--) {
            log[prng_below(&prng, sizeof log)] = bytes[prng_below(&prng, sizeof bytes)];
        }
        struct outcome outcome = refine_bytes(SUM, log, sizeof log - prng_below(&prng, 12));
        assert_all_or_nothing(&outcome, "a damaged log");
        outcome_free(&outcome);
    }
}

static void only_the_spec_and_the_result_are_required(void **state) {
    (void)state;
    static const char log[] = HEADING "n = 8";
    dynshape_spec *spec = spec_or_fail(ONE(1, 64));
    dynshape_spec *refined = NULL;
    assert_int_equal(dynshape_refine(NULL, "", 0, NULL, NULL, &refined, NULL), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_refine(spec, "", 0, NULL, NULL, NULL, NULL), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_refine(spec, NULL, 1, NULL, NULL, &refined, NULL), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_refine(spec, NULL, 0, NULL, NULL, &refined, NULL), DYNSHAPE_INVALID);
    assert_int_equal(dynshape_refine(spec, log, strlen(log), NULL, NULL, &refined, NULL),
                     DYNSHAPE_OK);
    dynshape_spec_free(spec);
    assert_spec_is(refined, SIZES("[8]"));
    dynshape_spec_free(refined);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(suggestions_are_applied),
                                       cmocka_unit_test(suggestions_are_found_in_any_log),
                                       cmocka_unit_test(other_output_does_not_end_a_block),
                                       cmocka_unit_test(an_error_on_one_line_is_read),
                                       cmocka_unit_test(the_forms_of_every_version_are_read),
                                       cmocka_unit_test(what_is_left_out_draws_one_warning),
                                       cmocka_unit_test(a_refusal_names_the_cause),
                                       cmocka_unit_test(utf16_is_read_without_a_warning),
                                       cmocka_unit_test(pinning_at_0_or_1_warns_once),
                                       cmocka_unit_test(bad_suggestions_are_refused_at_their_line),
                                       cmocka_unit_test(the_order_of_suggestions_does_not_matter),
                                       cmocka_unit_test(a_damaged_log_gives_a_spec_or_an_error),
                                       cmocka_unit_test(only_the_spec_and_the_result_are_required)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
