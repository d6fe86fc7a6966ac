/* Fails each allocation of each public call in turn.
 *
 * This test is linked with an arena that calls malloc for every allocation. */
#include "support/allocations.h"
#include "support/failing_calls.h"
#include "support/random_spec.h"
#include "support/specs.h"
#include "support/texts.h"
#include "support/tiny_models.h"
#include "support/unit.h"

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_DIMS = 32, MOST_SLOTS = 64, SAMPLES = 12, RANDOM_SPECS = 8 };

#ifdef HAVE_LIBZIP
#define READS_PT2 true
#else
#define READS_PT2 false
#endif

#ifdef HAVE_NANOPB
#define READS_ONNX true
#else
#define READS_ONNX false
#endif

static size_t length_of(const struct subject *subject) {
    return subject->length ? subject->length : strlen(subject->text);
}

static dynshape_status load(const struct subject *subject, struct results *results) {
    return dynshape_spec_load(subject->text, length_of(subject), "name", results->findings,
                              &results->spec);
}

static dynshape_status load_file(const struct subject *subject, struct results *results) {
    return dynshape_spec_load_file(subject->text, results->findings, &results->spec);
}

static dynshape_status fix(const struct subject *subject, struct results *results) {
    size_t count = 0;
    const dynshape_status status = dynshape_fix(subject->text, length_of(subject), "name",
                                                results->findings, &results->text, &count);
    record_number(results->record, (int64_t)count);
    return status;
}

static dynshape_status dump(const struct subject *subject, struct results *results) {
    return dynshape_spec_dump(subject->spec, &results->text);
}

static dynshape_status last_path(const struct subject *subject, struct results *results) {
    const size_t count = dynshape_slot_count(subject->spec);
    return dynshape_node_path(count ? dynshape_slot_node(subject->spec, count - 1)
                                    : dynshape_spec_tree(subject->spec),
                              &results->text);
}

static dynshape_status parse_derived(const struct subject *subject, struct results *results) {
    int64_t a = 0;
    int64_t b = 0;
    const dynshape_status status =
        dynshape_parse_derived(subject->text, "n", results->findings, &a, &b);
    record_number(results->record, a);
    record_number(results->record, b);
    return status;
}

static dynshape_status build(const struct subject *subject, struct results *results) {
    dynshape_builder *builder = NULL;
    dynshape_status status = dynshape_builder_new(&builder);
    if (status != DYNSHAPE_OK) {
        return status;
    }
    dynshape_add_dim(builder, "n", 1, 8);
    dynshape_add_dim(builder, "m", 0, DYNSHAPE_UNBOUNDED);
    dynshape_add_dim(builder, "n", 1, 8 + (int64_t)subject->flags);
    dynshape_begin_dict(builder, NULL);
    dynshape_begin_list(builder, "list");
    dynshape_begin_tensor(builder, NULL);
    dynshape_add_axis(builder, "n");
    dynshape_add_axis(builder, "m");
    dynshape_add_axis(builder, subject->text);
    dynshape_add_size(builder, 3);
    dynshape_add_null(builder, NULL);
    dynshape_add_hint(builder, DYNSHAPE_AXIS_AUTO, 2, 9);
    dynshape_end(builder);
    dynshape_end(builder);
    dynshape_add_integer(builder, "count", DYNSHAPE_AXIS_DYNAMIC, 0, DYNSHAPE_UNBOUNDED);
    dynshape_add_null(builder, subject->flags ? "count" : "flag");
    dynshape_end(builder);
    status = dynshape_builder_finish(builder, results->findings, &results->spec);
    dynshape_builder_free(builder);
    return status;
}

static dynshape_status load_and_check(const struct subject *subject, struct results *results) {
    dynshape_inputs *inputs = NULL;
    int64_t bindings[MOST_DIMS] = {0};
    assert_true(dynshape_dim_count(subject->spec) <= MOST_DIMS);
    dynshape_status status =
        dynshape_inputs_load(subject->text, length_of(subject), "name", results->findings, &inputs);
    assert_int_equal(inputs != NULL, status == DYNSHAPE_OK);
    if (inputs) {
        status = dynshape_check(subject->spec, inputs, DYNSHAPE_CHECK_TRACING, results->findings,
                                bindings);
    }
    for (size_t dim = 0; dim < dynshape_dim_count(subject->spec); dim++) {
        record_number(results->record, bindings[dim]);
    }
    dynshape_inputs_free(inputs);
    return status;
}

