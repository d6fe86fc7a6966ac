/* A call that breaks its contract gives DYNSHAPE_MISUSE, clears its results and reports nothing.
 * Misuse of the builder's nesting and of emit's options is tested beside those. */
#include "support/specs.h"
#include "support/unit.h"

#define UNKNOWN_FLAG (1U << 30)

struct fixture {
    dynshape_spec *spec;
    dynshape_inputs *inputs;
    dynshape_findings *findings;
};

#define ASSERT_MISUSE(call) assert_int_equal(call, DYNSHAPE_MISUSE)

/* `result` is a pointer that the call must set to NULL. */
#define ASSERT_MISUSE_CLEARS(result, call)                                                         \
    do {                                                                                           \
        (result) = (void *)state;                                                                  \
        ASSERT_MISUSE(call);                                                                       \
        assert_null(result);                                                                       \
    } while (0)

static int set_up(void **state) {
    static struct fixture fixture;
    fixture = (struct fixture){spec_or_fail(SPEC("[['n']]", DIM("n", 1, 8, ""))),
                               inputs_or_fail("[[2]]"), findings_or_fail()};
    *state = &fixture;
    return 0;
}

static int tear_down(void **state) {
    struct fixture *given = *state;
    const size_t reported = dynshape_findings_count(given->findings);
    dynshape_spec_free(given->spec);
    dynshape_inputs_free(given->inputs);
    dynshape_findings_free(given->findings);
    return reported ? -1 : 0;
}

static void loading_and_dumping(void **state) {
    dynshape_findings *findings = ((struct fixture *)*state)->findings;
    dynshape_spec *spec = NULL;
    dynshape_inputs *inputs = NULL;
    char *text = NULL;
    ASSERT_MISUSE_CLEARS(spec, dynshape_spec_load(NULL, 1, NULL, findings, &spec));
    ASSERT_MISUSE_CLEARS(spec, dynshape_spec_load_file(NULL, findings, &spec));
    ASSERT_MISUSE_CLEARS(inputs, dynshape_inputs_load(NULL, 1, NULL, findings, &inputs));
    ASSERT_MISUSE_CLEARS(text, dynshape_fix(NULL, 1, NULL, findings, &text, NULL));
    ASSERT_MISUSE_CLEARS(text, dynshape_spec_dump(NULL, &text));
    ASSERT_MISUSE_CLEARS(text, dynshape_node_path(NULL, &text));
}

static void nowhere_to_put_the_result(void **state) {
    const struct fixture *given = *state;
    dynshape_findings *findings = given->findings;
    int64_t number = 0;
    ASSERT_MISUSE(dynshape_findings_new(NULL));
    ASSERT_MISUSE(dynshape_builder_new(NULL));
    ASSERT_MISUSE(dynshape_spec_load("", 0, NULL, findings, NULL));
    ASSERT_MISUSE(dynshape_spec_load_file("examples/faulty.json", findings, NULL));
    ASSERT_MISUSE(dynshape_inputs_load("", 0, NULL, findings, NULL));
    ASSERT_MISUSE(dynshape_fix("", 0, NULL, findings, NULL, NULL));
    ASSERT_MISUSE(dynshape_spec_dump(given->spec, NULL));
    ASSERT_MISUSE(dynshape_node_path(dynshape_spec_tree(given->spec), NULL));
    ASSERT_MISUSE(dynshape_parse_derived("?", "n", findings, &number, NULL));
    ASSERT_MISUSE(dynshape_complete_draft("", 0, NULL, given->inputs, 0, findings, NULL));
    ASSERT_MISUSE(dynshape_sampler_new(given->spec, NULL, findings, NULL));
    ASSERT_MISUSE(dynshape_diff(given->spec, given->spec, NULL));
    ASSERT_MISUSE(dynshape_refine(given->spec, "", 0, NULL, findings, NULL, NULL));
    ASSERT_MISUSE(dynshape_import("examples/faulty.json", NULL, findings, NULL));
    ASSERT_MISUSE(dynshape_emit(given->spec, DYNSHAPE_TARGET_TORCH, NULL, findings, NULL));
}

static void checking_and_completing(void **state) {
    const struct fixture *given = *state;
    dynshape_findings *findings = given->findings;
    const dynshape_inputs *inputs = given->inputs;
    dynshape_spec *spec = NULL;
    ASSERT_MISUSE(dynshape_check(NULL, inputs, 0, findings, NULL));
    ASSERT_MISUSE(dynshape_check(given->spec, NULL, 0, findings, NULL));
    ASSERT_MISUSE(dynshape_check(given->spec, inputs, UNKNOWN_FLAG, findings, NULL));
    ASSERT_MISUSE(dynshape_explain_shapes(NULL, &(dynshape_shape){0}, findings));
    ASSERT_MISUSE(dynshape_explain_shapes(given->spec, NULL, findings));
    ASSERT_MISUSE_CLEARS(spec, dynshape_complete_draft(NULL, 1, NULL, inputs, 0, findings, &spec));
    ASSERT_MISUSE_CLEARS(spec, dynshape_complete_draft("", 0, NULL, NULL, 0, findings, &spec));
    ASSERT_MISUSE_CLEARS(
        spec, dynshape_complete_draft("", 0, NULL, inputs, UNKNOWN_FLAG, findings, &spec));
}

