/* Loading a spec: its rules, its canonical layout and its getters. */
#include "base/file.h"
#include "support/specs.h"
#include "support/unit.h"

#include <errno.h>
#include <glob.h>

#define N_DIM DIM("n", 2, 9, "")
#define P_AND_S DIM("p", 2, 9, "") "," DIM("s", 2, 9, "")
#define WITH_AXIS(axis) SPEC("[[" axis "]]", "")
#define WITH_N_AS(fields) SPEC("[['n']]", "'n': " fields)
#define WITH_RANGE(min, max) SPEC("[['n']]", DIM("n", min, max, ""))
#define WITH_DERIVED(min, max, text) SPEC("[['n', '" text "']]", DIM("n", min, max, "'" text "'"))
#define WITH_SUM(text) SPEC_WITH_SUMS("[['p', 's', '" text "']]", P_AND_S, "'" text "'")

struct row {
    const char *text;
    const char *rules;
};

static void assert_rows(const struct row *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_load_draws(rows[i].text, rows[i].rules);
    }
}

static void sound_specs_draw_nothing(void **state) {
    (void)state;
    static const char *const texts[] = {
        SPEC("null", ""),
        SPEC("[]", ""),
        SPEC("{}", ""),
        SPEC("[[], [null], null, {}, {'0': null}, {'0': [3]}, '_DimHint.DYNAMIC']", ""),
        SPEC("{'kv': {'k': [['n', null]], 'v': [['n', 0]]}}", N_DIM),
        WITH_AXIS("'_DimHint.STATIC', '_DimHint.AUTO', '_DimHint.DYNAMIC'"),
        WITH_RANGE(0, 1),
        WITH_RANGE(0, 9223372036854775807),
        WITH_DERIVED(2, 9, "n - 2"),
        WITH_DERIVED(0, 9223372036854775805, "n + 1"),
        SPEC("[['8*n']]", DIM("n", 1, 9, "'8*n'")),
        SPEC("[['größe']]", DIM("größe", 1, 9, ""))};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_load_draws(texts[i], "");
    }
}

static void refuses_wrong_keys_and_types(void **state) {
    (void)state;
    static const struct row rows[] = {
        {"{}", "missing-key"},
        {"{'dims': {}}", "missing-key"},
        {"{'dynamic_shapes': null}", "missing-key"},
        {WITH_N_AS("{'min': 2, 'max': 9}"), "missing-key"},
        {"{'dynamic_shapes': null, 'dims': {}, 'opset': 18}", "unknown-key"},
        {WITH_N_AS("{'min': 2, 'max': 9, 'step': 4, 'derived': []}"), "unknown-key"},
        {WITH_N_AS("{'min': 2, 'Max': 9, 'derived': []}"), "missing-key unknown-key"},
        {"[]", "wrong-type"},
        {"{'dynamic_shapes': null, 'dims': []}", "wrong-type"},
        {"{'dynamic_shapes': null, 'dims': {}, 'sums': 'a + b'}", "wrong-type"},
        {"{'dynamic_shapes': null, 'dims': {}, '$schema': 1}", "wrong-type"},
        {WITH_N_AS("[2, 9]"), "wrong-type"},
        {WITH_RANGE(2, 4.0), "wrong-type"},
        {WITH_N_AS("{'min': true, 'max': 4, 'derived': []}"), "wrong-type"},
        {WITH_RANGE(null, 4), "wrong-type"},
        {WITH_N_AS("{'min': 2, 'max': '4', 'derived': []}"), "wrong-type"},
        {WITH_N_AS("{'min': 2, 'max': 9, 'derived': 'n + 1'}"), "wrong-type"},
        {WITH_N_AS("{'min': 2, 'max': 9, 'derived': [4]}"), "wrong-type"}};
    assert_rows(rows, COUNT_OF(rows));
}

