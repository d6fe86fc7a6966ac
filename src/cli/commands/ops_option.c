#include "cli/commands/ops_option.h"

const struct option ops_option = {
    .name = "ops", .value_name = "FILE", .help = "shape rules for your own operators"};

bool job_load_ops(struct job *job) {
    const char *path = option_value(&job->arguments, &ops_option);
    const struct document *document = path ? job_read(job, path) : NULL;
    if (!document) {
        return !path;
    }
    const dynshape_status status = dynshape_ops_load(document->bytes.bytes, document->bytes.length,
                                                     document->name, job->findings, &job->ops);
    if (job_report(job, status) == EXIT_FAULTS) {
        complain("cannot use %s as rules, for the errors above", document->name);
    }
    return status == DYNSHAPE_OK;
}
