/* Making a spec in code. */
#include "support/random_spec.h"
#include "support/specs.h"
#include "support/unit.h"

static dynshape_builder *new_builder(void) {
    dynshape_builder *builder = NULL;
    assert_int_equal(dynshape_builder_new(&builder), DYNSHAPE_OK);
    return builder;
}

/* Frees the builder, so that a spec which still points into it shows under the sanitizers. */
static struct outcome finish(dynshape_builder *builder) {
    struct outcome outcome = {.findings = findings_or_fail()};
    outcome.status = dynshape_builder_finish(builder, outcome.findings, &outcome.spec);
    dynshape_builder_free(builder);
    return outcome;
}

static void assert_builds(dynshape_builder *builder, const char *warnings, const char *quoted) {
    struct outcome outcome = finish(builder);
    assert_outcome(&outcome, warnings, quoted);
    assert_spec_is(outcome.spec, quoted);
    outcome_free(&outcome);
}

static void assert_fault(dynshape_builder *builder, const char *rule, const char *pointer) {
    struct outcome outcome = finish(builder);
    assert_outcome(&outcome, rule, pointer);
    const dynshape_finding *finding = finding_or_fail(outcome.findings, 0);
    assert_string_equal(finding->pointer, pointer);
    assert_int_equal(finding->line, 0);
    assert_int_equal(finding->column, 0);
    outcome_free(&outcome);
}

/* Leaves the tensor "x" open, with "n" as its first axis. */
static dynshape_builder *begin_x(void) {
    dynshape_builder *builder = new_builder();
    dynshape_add_dim(builder, "n", 2, 9);
    dynshape_begin_dict(builder, NULL);
    dynshape_begin_tensor(builder, "x");
    dynshape_add_axis(builder, "n");
    return builder;
}

static dynshape_builder *end_x(dynshape_builder *builder) {
    dynshape_end(builder);
    dynshape_end(builder);
    return builder;
}

static void an_empty_builder_means_all_static(void **state) {
    (void)state;
    assert_builds(new_builder(), "", SPEC("null", ""));
}

static void builds_every_kind_of_node_and_axis(void **state) {
    (void)state;
    dynshape_builder *builder = begin_x();
    dynshape_add_size(builder, 3);
    dynshape_add_null(builder, NULL);
    dynshape_add_hint(builder, DYNSHAPE_AXIS_AUTO, 0, DYNSHAPE_UNBOUNDED);
    dynshape_end(builder);
    dynshape_begin_list(builder, "past");
    dynshape_begin_tensor(builder, NULL);
    dynshape_end(builder);
    dynshape_add_null(builder, NULL);
    dynshape_end(builder);
    dynshape_add_integer(builder, "steps", DYNSHAPE_AXIS_DYNAMIC, 4, 77);
    dynshape_add_null(builder, "mode");
    dynshape_end(builder);
    assert_builds(builder, "torch-extension",
                  SPEC("{'x': ['n', 3, null, '_DimHint.AUTO'], 'past': [[], null], 'steps': "
                       "'_DimHint.DYNAMIC(min=4, max=77)', 'mode': null}",
                       DIM("n", 2, 9, "")));
}

static void lists_derived_dims_and_sums_from_axes_in_any_spelling(void **state) {
    (void)state;
    dynshape_builder *builder = begin_x();
    dynshape_add_axis(builder, "1+m*2");
    dynshape_add_axis(builder, "2*m + 1");
    dynshape_add_axis(builder, "n+m");
    dynshape_add_dim(builder, "m", 0, 4);
    assert_builds(end_x(builder), "torch-extension",
                  SPEC_WITH_SUMS("{'x': ['n', '2*m + 1', '2*m + 1', 'm + n']}",
                                 DIM("m", 0, 4, "'2*m + 1'") "," DIM("n", 2, 9, ""), "'m + n'"));
}

static void copies_its_strings(void **state) {
    (void)state;
    char name[] = "n";
    dynshape_builder *builder = new_builder();
    dynshape_add_dim(builder, name, 1, DYNSHAPE_UNBOUNDED);
    dynshape_begin_dict(builder, NULL);
    dynshape_begin_tensor(builder, name);
    dynshape_add_axis(builder, name);
    name[0] = '?';
    assert_builds(end_x(builder), "torch-null-max", SPEC("{'n': ['n']}", DIM("n", 1, null, "")));
}

static void copy_axis(dynshape_builder *builder, const dynshape_spec *spec,
                      const dynshape_axis *axis) {
    const dynshape_axis_kind kind = dynshape_axis_kind_of(axis);
    const dynshape_range range = dynshape_axis_range(spec, axis);
    if (kind == DYNSHAPE_AXIS_SIZE) {
        dynshape_add_size(builder, dynshape_axis_constant(axis));
    } else if (kind == DYNSHAPE_AXIS_EXPRESSION) {
        dynshape_add_axis(builder, dynshape_axis_text(axis));
    } else if (kind == DYNSHAPE_AXIS_NULL) {
        dynshape_add_null(builder, NULL);
    } else {
        dynshape_add_hint(builder, kind, range.min, range.max);
    }
}