static void refuses_unsound_dims(void **state) {
    (void)state;
    static const struct row rows[] = {
        {SPEC("null", DIM("old len", 2, 9, "")), "bad-dim-name"},
        {SPEC("null", DIM("2d", 2, 9, "")), "bad-dim-name"},
        {SPEC("null", DIM("😀", 2, 9, "")), "bad-dim-name"},
        {SPEC("null", DIM("", 2, 9, "")), "bad-dim-name"},
        {WITH_RANGE(6, 6), "bad-range"},
        {WITH_RANGE(9, 2), "bad-range"},
        {WITH_RANGE(-1, 9), "bad-range"},
        {WITH_RANGE(0, -1), "bad-range"},
        {WITH_RANGE(0, 9223372036854775808), "bad-range"},
        {WITH_DERIVED(2, 9, "2n"), "expression-syntax"},
        {WITH_DERIVED(2, 9, "n//2"), "non-linear-expression"},
        {WITH_DERIVED(2, 9, "n + m"), "foreign-symbol"},
        {WITH_DERIVED(2, 9, "10 - n"), "non-increasing-expression"},
        {WITH_DERIVED(2, 9, "n - 3"), "expression-out-of-range"},
        {WITH_DERIVED(0, 9223372036854775806, "n + 1"), "expression-out-of-range"},
        {WITH_DERIVED(0, 4611686018427387904, "4*n"), "expression-out-of-range"},
        {WITH_DERIVED(2, null, "n - 3"), "torch-null-max expression-out-of-range"}};
    assert_rows(rows, COUNT_OF(rows));
}

/* The key itself draws torch-extension, whatever it lists. */
static void refuses_unsound_sums(void **state) {
    (void)state;
    static const struct row rows[] = {
        {WITH_SUM("2*p"), "torch-extension bad-sum"},
        {WITH_SUM("p*s"), "torch-extension non-linear-expression"},
        {WITH_SUM("p - s"), "torch-extension non-increasing-expression"},
        {WITH_SUM("p + s - 5"), "torch-extension expression-out-of-range"},
        {WITH_SUM("p + t"), "torch-extension unknown-dim"},
        {SPEC_WITH_SUMS("[['p', 'p + s']]", P_AND_S, "'p + s'"), "torch-extension bad-sum"},
        {SPEC("[['p', 's', 'p + s']]", P_AND_S), "undeclared-expression"}};
    assert_rows(rows, COUNT_OF(rows));
}

static void refuses_unsound_trees(void **state) {
    (void)state;
    static const struct row rows[] = {{WITH_AXIS("'n'"), "unknown-dim"},
                                      {WITH_AXIS("'2*n'"), "unknown-dim"},
                                      {SPEC("[['2*n']]", N_DIM), "undeclared-expression"},
                                      {WITH_AXIS("-1"), "bad-axis"},
                                      {WITH_AXIS("1.5"), "bad-axis"},
                                      {WITH_AXIS("true"), "bad-axis"},
                                      {WITH_AXIS("'_DimHint.MAYBE'"), "bad-axis"},
                                      {WITH_AXIS("'Dim.AUTO'"), "bad-axis"},
                                      {WITH_AXIS("'_DimHint.STATIC(min=1)'"), "bad-axis"},
                                      {WITH_AXIS("'_DimHint.DYNAMIC(min=5, max=4)'"), "bad-axis"},
                                      {WITH_AXIS("'_DimHint.AUTO(min=-1)'"), "bad-axis"},
                                      {SPEC("[{'0': 'n', '-1': null}]", N_DIM), "axis-map"},
                                      {SPEC("3", ""), "bad-tree"},
                                      {SPEC("'_DimHint.AUTO'", ""), "bad-tree"},
                                      {SPEC("{'x': 3}", ""), "bad-tree"},
                                      {SPEC("['n']", N_DIM), "bad-tree"},
                                      {SPEC("[[['n'], 3]]", N_DIM), "bad-tree"}};
    assert_rows(rows, COUNT_OF(rows));
}

