#include "base/quote.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/commands/model_options.h"

#include <dynshape/sample.h>

static const struct option count_option = {
    .name = "count",
    .value_name = "N",
    .help = "print N lines: the boundary samples, then random ones"};
static const struct option seed_option = {
    .name = "seed", .value_name = "N", .help = "choose other random samples (default: 0)"};
static const struct option invalid_option = {.name = "invalid",
                                             .help = "print near misses, which do not fit"};
static const struct option model_option = {
    .name = "model",
    .value_name = "FILE",
    .help = "take flat names and fixed sizes from this .onnx or .pt2"};

/* Leaves `number` alone if the option is not given. Returns false having said why. */
static bool read_number(const struct job *job, const struct option *option, int64_t *number) {
    const char *text = option_value(&job->arguments, option);
    if (text && (!parse_integer(text, number) || *number < 0)) {
        usage_error(&sample_command, NULL, "--%s takes an integer from 0 to 2^63-1, not %s",
                    option->name, quote(text).text);
        return false;
    }
    return true;
}

static enum exit_code print_samples(struct job *job, dynshape_sampler *sampler, uint64_t count) {
    /* A failure of the output is told when the job commits it. */
    for (uint64_t i = 0; i < count && output_drain(&job->result); i++) {
        const char *json = NULL;
        if (dynshape_sampler_next(sampler, &json) != DYNSHAPE_OK) {
            return out_of_memory();
        }
        buffer_string(&job->result.text, json);
        buffer_char(&job->result.text, '\n');
    }
    job->has_result = true;
    return EXIT_FINE;
}

static enum exit_code run(struct job *job) {
    int64_t count = -1;
    int64_t seed = 0;
    if (!read_number(job, &count_option, &count) || !read_number(job, &seed_option, &seed)) {
        return EXIT_TROUBLE;
    }
    const char *model = option_value(&job->arguments, &model_option);
    dynshape_sample_options options = {
        .size = sizeof options,
        .flags = job_has(job, &invalid_option) ? DYNSHAPE_SAMPLE_INVALID : 0,
        .seed = (uint64_t)seed,
        .model_path = model_file(model)};
    if (!job_read_names(job, &options.names, &options.name_count)) {
        return EXIT_TROUBLE;
    }
    if (options.names && !model) {
        return usage_error(&sample_command, NULL, "--names needs --model FILE");
    }
    dynshape_spec *spec = job_load_spec(job, job->arguments.operands[0]);
    dynshape_inputs *example = NULL;
    dynshape_sampler *sampler = NULL;
    enum exit_code code = spec ? job_load_inputs(job, &example) : EXIT_TROUBLE;
    if (code == EXIT_FINE) {
        options.example = example;
        code = job_report_on_model(job, model,
                                   dynshape_sampler_new(spec, &options, job->findings, &sampler));
    }
    if (code == EXIT_FINE && !job_fails_strictly(job)) {
        code = print_samples(
            job, sampler, count < 0 ? dynshape_sampler_boundary_count(sampler) : (uint64_t)count);
    }
    dynshape_sampler_free(sampler);
    dynshape_inputs_free(example);
    dynshape_spec_free(spec);
    return code;
}

const struct command sample_command = {
    .name = "sample",
    .operands = "SPEC",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Print inputs that fit a spec, or near misses that do not.",
    .example = "sample examples/vision.json --count 10",
    .options = (const struct option *const[]){&count_option, &seed_option, &invalid_option,
                                              &inputs_option, &model_option, &names_option,
                                              FINDINGS_OPTIONS, &output_option, NULL},
    .run = run};
