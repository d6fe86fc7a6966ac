#include "cli/commands/model_options.h"

#include "base/text.h"
#include "cli/commands/dim_option.h"
#include "cli/commands/ops_option.h"

#include <errno.h>

const struct option names_option = {
    .name = "names",
    .value_name = "NAMES",
    .repeats = true,
    .help = "the model's name for each of the spec's tensors, comma-separated"};

bool job_read_names(struct job *job, const char *const **names, size_t *count) {
    const char **items = option_items(&job->arguments, &names_option, &job->arena);
    if (!items) {
        return false;
    }
    if (!*items && job_has(job, &names_option)) {
        usage_error(job->arguments.command, NULL,
                    "--names takes a name for each tensor, as in a,b");
        return false;
    }
    *names = *items ? items : NULL;
    *count = count_items(items);
    return true;
}

const char *model_file(const char *path) {
    return path && equals(path, "-") ? "/dev/stdin" : path;
}

enum exit_code job_report_on_model(struct job *job, const char *path, dynshape_status status) {
    if (status == DYNSHAPE_IO_ERROR) {
        cannot_read(path, errno);
        return EXIT_TROUBLE;
    }
    /* A finding says what this build lacks. */
    const enum exit_code code =
        job_report(job, status == DYNSHAPE_UNSUPPORTED ? DYNSHAPE_INVALID : status);
    return status == DYNSHAPE_UNSUPPORTED ? EXIT_TROUBLE : code;
}

dynshape_status open_model_operand(const char *path, dynshape_findings *findings,
                                   dynshape_model **model) {
    return dynshape_model_open(model_file(path), document_name(path), findings, model);
}

bool job_read_verify_options(struct job *job, dynshape_verify_options *options) {
    *options = (dynshape_verify_options){.size = sizeof *options};
    return job_read_names(job, &options->names, &options->name_count);
}

enum exit_code job_load_model_operands(struct job *job, struct model_operands *operands) {
    if (!job_load_ops(job)) {
        return EXIT_TROUBLE;
    }
    operands->options.ops = job->ops;
    const char *path = job->arguments.operands[0];
    enum exit_code code =
        job_report_on_model(job, path, open_model_operand(path, job->findings, &operands->model));
    if (code == EXIT_FINE && job->arguments.operand_count > 1) {
        operands->spec = job_load_spec(job, job->arguments.operands[1]);
        code = operands->spec ? EXIT_FINE : EXIT_TROUBLE;
    } else if (code == EXIT_FINE) {
        code =
            job_report(job, dynshape_model_spec(operands->model, job->findings, &operands->spec));
    }
    return code == EXIT_FINE ? apply_dim_option(job, &operands->spec) : code;
}

void free_model_operands(struct model_operands *operands) {
    dynshape_spec_free(operands->spec);
    dynshape_model_free(operands->model);
}