static dynshape_status explain_shapes(const struct subject *subject, struct results *results) {
    static const int64_t sizes[] = {2, 7, 100000, 0, 3, 5, 1, 9};
    dynshape_shape shapes[MOST_SLOTS];
    assert_true(dynshape_slot_count(subject->spec) <= MOST_SLOTS);
    for (size_t slot = 0; slot < dynshape_slot_count(subject->spec); slot++) {
        const size_t rank = dynshape_node_axis_count(dynshape_slot_node(subject->spec, slot));
        shapes[slot] = (dynshape_shape){sizes + slot % 2, rank % (COUNT_OF(sizes) - 1)};
    }
    return dynshape_explain_shapes(subject->spec, shapes, results->findings);
}

static dynshape_status complete(const struct subject *subject, struct results *results) {
    return dynshape_complete_draft(subject->text, length_of(subject), "name", subject->example,
                                   subject->flags, results->findings, &results->spec);
}

static dynshape_status sample(const struct subject *subject, struct results *results) {
    const dynshape_sample_options options = {
        .size = sizeof options, .flags = subject->flags, .seed = 1, .example = subject->example};
    dynshape_sampler *sampler = NULL;
    dynshape_status status =
        dynshape_sampler_new(subject->spec, &options, results->findings, &sampler);
    assert_int_equal(sampler != NULL, status == DYNSHAPE_OK);
    record_number(results->record, sampler ? (int64_t)dynshape_sampler_boundary_count(sampler) : 0);
    for (size_t i = 0; i < SAMPLES && status == DYNSHAPE_OK; i++) {
        const char *json = NULL;
        status = dynshape_sampler_next(sampler, &json);
        assert_int_equal(json != NULL, status == DYNSHAPE_OK);
        record_text(results->record, json);
    }
    dynshape_sampler_free(sampler);
    return status;
}

static dynshape_status diff(const struct subject *subject, struct results *results) {
    dynshape_difference *difference = NULL;
    const dynshape_status status = dynshape_diff(subject->spec, subject->other, &difference);
    assert_int_equal(difference != NULL, status == DYNSHAPE_OK);
    if (difference) {
        const dynshape_change *change = NULL;
        for (size_t i = 0; (change = dynshape_difference_change(difference, i)); i++) {
            record_number(results->record, change->verdict);
            record_text(results->record, change->path);
            record_text(results->record, change->message);
        }
        record_number(results->record, dynshape_difference_verdict(difference));
        record_text(results->record, dynshape_difference_counterexample(difference));
    }
    dynshape_difference_free(difference);
    return status;
}

static dynshape_status refine(const struct subject *subject, struct results *results) {
    return dynshape_refine(subject->spec, subject->text, length_of(subject), "name",
                           results->findings, &results->spec, &results->text);
}

/* With an example come the other options, which suit only some specs. */
static dynshape_status emit(const struct subject *subject, struct results *results) {
    static const dynshape_opt_size opt_size = {"n", 4};
    static const char *const names[] = {"first", "second"};
    const dynshape_emit_options options = {.size = sizeof options,
                                           .example = subject->example,
                                           .opt_sizes = &opt_size,
                                           .opt_size_count = 1,
                                           .names = names,
                                           .name_count = 2};
    return dynshape_emit(subject->spec, (dynshape_target)subject->flags,
                         subject->example ? &options : NULL, results->findings, &results->text);
}

/* The flags say how many renamings to pass. */
static dynshape_status import(const struct subject *subject, struct results *results) {
    static const dynshape_renaming renamings[] = {{"n", "rows"}, {"nn", "x"}, {"k", "rows"}};
    const dynshape_import_options options = {sizeof options, NULL, subject->example, renamings,
                                             subject->flags};
    return dynshape_import(subject->text, &options, results->findings, &results->spec);
}

