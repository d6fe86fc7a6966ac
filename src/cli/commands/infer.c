#include "cli/commands/commands.h"
#include "cli/commands/dim_option.h"
#include "cli/commands/infer_log.h"
#include "cli/commands/model_options.h"
#include "cli/commands/ops_option.h"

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

static enum exit_code infer_from_model(struct job *job, struct model_operands *given) {
    dynshape_inputs *example = NULL;
    enum exit_code code = job_load_model_operands(job, given);
    code = code == EXIT_FINE ? job_load_inputs(job, &example) : code;
    if (code == EXIT_FINE) {
        const dynshape_infer_options options = {sizeof options, &given->options, example};
        code = deliver(job, given->model, given->spec, &options);
    }
    dynshape_inputs_free(example);
    free_model_operands(given);
    return code;
}

static enum exit_code run(struct job *job) {
    const char *path = job->arguments.operands[0];
    struct model_operands given = {0};
    if (!job_read_verify_options(job, &given.options)) {
        return EXIT_TROUBLE;
    }
    const bool needs_model = job->arguments.operand_count > 1 || given.options.names ||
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
    return infer_from_model(job, &given);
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
