#include "cli/batch.h"
#include "cli/commands.h"

static const char *const formats[] = {"full", "json", NULL};
static const struct option format_option = {
    .name = "format", .value_name = "FORMAT", .choices = formats, .help = "the report"};

static enum exit_code lint_file(struct job *job, struct loaded_file *file, void *context) {
    (void)context;
    print_findings(&job->printer, file->findings, &file->document, 1);
    return file->spec ? EXIT_FINE : EXIT_FAULTS;
}

static enum exit_code run(struct job *job) {
    job_print_to_result(job, format_named(option_value(&job->arguments, &format_option)));
    const enum exit_code code = for_each_spec(job, lint_file, NULL);
    job->printer.format->end(&job->printer);
    return code;
}

const struct command lint_command = {
    .name = "lint",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Report every fault in specs, or in the specs under folders.",
    .example = "lint --strict examples/vision.json",
    .options = (const struct option *const[]){&format_option, &exclude_option, FINDINGS_OPTIONS,
                                              &output_option, NULL},
    .run = run};