static void warns_and_loads_all_the_same(void **state) {
    (void)state;
    static const struct row rows[] = {
        {SPEC("null", N_DIM), "unused-dim"},
        {SPEC("[['n']]", DIM("n", 2, 9, "'2*n'")), "unused-expression"},
        {SPEC("[['2*n']]", DIM("n", 2, 9, "'2*n', '2*n'")), "unused-expression"},
        {SPEC("[['1+n']]", DIM("n", 2, 9, "'n + 1'")), "non-canonical-expression"},
        {SPEC("[['n + 1']]", DIM("n", 2, 9, "'1+n'")), "non-canonical-expression"},
        {SPEC("[['n + 0']]", N_DIM), "non-canonical-expression"},
        {WITH_DERIVED(0, null, "4*n"), "torch-null-max"},
        {SPEC("[['N']]", DIM("N", 2, 9, "")), "torch-reserved-name"},
        {SPEC("[['sequence']]", DIM("sequence", 2, 9, "")), "torch-reserved-name"},
        {"{'$schema': 's.json', 'dynamic_shapes': null, 'dims': {}}", "torch-schema-key"},
        {WITH_SUM("p + s - 4"), "torch-extension"},
        {WITH_AXIS("'_DimHint.DYNAMIC(min=4, max=4)'"), "torch-extension"}};
    assert_rows(rows, COUNT_OF(rows));
}

static void reports_independent_faults_in_file_order(void **state) {
    (void)state;
    static const struct row rows[] = {
        {SPEC("[['n', 'm', -2]]", DIM("n", 9, 2, "")), "unknown-dim bad-axis bad-range"},
        {"{'dims': {" DIM("n", 9, 2, "") "}, 'dynamic_shapes': [[-2, 'n', 'm']]}",
         "bad-range bad-axis unknown-dim"},
        {SPEC("[['n']]", DIM("n", 9, 2, "'n/2', 'n +'")),
         "bad-range non-linear-expression expression-syntax"},
        {SPEC("{'x': [-1], 'x': [1], 'y': 3}", ""), "bad-axis duplicate-key bad-tree"},
        {SPEC("[['z', 'a']]", DIM("z", 9, 2, "") "," DIM("a", 2, 9.5, "")),
         "bad-range wrong-type"}};
    assert_rows(rows, COUNT_OF(rows));
}

static void reports_nothing_that_follows_from_another_fault(void **state) {
    (void)state;
    static const struct row rows[] = {
        {"{'dynamic_shapes': [['n']]}", "missing-key"},
        {"{'dynamic_shapes': [['n']], 'dims': 3}", "wrong-type"},
        {"{'dims': {" N_DIM "}}", "missing-key"},
        {SPEC("[['old len']]", DIM("old len", 2, 9, "")), "bad-dim-name"},
        {SPEC("[['2*n']]", "'n': {'min': 2, 'max': 9, 'derived': '2*n'}"), "wrong-type"},
        {SPEC("[['n//2']]", DIM("n", 2, 9, "'n//2'")), "non-linear-expression"},
        {WITH_DERIVED(-1, 9, "2*n"), "bad-range"},
        {SPEC("null", DIM("n", 2, 9, "'2*n'")), "unused-dim"}};
    assert_rows(rows, COUNT_OF(rows));
}

