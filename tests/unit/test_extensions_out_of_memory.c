/* Fails each allocation in turn, for specs with `outputs`, `values`, `opt` and `constraints`.
 *
 * This test is linked with an arena that calls malloc for every allocation. */
#include "support/allocations.h"
#include "support/failing_calls.h"
#include "support/features.h"
#include "support/specs.h"
#include "support/unit.h"

#define EXTENDED(dims, rest) "{'dynamic_shapes': {'x': ['b', 'n']}, 'dims': {" dims "}, " rest "}"
#define RANGES DIM("b", 1, 8, "") "," DIM("n", 2, 64, "")
#define STATING(outputs) EXTENDED(RANGES, "'outputs': " outputs)
#define NESTED "{'y': ['b*(n//2)', null, 3], 'past': [null, {'k': ['n']}]}"
#define BUDGET(bound) "'constraints': ['b*n <= " #bound "']"
#define LISTED                                                                                     \
    "'b': {'min': 0, 'max': 8, 'derived': [], 'values': [0, 2, 8], 'opt': 2}," DIM("n", 2, null, "")
#define OPEN DIM("b", 1, null, "") "," DIM("n", 1, null, "")

static dynshape_status load(const struct subject *subject, struct results *results) {
    return dynshape_spec_load(subject->text, strlen(subject->text), "name", results->findings,
                              &results->spec);
}

static dynshape_status complete(const struct subject *subject, struct results *results) {
    return dynshape_complete_draft(subject->text, strlen(subject->text), "name", subject->example,
                                   0, results->findings, &results->spec);
}

static dynshape_status refine(const struct subject *subject, struct results *results) {
    return dynshape_refine(subject->spec, subject->text, strlen(subject->text), "name",
                           results->findings, &results->spec, &results->text);
}

static dynshape_status emit(const struct subject *subject, struct results *results) {
    return dynshape_emit(subject->spec, DYNSHAPE_TARGET_TRTEXEC, NULL, results->findings,
                         &results->text);
}

static dynshape_status diff(const struct subject *subject, struct results *results) {
    dynshape_difference *difference = NULL;
    const dynshape_change *change = NULL;
    const dynshape_status status = dynshape_diff(subject->spec, subject->other, &difference);
    for (size_t i = 0; difference && (change = dynshape_difference_change(difference, i)); i++) {
        record_text(results->record, change->message);
        record_text(results->record, dynshape_difference_counterexample(difference));
    }
    dynshape_difference_free(difference);
    return status;
}

static dynshape_status sample(const struct subject *subject, struct results *results) {
    const dynshape_sample_options options = {
        .size = sizeof options, .flags = subject->flags, .seed = 1, .model_path = subject->text};
    dynshape_sampler *sampler = NULL;
    dynshape_status status =
        dynshape_sampler_new(subject->spec, &options, results->findings, &sampler);
    for (size_t i = 0; status == DYNSHAPE_OK && i <= dynshape_sampler_boundary_count(sampler);
         i++) {
        const char *json = NULL;
        status = dynshape_sampler_next(sampler, &json);
        record_text(results->record, json);
    }
    dynshape_sampler_free(sampler);
    return status;
}

static dynshape_status fail_on_text(public_call *call, const char *quoted) {
    char *text = with_double_quotes(quoted);
    dynshape_inputs *example = inputs_or_fail("{'x': [2, 4]}");
    const dynshape_status status =
        fail_in_turn(call, (struct subject){.label = quoted, .text = text, .example = example});
    dynshape_inputs_free(example);
    free(text);
    return status;
}

/* `other` may be NULL. */
static dynshape_status fail_on_specs(public_call *call, const char *quoted, const char *other,
                                     struct subject subject) {
    dynshape_spec *specs[] = {spec_or_fail(quoted), other ? spec_or_fail(other) : NULL};
    subject.label = quoted;
    subject.spec = specs[0];
    subject.other = specs[1];
    const dynshape_status status = fail_in_turn(call, subject);
    dynshape_spec_free(specs[0]);
    dynshape_spec_free(specs[1]);
    return status;
}

static void reading_and_refining_outputs(void **state) {
    (void)state;
    const char *log = "Suggested fixes:\n  b = 4\n  _n = Dim('_n', min=1, max=32)\n  n = 2*_n\n";
    assert_int_equal(fail_on_text(load, STATING(NESTED)), DYNSHAPE_OK);
    assert_int_equal(fail_on_text(complete, STATING(NESTED)), DYNSHAPE_OK);
    assert_int_equal(fail_on_text(load, STATING("{'y': ['nn', 'n %', -1], 'z': 3}")),
                     DYNSHAPE_INVALID);
    assert_int_equal(fail_on_specs(refine, STATING(NESTED), NULL, (struct subject){.text = log}),
                     DYNSHAPE_OK);
}

