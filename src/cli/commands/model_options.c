#include "cli/commands/model_options.h"

#include "base/text.h"

#include <errno.h>

const struct option names_option = {
    .name = "names",
    .value_name = "NAMES",
    .repeats = true,
    .help = "the model's name for each of the spec's tensors, comma-separated"};

bool job_read_names(struct job *job, const struct option *option, const char *const **names,
                    size_t *count) {
    const char **items = option_items(&job->arguments, option, &job->arena);
    if (!items) {
        return false;
    }
    if (!*items && job_has(job, option)) {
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