static void suggests_what_was_meant(void **state) {
    (void)state;
    static const struct {
        const char *text, *rule, *help;
    } cases[] = {
        {SPEC("[['batch', 'btach']]", DIM("batch", 1, 8, "")), "unknown-dim", "\"batch\""},
        {"{'dynamic_shapes': null, 'dims': {}, 'sum': []}", "unknown-key", "\"sums\""},
        {WITH_AXIS("'_DimHint.AUOT'"), "bad-axis", "_DimHint.AUTO"},
        {WITH_DERIVED(2, 9, "2n"), "expression-syntax", "\"2*n\""},
        {SPEC("[['1+n']]", DIM("n", 2, 9, "'n + 1'")), "non-canonical-expression", "\"n + 1\""},
        {SPEC("[{'0': 'n'}]", N_DIM), "axis-map", "dump"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = outcome_of(cases[i].text);
        assert_outcome(&outcome, cases[i].rule, cases[i].text);
        const char *help = finding_or_fail(outcome.findings, 0)->help;
        REQUIRE(help && strstr(help, cases[i].help), "%s\nhas the help: %s", cases[i].text,
                help ? help : "none");
        outcome_free(&outcome);
    }
}

static void findings_accumulate_and_only_warnings_can_be_ignored(void **state) {
    (void)state;
    char *json = with_double_quotes(SPEC("[[-1]]", N_DIM));
    dynshape_findings *findings = findings_or_fail();
    dynshape_spec *spec = NULL;
    assert_int_equal(dynshape_spec_load(json, strlen(json), NULL, findings, &spec),
                     DYNSHAPE_INVALID);
    assert_int_equal(dynshape_findings_ignore(findings, "unused-dim"), DYNSHAPE_OK);
    assert_int_equal(dynshape_findings_ignore(findings, "bad-axis"), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_spec_load(json, strlen(json), NULL, findings, &spec),
                     DYNSHAPE_INVALID);
    assert_rules(findings, "bad-axis unused-dim bad-axis", json);
    assert_string_equal(finding_or_fail(findings, 0)->file, "");
    dynshape_findings_clear(findings);
    assert_null(dynshape_findings_get(findings, 0));
    dynshape_findings_free(findings);
    free(json);
}

static void tells_misuse_and_a_missing_file_from_a_fault(void **state) {
    (void)state;
    dynshape_spec *spec = NULL;
    char *json = NULL;
    assert_int_equal(dynshape_spec_load("{}", 2, NULL, NULL, &spec), DYNSHAPE_INVALID);
    assert_int_equal(dynshape_spec_load(NULL, 2, NULL, NULL, &spec), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_spec_load("{}", 2, NULL, NULL, NULL), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_spec_dump(NULL, &json), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_spec_load_file("tests/data/absent.json", NULL, &spec),
                     DYNSHAPE_IO_ERROR);
    assert_int_equal(errno, ENOENT);
    assert_null(spec);
}

static void dumps_the_canonical_layout(void **state) {
    (void)state;
    dynshape_spec *spec = spec_or_fail(
        "{'sums': ['h+Z+1', 'h+Z'], 'dims': {'\\u03b4': {'derived': [], 'max': null, 'min': 0},"
        "'h': {'min': 2, 'max': 32, 'derived': ['h*2', '-1+h', 'h', '16*h', '2*h']},"
        "'Z': {'min': 1, 'max': 4, 'derived': []}}, 'dynamic_shapes': {'y': ['Z', 3, 'h * 16', "
        "null],"
        "'x': [['h+Z', 'δ+0'], [], {}], 'n': '_DimHint.AUTO(max=7,min=1)', 'mode': null},"
        "'$schema': 's.json'}");
    char *wanted =
        with_double_quotes("{\n"
                           "  '$schema': 's.json',\n"
                           "  'dynamic_shapes': {\n"
                           "    'y': ['Z', 3, '16*h', null],\n"
                           "    'x': [\n"
                           "      ['Z + h', 'δ'],\n"
                           "      [],\n"
                           "      {}\n"
                           "    ],\n"
                           "    'n': '_DimHint.AUTO(min=1, max=7)',\n"
                           "    'mode': null\n"
                           "  },\n"
                           "  'dims': {\n"
                           "    'Z': {'min': 1, 'max': 4, 'derived': []},\n"
                           "    'h': {'min': 2, 'max': 32, 'derived': ['16*h', '2*h', 'h - 1']},\n"
                           "    'δ': {'min': 0, 'max': null, 'derived': []}\n"
                           "  },\n"
                           "  'sums': ['Z + h', 'Z + h + 1']\n"
                           "}\n");
    char *json = dump_or_fail(spec);
    assert_string_equal(json, wanted);
    dynshape_free(json);
    free(wanted);
    dynshape_spec_free(spec);
}

static void lists_dims_in_order_of_name(void **state) {
    (void)state;
    dynshape_spec *spec =
        spec_or_fail(SPEC("[['w', 'h']]", DIM("w", 1, null, "") "," DIM("h", 2, 9, "")));
    assert_int_equal(dynshape_dim_count(spec), 2);
    assert_string_equal(dynshape_dim_name(spec, 0), "h");
    assert_null(dynshape_dim_name(spec, 2));
    assert_int_equal(dynshape_dim_range(spec, 2).max, 0);
    size_t dim = 0;
    assert_false(dynshape_dim_find(spec, "W", &dim));
    assert_true(dynshape_dim_find(spec, "w", &dim));
    assert_int_equal(dim, 1);
    assert_int_equal(dynshape_dim_range(spec, dim).min, 1);
    assert_int_equal(dynshape_dim_range(spec, dim).max, DYNSHAPE_UNBOUNDED);
    dynshape_spec_free(spec);
}

static void describes_each_kind_of_node(void **state) {
    (void)state;
    static const struct {
        const char *name;
        dynshape_node_kind kind;
        size_t children, axes;
    } nodes[] = {{"tensor", DYNSHAPE_NODE_TENSOR, 0, 2},
                 {"list", DYNSHAPE_NODE_LIST, 2, 0},
                 {"dict", DYNSHAPE_NODE_DICT, 1, 0},
                 {"integer", DYNSHAPE_NODE_INTEGER, 0, 1},
                 {"null", DYNSHAPE_NODE_NULL, 0, 0}};
    dynshape_spec *spec = spec_or_fail(SPEC("{'tensor': [2, 3], 'list': [[1], null], 'dict': {'k': "
                                            "[]}, 'integer': '_DimHint.AUTO', 'null': null}",
                                            ""));
    const dynshape_node *tree = dynshape_spec_tree(spec);
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        const dynshape_node *node = dynshape_node_child(tree, i);
        assert_string_equal(dynshape_node_name(node), nodes[i].name);
        assert_int_equal(dynshape_node_kind_of(node), nodes[i].kind);
        assert_int_equal(dynshape_node_child_count(node), nodes[i].children);
        assert_int_equal(dynshape_node_axis_count(node), nodes[i].axes);
        assert_null(dynshape_node_child(node, nodes[i].children));
        assert_null(dynshape_node_axis(node, nodes[i].axes));
    }
    assert_null(dynshape_node_name(tree));
    assert_null(dynshape_node_name(dynshape_node_child(dynshape_node_child(tree, 1), 0)));
    dynshape_spec_free(spec);
}