static void reading_refining_and_emitting_constraints(void **state) {
    (void)state;
#define LIMITED(constraints)                                                                       \
    EXTENDED("'b': {'min': 0, 'max': 8, 'derived': [], 'values': [0, 2, 8], 'opt': 8}," DIM(       \
                 "n", 2, 64, ""),                                                                  \
             "'constraints': [" constraints "]")
    const char *sound = LIMITED("'(n + 1)*(b + n) <= 999', 'b*n <= 99', 'n*b <= 99'");
    const char *log = "Suggested fixes:\n  _b = Dim('_b', min=1, max=2)\n  b = 2*_b\n";
    assert_int_equal(fail_on_text(load, sound), DYNSHAPE_OK);
    assert_int_equal(fail_on_text(complete, sound), DYNSHAPE_OK);
    assert_int_equal(fail_on_text(complete, LIMITED("'b*n <= 7'")), DYNSHAPE_INVALID);
    assert_int_equal(fail_on_text(load, LIMITED("'n - b <= 9', 'n <= 1', 'm <= 9'")),
                     DYNSHAPE_INVALID);
    assert_int_equal(fail_on_specs(refine, sound, NULL, (struct subject){.text = log}),
                     DYNSHAPE_OK);
    assert_int_equal(fail_on_specs(emit, sound, NULL, (struct subject){0}), DYNSHAPE_OK);
}

static void comparing(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {STATING(NESTED), STATING("{'y': ['(n//2)*b', 1, 'b'], 'more': null}")},
        {EXTENDED(RANGES, BUDGET(100)), EXTENDED(LISTED, BUDGET(99))},
        {EXTENDED(LISTED, BUDGET(99) ", 'outputs': [['b // 2*2']]"),
         EXTENDED(LISTED, "'outputs': [['b']]")},
        {EXTENDED(OPEN, BUDGET(1000000000000)), EXTENDED(OPEN, BUDGET(1000000000001))}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_int_equal(fail_on_specs(diff, pairs[i][0], pairs[i][1], (struct subject){0}),
                         DYNSHAPE_OK);
    }
}

static void sampling(void **state) {
    (void)state;
    for (unsigned flags = 0; flags <= DYNSHAPE_SAMPLE_INVALID; flags++) {
        assert_int_equal(fail_on_specs(sample, EXTENDED(LISTED, BUDGET(99)), NULL,
                                       (struct subject){.flags = flags}),
                         DYNSHAPE_OK);
    }
}

static void sampling_for_a_model(void **state) {
    (void)state;
    const char *path = "examples/unet.onnx";
    if (!can_verify(path)) {
        skip();
    }
    for (unsigned flags = 0; flags <= DYNSHAPE_SAMPLE_INVALID; flags++) {
        assert_int_equal(fail_on_specs(sample, SPEC("[['b', null, 8, 8]]", DIM("b", 1, 8, "")),
                                       NULL, (struct subject){.text = path, .flags = flags}),
                         DYNSHAPE_OK);
    }
}

static void verifying_outputs(void **state) {
    (void)state;
#define UPSCALE(outputs)                                                                           \
    "{'dynamic_shapes': [[1, 3, 'h', 16]], 'dims': {" DIM("h", 16, 64,                             \
                                                          "") "}, 'outputs': " outputs "}"
    const struct subject subject = {.text = "examples/upscale.onnx"};
    if (!can_verify(subject.text)) {
        skip();
    }
    assert_int_equal(fail_on_specs(open_and_verify, UPSCALE("[[1, 3, 32, null]]"), NULL, subject),
                     DYNSHAPE_OK);
    assert_int_equal(
        fail_on_specs(open_and_verify, UPSCALE("{'large': [1, 3, '2*h', 32]}"), NULL, subject),
        DYNSHAPE_INVALID);
    assert_int_equal(
        fail_on_specs(open_and_verify, UPSCALE("{'lage': [null, [1]]}"), NULL, subject),
        DYNSHAPE_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(reading_and_refining_outputs),
                                       cmocka_unit_test(reading_refining_and_emitting_constraints),
                                       cmocka_unit_test(comparing),
                                       cmocka_unit_test(sampling),
                                       cmocka_unit_test(sampling_for_a_model),
                                       cmocka_unit_test(verifying_outputs)};
    watch_cjson();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    print_message("%zu allocations were failed in turn.\n", failed_allocation_count());
    return failures;
}