static void analysing_and_emitting(void **state) {
    const struct fixture *given = *state;
    dynshape_difference *difference = NULL;
    dynshape_sampler *sampler = NULL;
    dynshape_spec *spec = NULL;
    char *text = NULL;
    const char *json = NULL;
    ASSERT_MISUSE_CLEARS(difference, dynshape_diff(NULL, given->spec, &difference));
    ASSERT_MISUSE_CLEARS(difference, dynshape_diff(given->spec, NULL, &difference));
    ASSERT_MISUSE_CLEARS(sampler, dynshape_sampler_new(NULL, NULL, given->findings, &sampler));
    ASSERT_MISUSE_CLEARS(json, dynshape_sampler_next(NULL, &json));
    ASSERT_MISUSE_CLEARS(spec, dynshape_refine(NULL, "", 0, NULL, given->findings, &spec, NULL));
    ASSERT_MISUSE_CLEARS(text, dynshape_refine(given->spec, NULL, 1, NULL, NULL, &spec, &text));
    ASSERT_MISUSE_CLEARS(
        text, dynshape_emit(given->spec, (dynshape_target)99, NULL, given->findings, &text));
}

static void importing(void **state) {
    static const dynshape_renaming halves[] = {{NULL, "n"}, {"n", NULL}};
    static const dynshape_import_options faulty[] = {
        {.size = 0},
        {.size = sizeof *faulty, .renaming_count = 1},
        {.size = sizeof *faulty, .renamings = &halves[0], .renaming_count = 1},
        {.size = sizeof *faulty, .renamings = &halves[1], .renaming_count = 1}};
    dynshape_findings *findings = ((struct fixture *)*state)->findings;
    dynshape_spec *spec = NULL;
    ASSERT_MISUSE_CLEARS(spec, dynshape_import(NULL, NULL, findings, &spec));
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        ASSERT_MISUSE_CLEARS(spec,
                             dynshape_import("examples/olive.json", &faulty[i], findings, &spec));
    }
}

static void only_warnings_can_be_ignored(void **state) {
    dynshape_findings *findings = ((struct fixture *)*state)->findings;
    const dynshape_rule *rule = NULL;
    for (size_t i = 0; (rule = dynshape_rule_get(i)); i++) {
        assert_int_equal(dynshape_findings_ignore(findings, rule->name),
                         rule->severity == DYNSHAPE_WARNING ? DYNSHAPE_OK : DYNSHAPE_MISUSE);
    }
    ASSERT_MISUSE(dynshape_findings_ignore(findings, "no-such-rule"));
    ASSERT_MISUSE(dynshape_findings_ignore(findings, NULL));
    ASSERT_MISUSE(dynshape_findings_ignore(NULL, "unused-dim"));
}

/* So a caller may leave every check to the last call, even that of dynshape_builder_new. */
static void a_missing_builder_ignores_calls(void **state) {
    dynshape_spec *spec = NULL;
    dynshape_add_dim(NULL, "n", 1, 8);
    dynshape_begin_dict(NULL, NULL);
    dynshape_begin_list(NULL, "list");
    dynshape_add_null(NULL, NULL);
    dynshape_add_integer(NULL, NULL, DYNSHAPE_AXIS_DYNAMIC, 0, DYNSHAPE_UNBOUNDED);
    dynshape_begin_tensor(NULL, NULL);
    dynshape_add_size(NULL, 3);
    dynshape_add_axis(NULL, "n");
    dynshape_add_hint(NULL, DYNSHAPE_AXIS_AUTO, 0, DYNSHAPE_UNBOUNDED);
    dynshape_end(NULL);
    ASSERT_MISUSE_CLEARS(spec, dynshape_builder_finish(NULL, NULL, &spec));
}

static void null_is_no_misuse_where_it_is_allowed(void **state) {
    (void)state;
    dynshape_spec *spec = NULL;
    dynshape_free(NULL);
    dynshape_spec_free(NULL);
    dynshape_inputs_free(NULL);
    dynshape_findings_free(NULL);
    dynshape_builder_free(NULL);
    dynshape_sampler_free(NULL);
    dynshape_difference_free(NULL);
    assert_int_equal(dynshape_findings_count(NULL), 0);
    assert_int_equal(dynshape_spec_load(NULL, 0, NULL, NULL, &spec), DYNSHAPE_INVALID);
}

static void each_status_has_its_own_message(void **state) {
    (void)state;
    for (int status = 0; status <= DYNSHAPE_UNSUPPORTED + 1; status++) {
        for (int earlier = 0; earlier < status; earlier++) {
            assert_string_not_equal(dynshape_status_message((dynshape_status)status),
                                    dynshape_status_message((dynshape_status)earlier));
        }
    }
}

#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {WITH_FIXTURE(loading_and_dumping),
                                       WITH_FIXTURE(nowhere_to_put_the_result),
                                       WITH_FIXTURE(checking_and_completing),
                                       WITH_FIXTURE(analysing_and_emitting),
                                       WITH_FIXTURE(importing),
                                       WITH_FIXTURE(only_warnings_can_be_ignored),
                                       cmocka_unit_test(a_missing_builder_ignores_calls),
                                       cmocka_unit_test(null_is_no_misuse_where_it_is_allowed),
                                       cmocka_unit_test(each_status_has_its_own_message)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