static void describes_each_kind_of_axis(void **state) {
    (void)state;
    static const struct {
        const char *text;
        dynshape_axis_kind kind;
        dynshape_range range;
        int64_t constant;
        int64_t coefficients[3];
    } axes[] = {{"", DYNSHAPE_AXIS_SIZE, {3, 3}, 3, {0}},
                {"2*p - 1", DYNSHAPE_AXIS_EXPRESSION, {3, 17}, -1, {2}},
                {"p + 3*s + 1", DYNSHAPE_AXIS_EXPRESSION, {6, DYNSHAPE_UNBOUNDED}, 1, {1, 3}},
                {"_DimHint.STATIC", DYNSHAPE_AXIS_STATIC, {0, DYNSHAPE_UNBOUNDED}, 0, {0}},
                {"_DimHint.AUTO", DYNSHAPE_AXIS_AUTO, {0, DYNSHAPE_UNBOUNDED}, 0, {0}},
                {"_DimHint.DYNAMIC(min=4, max=77)", DYNSHAPE_AXIS_DYNAMIC, {4, 77}, 0, {0}},
                {"null", DYNSHAPE_AXIS_NULL, {0, DYNSHAPE_UNBOUNDED}, 0, {0}}};
    dynshape_spec *spec = spec_or_fail(
        SPEC_WITH_SUMS("[[3, 'p*2-1', '1+s*3+p', '_DimHint.STATIC', '_DimHint.AUTO', "
                       "'_DimHint.DYNAMIC(min=4, max=77)', null], ['s']]",
                       DIM("p", 2, 9, "'2*p - 1'") "," DIM("s", 1, null, ""), "'p + 3*s + 1'"));
    const dynshape_node *tensor = dynshape_node_child(dynshape_spec_tree(spec), 0);
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        const dynshape_axis *axis = dynshape_node_axis(tensor, i);
        const char *text = dynshape_axis_text(axis);
        assert_string_equal(text ? text : "", axes[i].text);
        assert_int_equal(dynshape_axis_kind_of(axis), axes[i].kind);
        assert_int_equal(dynshape_axis_range(spec, axis).min, axes[i].range.min);
        assert_int_equal(dynshape_axis_range(spec, axis).max, axes[i].range.max);
        assert_int_equal(dynshape_axis_constant(axis), axes[i].constant);
        for (size_t dim = 0; dim < COUNT_OF(axes[i].coefficients); dim++) {
            const dynshape_term *term = dynshape_axis_term(axis, dim);
            assert_int_equal(term ? term->coefficient : 0, axes[i].coefficients[dim]);
            assert_true(!term || term->dim == dim);
        }
    }
    dynshape_spec_free(spec);
}

