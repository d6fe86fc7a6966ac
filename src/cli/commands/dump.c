#include "cli/commands/commands.h"

static const struct option torch_exact_option = {
    .name = "torch-exact",
    .help = "PyTorch's layout: no top-level names, STATIC for a null tensor"};

static enum exit_code run(struct job *job) {
    if (!job_has(job, &inputs_option)) {
        return usage_error(&dump_command, NULL,
                           "dump needs --inputs FILE, which holds shapes as in {\"x\": [2, 3]}");
    }
    const struct document *draft = job_read(job, job->arguments.operands[0]);
    dynshape_inputs *example = NULL;
    dynshape_spec *spec = NULL;
    enum exit_code code = draft ? job_load_inputs(job, &example) : EXIT_TROUBLE;
    if (code == EXIT_FINE) {
        const unsigned flags = job_has(job, &torch_exact_option) ? DYNSHAPE_TORCH_EXACT : 0;
        code = job_report(job, dynshape_complete_draft(draft->bytes.bytes, draft->bytes.length,
                                                       draft->name, example, flags, job->findings,
                                                       &spec));
    }
    if (code == EXIT_FINE) {
        code = job_deliver_spec(job, spec);
    }
    dynshape_spec_free(spec);
    dynshape_inputs_free(example);
    return code;
}

const struct command dump_command = {
    .name = "dump",
    .operands = "DRAFT",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Complete a draft into a spec, from example inputs.",
    .example = "dump examples/vision.draft.json --inputs examples/vision.inputs.json",
    .options = (const struct option *const[]){&inputs_option, &torch_exact_option, FINDINGS_OPTIONS,
                                              &output_option, NULL},
    .run = run};