static void copy_node(dynshape_builder *builder, const dynshape_spec *spec,
                      const dynshape_node *node) {
    const char *name = dynshape_node_name(node);
    switch (dynshape_node_kind_of(node)) {
    case DYNSHAPE_NODE_NULL:
        dynshape_add_null(builder, name);
        return;
    case DYNSHAPE_NODE_INTEGER: {
        const dynshape_axis *hint = dynshape_node_axis(node, 0);
        const dynshape_range range = dynshape_axis_range(spec, hint);
        dynshape_add_integer(builder, name, dynshape_axis_kind_of(hint), range.min, range.max);
        return;
    }
    case DYNSHAPE_NODE_TENSOR:
        dynshape_begin_tensor(builder, name);
        break;
    case DYNSHAPE_NODE_LIST:
        dynshape_begin_list(builder, name);
        break;
    case DYNSHAPE_NODE_DICT:
        dynshape_begin_dict(builder, name);
        break;
    }
    for (size_t i = 0; i < dynshape_node_axis_count(node); i++) {
        copy_axis(builder, spec, dynshape_node_axis(node, i));
    }
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        copy_node(builder, spec, dynshape_node_child(node, i));
    }
    dynshape_end(builder);
}

/* The dims are left out: a loaded spec keeps `derived` entries that no axis shows. */
static char *dump_of_tree(const dynshape_spec *spec) {
    char *json = dump_or_fail(spec);
    char *dims = strstr(json, "\n  \"dims\"");
    REQUIRE(dims, "no dims in %s", json);
    *dims = '\0';
    return json;
}

static void rebuilds_any_tree_from_its_getters(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        char *json = random_spec_json(seed, (struct random_spec_options){0});
        dynshape_spec *loaded = spec_or_fail(json);
        dynshape_builder *builder = new_builder();
        copy_node(builder, loaded, dynshape_spec_tree(loaded));
        for (size_t i = 0; i < dynshape_dim_count(loaded); i++) {
            const dynshape_range range = dynshape_dim_range(loaded, i);
            dynshape_add_dim(builder, dynshape_dim_name(loaded, i), range.min, range.max);
        }
        struct outcome built = finish(builder);
        REQUIRE(built.spec, "%s\ncannot be rebuilt", json);
        char *got = dump_of_tree(built.spec);
        char *wanted = dump_of_tree(loaded);
        assert_string_equal(got, wanted);
        dynshape_free(wanted);
        dynshape_free(got);
        outcome_free(&built);
        dynshape_spec_free(loaded);
        free(json);
    }
}