static dynshape_status fail_import_of(const char *bytes, size_t length, struct subject subject) {
    char path[] = TINY_MODEL_PATH;
    write_temporary(path, bytes, length);
    subject.text = path;
    const dynshape_status status = fail_in_turn(import, subject);
    assert_int_equal(unlink(path), 0);
    return status;
}

static dynshape_status fail_on_quoted(public_call *call, const char *quoted,
                                      struct subject subject) {
    char *json = with_double_quotes(quoted);
    subject.text = subject.label = json;
    const dynshape_status status =
        call == import ? fail_import_of(json, strlen(json), subject) : fail_in_turn(call, subject);
    free(json);
    return status;
}

static void fail_calls_on_spec(struct subject subject) {
    assert_int_equal(fail_in_turn(dump, subject), DYNSHAPE_OK);
    assert_int_equal(fail_in_turn(last_path, subject), DYNSHAPE_OK);
    fail_in_turn(explain_shapes, subject);
    for (subject.flags = 0; subject.flags <= DYNSHAPE_SAMPLE_INVALID; subject.flags++) {
        fail_in_turn(sample, subject);
    }
    for (subject.flags = 0; subject.flags <= DYNSHAPE_TARGET_DYNAMIC_AXES; subject.flags++) {
        fail_in_turn(emit, subject);
    }
}

/* Gives a document to every call that reads one, whether or not it is of the right kind. */
static void fail_calls_on_text(const char *text, const char *spec_text) {
    dynshape_spec *spec = NULL;
    struct subject subject = {.label = text, .text = text};
    fail_in_turn(load, subject);
    fail_in_turn(fix, subject);
    fail_import_of(text, strlen(text), subject);
    spec_text = spec_text ? spec_text : text;
    if (dynshape_spec_load(spec_text, strlen(spec_text), NULL, NULL, &spec) == DYNSHAPE_OK) {
        subject.spec = spec;
        fail_in_turn(load_and_check, subject);
        fail_in_turn(refine, subject);
        fail_calls_on_spec(subject);
    }
    dynshape_spec_free(spec);
}

static void the_examples_of_every_rule(void **state) {
    (void)state;
    const dynshape_rule *rule = NULL;
    for (size_t i = 0; (rule = dynshape_rule_get(i)); i++) {
        fail_calls_on_text(rule->bad, rule->spec);
        fail_calls_on_text(rule->good, rule->spec);
    }
}

static void random_specs(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= RANDOM_SPECS; seed++) {
        char *json = random_spec_json(
            seed, (struct random_spec_options){.no_hints = seed % 2, .spelling = seed});
        fail_calls_on_text(json, NULL);
        free(json);
    }
}

static void files_and_encodings(void **state) {
    (void)state;
    static const char wide[] = "\xFF\xFE{\0}\0";
    assert_int_equal(fail_in_turn(load_file, (struct subject){.text = "examples/decoder.json"}),
                     DYNSHAPE_OK);
    assert_int_equal(fail_in_turn(load_file, (struct subject){.text = "examples/faulty.json"}),
                     DYNSHAPE_INVALID);
    assert_int_equal(fail_in_turn(load_file, (struct subject){.text = "examples"}),
                     DYNSHAPE_IO_ERROR);
    fail_in_turn(load, (struct subject){.text = wide, .length = sizeof wide - 1});
    fail_in_turn(fix, (struct subject){.text = wide, .length = sizeof wide - 1});
    fail_on_quoted(fix,
                   SPEC("{'\\u0000': ['n*2', 4.0, '3', 'Dim.AUTO', 'm+n', 'n', 'm']}",
                        "'n': {'min': '1', 'max': 9}, " DIM("m", 1, 9, "'2*n', 'm+1', '1+m'")),
                   (struct subject){0});
}

static void expressions_and_the_builder(void **state) {
    (void)state;
    static const char *const expressions[] = {"(1 + n)*2", "n + m", "n*n", "n//2", "2*nn", "2 *"};
    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        struct subject subject = {.text = expressions[i]};
        assert_int_equal(fail_in_turn(parse_derived, subject) == DYNSHAPE_OK, i < 1);
        assert_int_equal(fail_in_turn(build, subject) == DYNSHAPE_OK, i < 2);
        subject.flags = 1;
        assert_int_equal(fail_in_turn(build, subject), DYNSHAPE_INVALID);
    }
}

