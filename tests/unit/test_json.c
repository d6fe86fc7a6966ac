/* What cJSON alone would get wrong: strictness, integers, keys, encodings, positions, limits. */
#include "base/buffer.h"
#include "support/specs.h"
#include "support/unit.h"

#define WITH_AXIS(axis) SPEC("[[" axis "]]", "")
#define WITH_KEY(key) SPEC("{'" key "': null}", "")

static void refuses_all_that_rfc_8259_does(void **state) {
    (void)state;
    static const char *const texts[] = {WITH_AXIS("007"),
                                        WITH_AXIS("1."),
                                        WITH_AXIS(".5"),
                                        WITH_AXIS("+1"),
                                        WITH_AXIS("-"),
                                        WITH_AXIS("1e"),
                                        WITH_AXIS("0x10"),
                                        WITH_AXIS("1 2"),
                                        WITH_AXIS(",1"),
                                        WITH_AXIS("\f1"),
                                        WITH_AXIS("nul"),
                                        WITH_KEY("\t"),
                                        WITH_KEY("\n"),
                                        WITH_KEY("\\x41"),
                                        WITH_KEY("\\u12"),
                                        WITH_KEY("\\u12G4"),
                                        WITH_KEY("\\ud800"),
                                        WITH_KEY("\\udc00"),
                                        WITH_KEY("\\ud800\\u0041"),
                                        WITH_KEY("\xFF"),
                                        WITH_KEY("\xC3"),
                                        WITH_KEY("\xC0\x80"),
                                        WITH_KEY("\xED\xA0\x80"),
                                        WITH_KEY("\xF4\x90\x80\x80"),
                                        WITH_AXIS("1") "x",
                                        WITH_AXIS("1") "{}",
                                        "{dims: {}}",
                                        "{'dims' {}}",
                                        "{'dims': {}",
                                        "{'dims': {]}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_load_draws(texts[i], "json-syntax");
    }
}

static void does_not_stop_at_a_zero_byte(void **state) {
    (void)state;
    static const char text[] = "{\"dynamic_shapes\": null, \"dims\": {}}\0";
    struct outcome outcome = outcome_of_bytes(text, sizeof text - 1);
    assert_outcome(&outcome, "json-syntax", text);
    outcome_free(&outcome);
}