static void a_faulty_axis_has_a_pointer_and_no_position(void **state) {
    (void)state;
    static const struct {
        const char *axis, *rule;
    } cases[] = {{"2n", "expression-syntax"},
                 {"n//2", "non-linear-expression"},
                 {"10 - n", "non-increasing-expression"},
                 {"n - 3", "expression-out-of-range"},
                 {"m", "unknown-dim"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        dynshape_builder *builder = begin_x();
        dynshape_add_axis(builder, cases[i].axis);
        assert_fault(end_x(builder), cases[i].rule, "/dynamic_shapes/x/1");
    }
    dynshape_builder *builder = begin_x();
    dynshape_add_size(builder, -1);
    assert_fault(end_x(builder), "bad-axis", "/dynamic_shapes/x/1");

    builder = begin_x();
    dynshape_add_hint(builder, DYNSHAPE_AXIS_DYNAMIC, 5, 4);
    assert_fault(end_x(builder), "bad-axis", "/dynamic_shapes/x/1");
}

static void a_faulty_dim_has_a_pointer_and_no_position(void **state) {
    (void)state;
    dynshape_builder *builder = new_builder();
    dynshape_add_dim(builder, "a/b", 1, 8);
    assert_fault(builder, "bad-dim-name", "/dims/a~1b");

    builder = begin_x();
    dynshape_add_axis(builder, "m");
    dynshape_add_dim(builder, "m", -1, 8);
    assert_fault(end_x(builder), "bad-range", "/dims/m/min");
}

static void a_dim_may_be_declared_again_only_with_the_same_range(void **state) {
    (void)state;
    dynshape_builder *builder = end_x(begin_x());
    dynshape_add_dim(builder, "n", 2, 9);
    assert_builds(builder, "", SPEC("{'x': ['n']}", DIM("n", 2, 9, "")));

    builder = end_x(begin_x());
    dynshape_add_dim(builder, "n", 2, 10);
    assert_fault(builder, "duplicate-key", "/dims/n");
}

static void refuses_a_repeated_key(void **state) {
    (void)state;
    dynshape_builder *builder = begin_x();
    dynshape_end(builder);
    dynshape_begin_tensor(builder, "x");
    assert_fault(end_x(builder), "duplicate-key", "/dynamic_shapes/x");
}

static dynshape_builder *nested_lists(size_t depth) {
    dynshape_builder *builder = new_builder();
    for (size_t i = 0; i < depth; i++) {
        dynshape_begin_list(builder, NULL);
    }
    for (size_t i = 0; i < depth; i++) {
        dynshape_end(builder);
    }
    return builder;
}

/* The document's own braces are the first of the 128 levels. */
static void nests_exactly_as_deeply_as_can_be_loaded(void **state) {
    (void)state;
    struct outcome deepest = finish(nested_lists(127));
    assert_outcome(&deepest, "", "127 lists");
    char *json = dump_or_fail(deepest.spec);
    assert_load_draws(json, "");
    dynshape_free(json);
    outcome_free(&deepest);
    assert_fault(nested_lists(128), "limit-exceeded", "/dynamic_shapes");
}

/* A letter is a call: d, l and t begin a dict, a list and a tensor, n adds a null, s a size, and
 * "." ends. A capital passes a name. */
static void replay(dynshape_builder *builder, const char *calls) {
    for (; *calls; calls++) {
        const char *name = strchr("DLTN", *calls) ? "x" : NULL;
        if (strchr("dD", *calls)) {
            dynshape_begin_dict(builder, name);
        } else if (strchr("lL", *calls)) {
            dynshape_begin_list(builder, name);
        } else if (strchr("tT", *calls)) {
            dynshape_begin_tensor(builder, name);
        } else if (strchr("nN", *calls)) {
            dynshape_add_null(builder, name);
        } else if (*calls == 's') {
            dynshape_add_size(builder, 1);
        } else {
            dynshape_end(builder);
        }
    }
}

static void assert_misuse(dynshape_builder *builder, const char *label) {
    struct outcome outcome = finish(builder);
    REQUIRE(outcome.status == DYNSHAPE_MISUSE, "%s gives status %d", label, (int)outcome.status);
    assert_null(outcome.spec);
    assert_rules(outcome.findings, "", label);
    outcome_free(&outcome);
}

static void calls_out_of_place_are_misuse(void **state) {
    (void)state;
    static const struct {
        const char *calls, *label;
    } cases[] = {{"l", "a list left open"},
                 {"l..", "an end too many"},
                 {".l.", "sound calls after a failure"},
                 {"l.l.", "two tops"},
                 {"t.", "a tensor at the top"},
                 {"D.", "a name at the top"},
                 {"dt..", "no name in a dict"},
                 {"lT..", "a name in a list"},
                 {"ltN..", "a named axis"},
                 {"ls.", "an axis outside a tensor"},
                 {"ltl...", "a list inside a tensor"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        dynshape_builder *builder = new_builder();
        replay(builder, cases[i].calls);
        assert_misuse(builder, cases[i].label);
    }
}

static void bad_arguments_are_misuse(void **state) {
    (void)state;
    dynshape_builder *builder = begin_x();
    dynshape_add_axis(builder, NULL);
    assert_misuse(end_x(builder), "a NULL expression");

    builder = begin_x();
    dynshape_add_hint(builder, DYNSHAPE_AXIS_SIZE, 0, DYNSHAPE_UNBOUNDED);
    assert_misuse(end_x(builder), "a kind that is no hint");

    builder = new_builder();
    dynshape_add_dim(builder, "\xFF", 1, 8);
    assert_misuse(builder, "a name that is not UTF-8");

    assert_misuse(NULL, "a NULL builder");
    assert_int_equal(dynshape_builder_new(NULL), DYNSHAPE_MISUSE);
}

static void finishes_only_once(void **state) {
    (void)state;
    dynshape_builder *builder = new_builder();
    dynshape_spec *spec = NULL;
    assert_int_equal(dynshape_builder_finish(builder, NULL, &spec), DYNSHAPE_OK);
    dynshape_add_dim(builder, "late", 1, 8);
    assert_misuse(builder, "a second finish");
    assert_spec_is(spec, SPEC("null", ""));
    dynshape_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_builder_means_all_static),
        cmocka_unit_test(builds_every_kind_of_node_and_axis),
        cmocka_unit_test(lists_derived_dims_and_sums_from_axes_in_any_spelling),
        cmocka_unit_test(copies_its_strings),
        cmocka_unit_test(rebuilds_any_tree_from_its_getters),
        cmocka_unit_test(a_faulty_axis_has_a_pointer_and_no_position),
        cmocka_unit_test(a_faulty_dim_has_a_pointer_and_no_position),
        cmocka_unit_test(a_dim_may_be_declared_again_only_with_the_same_range),
        cmocka_unit_test(refuses_a_repeated_key),
        cmocka_unit_test(nests_exactly_as_deeply_as_can_be_loaded),
        cmocka_unit_test(calls_out_of_place_are_misuse),
        cmocka_unit_test(bad_arguments_are_misuse),
        cmocka_unit_test(finishes_only_once),
    };
    return cmocka_run_group_tests_name("builder", tests, NULL, NULL);
}