#define N_AND_K DIM("n", 1, 8, "") "," DIM("k", 1, 9, "'2*k'")
#define WITH_SUM SPEC_WITH_SUMS("{'x': ['n', '2*k'], 'y': [['k + n', 3]]}", N_AND_K, "'k + n'")
#define EXAMPLE "{'x': [2, 6], 'y': [[5, 3]]}"

static void pairs_of_specs_and_examples(void **state) {
    (void)state;
    static const char *const quoted[] = {
        WITH_SUM,
        SPEC("{'x': ['n', '2*k'], 'y': [['n', 3]]}", N_AND_K),
        SPEC("[['n', '_DimHint.DYNAMIC(min=2, max=7)'], [['_DimHint.AUTO', null]]]",
             DIM("n", 0, null, "")),
        SPEC("{'x': [2, '_DimHint.STATIC'], 'y': null, 'z': '_DimHint.DYNAMIC'}", ""),
        SPEC("{'x': [2], 'y': {'a': [], 'b': [1]}}", ""),
        SPEC("null", "")};
    static const char *const inputs[] = {EXAMPLE, "[[9, 5], [[1, 0], [2]]]",
                                         "{'xx': [1], 'y': {'a': 3, 'c': null}, 'z': true}"};
    dynshape_inputs *example = inputs_or_fail(EXAMPLE);
    for (size_t i = 0; i < COUNT_OF(quoted); i++) {
        dynshape_spec *spec = spec_or_fail(quoted[i]);
        struct subject subject = {.label = quoted[i], .spec = spec};
        for (size_t j = 0; j < COUNT_OF(quoted); j++) {
            dynshape_spec *other = spec_or_fail(quoted[j]);
            subject.other = other;
            assert_int_equal(fail_in_turn(diff, subject), DYNSHAPE_OK);
            dynshape_spec_free(other);
        }
        for (size_t j = 0; j < COUNT_OF(inputs); j++) {
            fail_on_quoted(load_and_check, inputs[j], subject);
        }
        fail_calls_on_spec(subject);
        subject.example = example;
        fail_calls_on_spec(subject);
        dynshape_spec_free(spec);
    }
    dynshape_inputs_free(example);
}

static void drafts(void **state) {
    (void)state;
    static const char *const quoted[] = {
        SPEC("{'x': {'0': 'n', '-1': '2*k'}, 'y': [['n+k', null]]}", "'n': {}, 'k': {'min': 1}"),
        SPEC("[['Dim.AUTO', null], null]", ""),
        SPEC("{'x': {'7': 'n'}, 'yy': [[1]]}", "'n': {'max': 1}"),
        SPEC("{'x': {'0': 'n', '-2': 'n'}, 'y': [{'a': null}]}", "'n': {}"),
        SPEC("{'x': ['n', 'n']}", "'n': {}")};
    dynshape_inputs *example = inputs_or_fail(EXAMPLE);
    for (size_t i = 0; i < COUNT_OF(quoted); i++) {
        for (unsigned flags = 0; flags <= DYNSHAPE_TORCH_EXACT; flags++) {
            const dynshape_status status = fail_on_quoted(
                complete, quoted[i], (struct subject){.example = example, .flags = flags});
            assert_true(i > 0 || flags || status == DYNSHAPE_OK);
        }
    }
    dynshape_inputs_free(example);
}

static void logs(void **state) {
    (void)state;
    static const char *const fixes[] = {"n = Dim('n', min=2, max=4)\n  2*k = 6",
                                        "_n = Dim('_n', max=2)\n  n = 4*_n - 1\n  k = n + 1",
                                        "n = 1",
                                        "nn = 3\n  n = k*k\n  k = Dim('k', min=9, max=2)",
                                        "n = 2\n  n = 3",
                                        "n = k + 1\n  k = n + 1"};
    dynshape_spec *spec = spec_or_fail(WITH_SUM);
    for (size_t i = 0; i < COUNT_OF(fixes); i++) {
        struct buffer log = {0};
        buffer_format(&log, "Constraints violated\nSuggested fixes:\n  %s\n", fixes[i]);
        assert_int_equal(fail_in_turn(refine, (struct subject){.text = log.bytes, .spec = spec}),
                         i < 3 ? DYNSHAPE_OK : DYNSHAPE_INVALID);
        free(log.bytes);
    }
    dynshape_spec_free(spec);
}