static void remove_space_between_tokens(char *json) {
    char *kept = json;
    bool is_in_string = false;
    for (const char *at = json; *at; at++) {
        is_in_string ^= *at == '"';
        if (is_in_string || (*at != ' ' && *at != '\n')) {
            *kept++ = *at;
        }
    }
    *kept = '\0';
}

static void dumps_the_same_tokens_that_pytorch_did(void **state) {
    (void)state;
    glob_t paths;
    assert_int_equal(glob("tests/data/torch-dumps/*.json", 0, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        dynshape_spec *spec = NULL;
        assert_int_equal(dynshape_spec_load_file(paths.gl_pathv[i], NULL, &spec), DYNSHAPE_OK);
        struct buffer theirs = {0};
        assert_int_equal(read_file(paths.gl_pathv[i], DYNSHAPE_MAX_DOCUMENT_BYTES, &theirs),
                         DYNSHAPE_OK);
        char *ours = dump_or_fail(spec);
        remove_space_between_tokens(theirs.bytes);
        remove_space_between_tokens(ours);
        assert_string_equal(ours, theirs.bytes);
        dynshape_free(ours);
        buffer_free(&theirs);
        dynshape_spec_free(spec);
    }
    globfree(&paths);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_specs_draw_nothing),
        cmocka_unit_test(refuses_wrong_keys_and_types),
        cmocka_unit_test(refuses_unsound_dims),
        cmocka_unit_test(refuses_unsound_sums),
        cmocka_unit_test(refuses_unsound_trees),
        cmocka_unit_test(warns_and_loads_all_the_same),
        cmocka_unit_test(reports_independent_faults_in_file_order),
        cmocka_unit_test(reports_nothing_that_follows_from_another_fault),
        cmocka_unit_test(suggests_what_was_meant),
        cmocka_unit_test(findings_accumulate_and_only_warnings_can_be_ignored),
        cmocka_unit_test(tells_misuse_and_a_missing_file_from_a_fault),
        cmocka_unit_test(dumps_the_canonical_layout),
        cmocka_unit_test(lists_dims_in_order_of_name),
        cmocka_unit_test(describes_each_kind_of_node),
        cmocka_unit_test(describes_each_kind_of_axis),
        cmocka_unit_test(dumps_the_same_tokens_that_pytorch_did),
    };
    return cmocka_run_group_tests_name("load", tests, NULL, NULL);
}