static void names_common_mistakes(void **state) {
    (void)state;
    static const struct {
        const char *text, *word;
    } cases[] = {{"", "empty"},
                 {" \n", "empty"},
                 {"// shapes\n" WITH_AXIS("1"), "comment"},
                 {WITH_AXIS("/* n */ 1"), "comment"},
                 {WITH_AXIS("1,"), "comma"},
                 {"```json\n" WITH_AXIS("1") "\n```", "code fence"},
                 {WITH_AXIS("None"), "Python"},
                 {WITH_AXIS("True"), "Python"},
                 {WITH_AXIS("NaN"), "NaN"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = outcome_of(cases[i].text);
        assert_outcome(&outcome, "json-syntax", cases[i].text);
        const char *message = finding_or_fail(outcome.findings, 0)->message;
        REQUIRE(strstr(message, cases[i].word), "\"%s\" lacks \"%s\"", message, cases[i].word);
        outcome_free(&outcome);
    }
}

static void keeps_integers_that_a_double_would_not(void **state) {
    (void)state;
    static const struct {
        const char *digits;
        int64_t value;
    } cases[] = {{"1000000000000000", INT64_C(1000000000000000)},
                 {"9007199254740993", (INT64_C(1) << 53) + 1},
                 {"9223372036854775807", INT64_MAX}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer text = {0};
        buffer_format(&text, SPEC("[['n']]", "'n': {'min': 0, 'max': %s, 'derived': []}"),
                      cases[i].digits);
        dynshape_spec *spec = spec_or_fail(text.bytes);
        assert_int_equal(dynshape_dim_range(spec, 0).max, cases[i].value);
        char *json = dump_or_fail(spec);
        assert_non_null(strstr(json, cases[i].digits));
        dynshape_free(json);
        dynshape_spec_free(spec);
        buffer_free(&text);
    }
}

static void finds_duplicate_keys_by_value(void **state) {
    (void)state;
    assert_load_draws(SPEC("{'x': [1], 'x': [2]}", ""), "duplicate-key");
    assert_load_draws(SPEC("{'x': [1], '\\u0078': [2]}", ""), "duplicate-key");
    assert_load_draws(SPEC("{'😀': [1], '\\ud83d\\ude00': [2]}", ""), "duplicate-key");
    assert_load_draws(SPEC("[['n']]", DIM("n", 1, 8, "") "," DIM("n", 1, 9, "")), "duplicate-key");
    assert_load_draws("{'dynamic_shapes': null, 'dims': {}, 'dims': {}}", "duplicate-key");
    assert_load_draws(SPEC("{'x': [1], 'X': {'x': [2]}}", ""), "");
}

static void finds_a_duplicate_key_in_an_object_of_any_size(void **state) {
    (void)state;
    for (size_t count = 1; count <= 4096; count = count < 40 ? count + 1 : count * 3) {
        struct buffer text = {0};
        buffer_string(&text, "{'dims': {}, 'dynamic_shapes': {");
        for (size_t i = 0; i < count; i++) {
            buffer_format(&text, "'k%zu': null,\n", i);
        }
        buffer_string(&text, "'k0': null}}");
        struct outcome outcome = outcome_of(text.bytes);
        assert_outcome(&outcome, "duplicate-key", text.bytes);
        assert_int_equal(finding_or_fail(outcome.findings, 0)->line, count + 1);
        outcome_free(&outcome);
        buffer_free(&text);
    }
}

static void does_not_cut_a_string_at_an_escaped_zero(void **state) {
    (void)state;
    dynshape_spec *spec =
        spec_or_fail(SPEC("{'a\\u0000x': null, 'a\\u0000y': null, 'a': null}", ""));
    assert_string_equal(dynshape_node_name(dynshape_node_child(dynshape_spec_tree(spec), 1)),
                        "a\xC0\x80y");
    char *json = dump_or_fail(spec);
    assert_non_null(strstr(json, "\"a\\u0000y\""));
    dynshape_free(json);
    dynshape_spec_free(spec);
    assert_load_draws("{'dynamic_shapes': null, 'dims': {}, 'sums\\u0000': []}", "unknown-key");
    assert_load_draws(SPEC("[['n', 'n\\u0000']]", DIM("n", 1, 8, "")), "expression-syntax");
}

static void decodes_escapes_and_surrogate_pairs(void **state) {
    (void)state;
    dynshape_spec *spec =
        spec_or_fail(WITH_KEY("\\ud83d\\uDE00\\u00e9\\/\\\\u0000\\b\\f\\n\\r\\t"));
    assert_string_equal(dynshape_node_name(dynshape_node_child(dynshape_spec_tree(spec), 0)),
                        "😀é/\\u0000\b\f\n\r\t");
    dynshape_spec_free(spec);
}

static void reads_past_a_byte_order_mark_with_a_warning(void **state) {
    (void)state;
    struct outcome outcome = outcome_of("\xEF\xBB\xBF" WITH_AXIS("3"));
    assert_outcome(&outcome, "file-encoding", "a byte-order mark");
    assert_spec_is(outcome.spec, WITH_AXIS("3"));
    outcome_free(&outcome);
}

static void reads_utf16_of_either_order_with_a_warning(void **state) {
    (void)state;
    static const uint_least16_t units[] =
        u"\uFEFF{\"dynamic_shapes\": {\"é😀\": null}, \"dims\": {}}";
    for (int variant = 0; variant < 4; variant++) {
        const bool is_big_endian = variant & 1;
        const bool has_mark = variant & 2;
        struct buffer text = {0};
        for (size_t i = has_mark ? 0 : 1; units[i]; i++) {
            const char halves[] = {(char)(units[i] & 0xFF), (char)(units[i] >> 8)};
            buffer_append(&text, &halves[is_big_endian], 1);
            buffer_append(&text, &halves[!is_big_endian], 1);
        }
        struct outcome outcome = outcome_of_bytes(text.bytes, text.length);
        assert_outcome(&outcome, "file-encoding", "UTF-16");
        assert_spec_is(outcome.spec, WITH_KEY("é😀"));
        outcome_free(&outcome);
        buffer_free(&text);
    }
}

static void places_a_finding_by_line_code_point_and_pointer(void **state) {
    (void)state;
    static const struct {
        const char *text;
        size_t line, column, end_column;
        const char *pointer;
    } cases[] = {
        {WITH_AXIS("-12"), 1, 22, 25, "/dynamic_shapes/0/0"},
        {"\xEF\xBB\xBF" WITH_AXIS("-12"), 1, 22, 25, "/dynamic_shapes/0/0"},
        {WITH_AXIS("1,\n\n -1"), 3, 2, 4, "/dynamic_shapes/0/1"},
        {WITH_AXIS("1,\r\n\r\n -1"), 3, 2, 4, "/dynamic_shapes/0/1"},
        {WITH_AXIS("1,\r\r\t-1"), 3, 2, 4, "/dynamic_shapes/0/1"},
        {SPEC("{\n'é长😀': [-1]}", ""), 2, 9, 11, "/dynamic_shapes/é长😀/0"},
        {SPEC("{\n'a/b~': [-1]}", ""), 2, 10, 12, "/dynamic_shapes/a~1b~0/0"},
        {SPEC("{\n'\\n\\u00e9': [-1]}", ""), 2, 14, 16, "/dynamic_shapes/\né/0"},
        {SPEC("[['δ']]", DIM("δ", 1, 8, "\n'δ // 2'")), 2, 4, 6, "/dims/δ/derived/0"},
        {SPEC("[['δ']]", DIM("δ", 1, 8, "\n'\\u03b4 // 2'")), 2, 9, 11, "/dims/δ/derived/0"},
        {SPEC("[['𠀀']]", DIM("𠀀", 1, 8, "\n'\\ud840\\udc00\\/2'")), 2, 14, 16,
         "/dims/𠀀/derived/0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = outcome_of(cases[i].text);
        const dynshape_finding *last =
            finding_or_fail(outcome.findings, dynshape_findings_count(outcome.findings) - 1);
        REQUIRE(last->line == cases[i].line && last->column == cases[i].column &&
                    last->end_column == cases[i].end_column,
                "%s\nhas its fault at %zu:%zu-%zu", cases[i].text, last->line, last->column,
                last->end_column);
        assert_string_equal(last->pointer, cases[i].pointer);
        assert_string_equal(last->file, "spec.json");
        outcome_free(&outcome);
    }
}

static void assert_limit(const struct buffer *text, bool is_past, const char *limit) {
    struct outcome outcome = outcome_of(text->bytes);
    assert_outcome(&outcome, is_past ? "limit-exceeded" : "", text->bytes);
    if (is_past) {
        assert_non_null(strstr(finding_or_fail(outcome.findings, 0)->message, limit));
    }
    outcome_free(&outcome);
}

static void limits_a_document_to_64_mib(void **state) {
    (void)state;
    struct buffer text = {0};
    buffer_format(&text, WITH_AXIS("1"));
    buffer_repeat(&text, ' ', DYNSHAPE_MAX_DOCUMENT_BYTES - text.length);
    assert_limit(&text, false, "64 MiB");
    buffer_string(&text, " ");
    assert_limit(&text, true, "64 MiB");
    buffer_free(&text);
}

static void limits_nesting_to_128(void **state) {
    (void)state;
    static const size_t depths[] = {128, 129, 100000};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        struct buffer text = {0};
        buffer_string(&text, "{'dims': {}, 'dynamic_shapes': ");
        buffer_repeat(&text, '[', depths[i] - 1);
        buffer_repeat(&text, ']', depths[i] - 1);
        buffer_string(&text, "}");
        assert_limit(&text, depths[i] > 128, "128");
        buffer_free(&text);
    }
}

static void limits_an_expression_to_1024_bytes(void **state) {
    (void)state;
    for (size_t length = 1024; length <= 1025; length++) {
        struct buffer name = {0};
        struct buffer text = {0};
        buffer_repeat(&name, 'n', length - strlen("2*"));
        buffer_format(&text, SPEC("[['2*%s']]", DIM("%s", 1, 8, "'2*%s'")), name.bytes, name.bytes,
                      name.bytes);
        assert_limit(&text, length > 1024, "1024");
        buffer_free(&text);
        buffer_free(&name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_all_that_rfc_8259_does),
        cmocka_unit_test(does_not_stop_at_a_zero_byte),
        cmocka_unit_test(names_common_mistakes),
        cmocka_unit_test(keeps_integers_that_a_double_would_not),
        cmocka_unit_test(finds_duplicate_keys_by_value),
        cmocka_unit_test(finds_a_duplicate_key_in_an_object_of_any_size),
        cmocka_unit_test(does_not_cut_a_string_at_an_escaped_zero),
        cmocka_unit_test(decodes_escapes_and_surrogate_pairs),
        cmocka_unit_test(reads_past_a_byte_order_mark_with_a_warning),
        cmocka_unit_test(reads_utf16_of_either_order_with_a_warning),
        cmocka_unit_test(places_a_finding_by_line_code_point_and_pointer),
        cmocka_unit_test(limits_a_document_to_64_mib),
        cmocka_unit_test(limits_nesting_to_128),
        cmocka_unit_test(limits_an_expression_to_1024_bytes),
    };
    return cmocka_run_group_tests_name("json", tests, NULL, NULL);
}