static void configs(void **state) {
    (void)state;
    static const char *const quoted[] = {
        "{'dynamic_axes': {'x': {'0': 'n', '-1': '2*k'}, 'y_0': [0], 'logits': {'0': 'n'}}}",
        "{'input_names': ['a', 'b'], 'input_shapes': [[1, 1, 1], [1, 1, 1, -1]], 'dynamic_axes': "
        "{'a': {'0': 'n n', '1': 'n_n', '2': 'n'}, 'b': {'0': 'p + n', '1': 'h*w', '2': 'n+n_n'}}}",
        "{'io_config': {'input_names': ['x', 'y.a'], 'input_shapes': [[2, 3], [2, 5]], 'kv_cache': "
        "true, 'dynamic_shapes': [{'0': ['n', 2, 8], '1': ['k', 1, 1]}, [[['n', 2, 8], 'p + "
        "k']]]}}",
        "{'dynamic_shapes': {'x': ['n', null], 'y': [{'0': 'n'}]}}",
        "{'dynamic_shapes': {'x': {'0': ['n', 2, 8], '1': ['n', 1, 9], '5': true}}}"};
    dynshape_inputs *example = inputs_or_fail(EXAMPLE);
    assert_int_equal(fail_in_turn(import, (struct subject){.text = "examples/olive.json"}),
                     DYNSHAPE_OK);
    for (size_t i = 0; i < COUNT_OF(quoted); i++) {
        fail_on_quoted(import, quoted[i], (struct subject){0});
        fail_on_quoted(import, quoted[i], (struct subject){.example = example, .flags = 1});
        fail_on_quoted(import, quoted[i], (struct subject){.example = example, .flags = 3});
    }
    dynshape_inputs_free(example);
}

/* A hand-written model, which is freed, then each real one, whole and cut in half. */
static void fail_imports(struct buffer tiny, const char *pattern, bool has_reader) {
    dynshape_inputs *example = inputs_or_fail("{'x': [4, 3], 'shapeless': [2, 3]}");
    const dynshape_status status = fail_import_of(
        tiny.bytes, tiny.length, (struct subject){.label = "a tiny model", .example = example});
    dynshape_inputs_free(example);
    free(tiny.bytes);
    if (!has_reader) {
        assert_int_equal(status, DYNSHAPE_UNSUPPORTED);
        skip();
    }
    assert_int_equal(status, DYNSHAPE_OK);
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const struct subject subject = {.label = found.gl_pathv[i], .text = found.gl_pathv[i]};
        struct buffer model = {0};
        append_file(&model, subject.text);
        assert_int_equal(fail_in_turn(import, subject), DYNSHAPE_OK);
        assert_int_equal(fail_import_of(model.bytes, model.length / 2, subject), DYNSHAPE_INVALID);
        free(model.bytes);
    }
    globfree(&found);
}

static void pt2_archives(void **state) {
    (void)state;
    fail_imports(tiny_pt2("s0*s1 <= 36 and min(s0, s1) <= 4 and s1 % 4 < 4 and s1 // 2 < 5"),
                 "tests/data/models/*.pt2", READS_PT2);
}

static void onnx_models(void **state) {
    (void)state;
    fail_imports(tiny_onnx("{s0: VR[3, int_oo]}"), "tests/data/models/*.onnx", READS_ONNX);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_examples_of_every_rule),
                                       cmocka_unit_test(random_specs),
                                       cmocka_unit_test(files_and_encodings),
                                       cmocka_unit_test(expressions_and_the_builder),
                                       cmocka_unit_test(pairs_of_specs_and_examples),
                                       cmocka_unit_test(drafts),
                                       cmocka_unit_test(logs),
                                       cmocka_unit_test(configs),
                                       cmocka_unit_test(pt2_archives),
                                       cmocka_unit_test(onnx_models)};
    watch_cjson();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    print_message("%zu allocations were failed in turn.\n", failed_allocation_count());
    return failures;
}
