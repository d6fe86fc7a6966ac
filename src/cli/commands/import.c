#include "base/quote.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/commands/dim_option.h"

#include <errno.h>
#include <sys/stat.h>

static const struct option rename_option = {
    .name = "rename",
    .value_name = "OLD=NEW",
    .repeats = true,
    .help = "rename dims, comma-separated; an export keeps no names"};

static enum exit_code read_renamings(struct job *job, dynshape_import_options *options) {
    const char **items = option_items(&job->arguments, &rename_option, &job->arena);
    if (!items) {
        return EXIT_TROUBLE;
    }
    options->renaming_count = count_items(items);
    dynshape_renaming *renamings =
        ARENA_ARRAY(&job->arena, dynshape_renaming, options->renaming_count);
    for (size_t i = 0; renamings && i < options->renaming_count; i++) {
        const char *sign = strchr(items[i], '=');
        if (!sign) {
            return usage_error(&import_command, NULL,
                               "--rename is written as in s26=batch,s70=seq, not %s",
                               quote(items[i]).text);
        }
        renamings[i] = (dynshape_renaming){
            arena_copy(&job->arena, items[i], (size_t)(sign - items[i])), sign + 1};
    }
    options->renamings = renamings;
    return job->arena.failed ? out_of_memory() : EXIT_FINE;
}

/* Only findings in a config have positions, and only a plain file can be read a second time. */
static void read_for_excerpts(struct job *job, const char *path) {
    struct stat status;
    for (size_t i = 0; i < dynshape_findings_count(job->findings); i++) {
        if (dynshape_findings_get(job->findings, i)->line) {
            if (!equals(path, "-") && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
                job_read(job, path);
            }
            return;
        }
    }
}

static enum exit_code import(struct job *job, const char *path,
                             const dynshape_import_options *options) {
    dynshape_spec *spec = NULL;
    const dynshape_status status =
        dynshape_import(equals(path, "-") ? "/dev/stdin" : path, options, job->findings, &spec);
    if (status == DYNSHAPE_IO_ERROR) {
        return cannot_read(path, errno);
    }
    if (status == DYNSHAPE_UNSUPPORTED) {
        job_report(job, DYNSHAPE_INVALID);
        return EXIT_TROUBLE;
    }
    read_for_excerpts(job, path);
    enum exit_code code = job_report(job, status);
    code = code == EXIT_FINE ? apply_dim_option(job, &spec) : code;
    if (code == EXIT_FINE) {
        code = job_deliver_spec(job, spec);
    }
    dynshape_spec_free(spec);
    return code;
}

static enum exit_code run(struct job *job) {
    const char *path = job->arguments.operands[0];
    dynshape_import_options options = {.size = sizeof options, .name = document_name(path)};
    dynshape_inputs *example = NULL;
    enum exit_code code = read_renamings(job, &options);
    if (code == EXIT_FINE) {
        code = job_load_inputs(job, &example);
    }
    if (code == EXIT_FINE) {
        options.example = example;
        code = import(job, path, &options);
    }
    dynshape_inputs_free(example);
    return code;
}

const struct command import_command = {
    .name = "import",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Make a spec from a .pt2, an .onnx, a JSON config or a trtexec command.",
    .example = "import examples/olive.json --rename sequence_length=seq",
    .options = (const struct option *const[]){&rename_option, &dim_option, &inputs_option,
                                              FINDINGS_OPTIONS, &output_option, NULL},
    .run = run};
