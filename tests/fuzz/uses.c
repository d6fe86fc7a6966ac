#include "fuzz/uses.h"

#include <string.h>

/* The series begins with the boundaries, which are many in a large spec. */
enum { MOST_BOUNDARIES = 12, RANDOM_SAMPLES = 2 };

static void expect_sample(const dynshape_spec *spec, const char *json, dynshape_status verdict,
                          dynshape_findings *findings) {
    const struct bytes text = {json, strlen(json)};
    dynshape_inputs *inputs = load_inputs(text);
    EXPECT(inputs);
    EXPECT(dynshape_check(spec, inputs, 0, findings, NULL) == verdict);
    expect_verdict(verdict, findings, text.length);
    dynshape_inputs_free(inputs);
}

static void expect_samples(const dynshape_spec *spec, const dynshape_sample_options *options,
                           dynshape_findings *findings, size_t length) {
    const dynshape_status verdict =
        options->flags & DYNSHAPE_SAMPLE_INVALID ? DYNSHAPE_INVALID : DYNSHAPE_OK;
    dynshape_sampler *sampler = NULL;
    const dynshape_status status = dynshape_sampler_new(spec, options, findings, &sampler);
    expect_outcome(status, sampler, findings, length);
    if (!sampler) {
        return;
    }
    const size_t boundaries = dynshape_sampler_boundary_count(sampler);
    const size_t count =
        boundaries < MOST_BOUNDARIES ? boundaries + RANDOM_SAMPLES : MOST_BOUNDARIES;
    for (size_t i = 0; i < count; i++) {
        const char *json = NULL;
        EXPECT(dynshape_sampler_next(sampler, &json) == DYNSHAPE_OK);
        expect_sample(spec, json, verdict, findings);
    }
    dynshape_sampler_free(sampler);
}

static void expect_emitted(const dynshape_spec *spec, dynshape_target target,
                           const dynshape_inputs *example, dynshape_findings *findings,
                           size_t length) {
    const dynshape_emit_options options = {.size = sizeof options, .example = example};
    char *emitted = NULL;
    const dynshape_status status = dynshape_emit(spec, target, &options, findings, &emitted);
    expect_outcome(status, emitted, findings, length);
    if (emitted && target == DYNSHAPE_TARGET_TORCH) {
        dynshape_spec *loaded = NULL;
        EXPECT(dynshape_spec_load(emitted, strlen(emitted), NULL, NULL, &loaded) == DYNSHAPE_OK);
        dynshape_spec_free(loaded);
    }
    dynshape_free(emitted);
}

void expect_usable(const dynshape_spec *spec, const dynshape_inputs *example, size_t length) {
    dynshape_findings *findings = new_findings();
    dynshape_sample_options options = {.size = sizeof options, .seed = length, .example = example};
    expect_samples(spec, &options, findings, length);
    options.flags = DYNSHAPE_SAMPLE_INVALID;
    expect_samples(spec, &options, findings, length);
    for (int target = DYNSHAPE_TARGET_TORCH; target <= DYNSHAPE_TARGET_TORCH_TENSORRT; target++) {
        expect_emitted(spec, (dynshape_target)target, example, findings, length);
    }
    dynshape_findings_free(findings);
}
