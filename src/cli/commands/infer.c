#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/commands/dim_option.h"
#include "cli/commands/infer_log.h"
#include "cli/commands/ops_option.h"

#include <errno.h>

static const struct option names_option = {
    .name = "names",
    .value_name = "NAMES",
    .repeats = true,
    .help = "the model's name for each of the spec's tensors, comma-separated"};

static enum exit_code deliver(struct job *job, dynshape_model *model, const dynshape_spec *spec,
                              const dynshape_infer_options *options) {
    dynshape_spec *inferred = NULL;
    dynshape_proof *proof = NULL;
    char *changes = NULL;
    const dynshape_status status =
        dynshape_infer(model, spec, options, job->findings, &inferred, &proof, &changes);
    if (changes) {
        buffer_string(&job->errors.text, changes);
    }
    enum exit_code code = job_report(job, status);
    if (code == EXIT_FINE && changes) {
        buffer_format(&job->errors.text, "%s%s\n", *changes ? "" : "Nothing changed. ",
                      proof->summary);
        output_flush(&job->errors);
        const bool is_refused = job->printer.is_strict && proof->verdict != DYNSHAPE_PROOF_HOLDS;
        code = is_refused ? EXIT_FAULTS : job_deliver_spec(job, inferred);
    }
    dynshape_free(changes);
    dynshape_proof_free(proof);
    dynshape_spec_free(inferred);
    return code;
}

static enum exit_code infer_from_model(struct job *job, dynshape_model *model,
                                       const char *const *names) {
    if (!job_load_ops(job)) {
        return EXIT_TROUBLE;
    }
    const dynshape_verify_options verify = {sizeof verify, *names ? names : NULL,
                                            count_items(names), job->ops};
    dynshape_spec *spec = NULL;
    dynshape_inputs *example = NULL;
    enum exit_code code = EXIT_FINE;
    if (job->arguments.operand_count > 1) {
        spec = job_load_spec(job, job->arguments.operands[1]);
        code = spec ? EXIT_FINE : EXIT_TROUBLE;
    } else {
        code = job_report(job, dynshape_model_spec(model, job->findings, &spec));
    }
    code = code == EXIT_FINE ? apply_dim_option(job, &spec) : code;
    code = code == EXIT_FINE ? job_load_inputs(job, &example) : code;
    if (code == EXIT_FINE) {
        const dynshape_infer_options options = {sizeof options, &verify, example};
        code = deliver(job, model, spec, &options);
    }
    dynshape_inputs_free(example);
    dynshape_spec_free(spec);
    return code;
}

static enum exit_code run(struct job *job) {
    const char *path = job->arguments.operands[0];
    const char **names = option_items(&job->arguments, &names_option, &job->arena);
    if (!names) {
        return EXIT_TROUBLE;
    }
    if (!*names && job_has(job, &names_option)) {
        return usage_error(&infer_command, NULL, "--names takes a name for each tensor, as in a,b");
    }
    const bool needs_model = job->arguments.operand_count > 1 || *names ||
                             job_has(job, &inputs_option) || job_has(job, &ops_option);
    if (is_log(path, !needs_model)) {
        if (needs_model) {
            return usage_error(
                &infer_command, NULL,
                "%s is not a model, and a log takes no SPEC, --inputs, --names or --ops; "
                "to hold a log against a spec, use check",
                document_name(path));
        }
        return infer_from_log(job, path);
    }
    dynshape_model *model = NULL;
    const dynshape_status status = dynshape_model_open(equals(path, "-") ? "/dev/stdin" : path,
                                                       document_name(path), job->findings, &model);
    if (status == DYNSHAPE_IO_ERROR) {
        cannot_read(path, errno);
        return EXIT_TROUBLE;
    }
    /* A finding says what this build lacks. */
    enum exit_code code =
        job_report(job, status == DYNSHAPE_UNSUPPORTED ? DYNSHAPE_INVALID : status);
    code = status == DYNSHAPE_UNSUPPORTED ? EXIT_TROUBLE : code;
    code = code == EXIT_FINE ? infer_from_model(job, model, names) : code;
    dynshape_model_free(model);
    return code;
}

const struct command infer_command = {
    .name = "infer",
    .operands = "SOURCE [SPEC]",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "Write the spec at which a model runs, or that a log of requests follows.",
    .example = "infer examples/unet.onnx",
    .options = (const struct option *const[]){&dim_option, &inputs_option, &names_option,
                                              &ops_option, FINDINGS_OPTIONS, &output_option, NULL},
    .renews_second_operand = true,
    .run = run};
