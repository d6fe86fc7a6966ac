#include "base/text.h"
#include "cli/commands/batch.h"
#include "cli/commands/commands.h"

#include <sys/stat.h>

static const struct option write_option = {
    .name = "write", .help = "rewrite the files, and the specs under folders"};
static const struct option check_option = {
    .name = "check", .help = "list the files that --write would change; exit 1 if any"};

static bool differs_only_in_line_ends(const struct buffer *text, const char *canonical) {
    for (size_t i = 0; i < text->length; i++) {
        if (text->bytes[i] != '\r' && text->bytes[i] != *canonical++) {
            return false;
        }
    }
    return *canonical == '\0';
}

static const char *cause_of_change(struct document *document, const char *canonical) {
    const struct buffer *text = document_text(document);
    if (span_equals(text->bytes, text->length, canonical)) {
        return " (its encoding is not plain UTF-8)";
    }
    return differs_only_in_line_ends(text, canonical) ? " (its line ends are CRLF)" : "";
}

static enum exit_code apply(struct job *job, struct loaded_file *file, const char *canonical,
                            size_t *changed) {
    const struct buffer *bytes = &file->document.bytes;
    const bool checks = job_has(job, &check_option);
    if (!checks && (!job_has(job, &write_option) || equals(file->path, "-"))) {
        return job_deliver_text(job, canonical);
    }
    if (span_equals(bytes->bytes, bytes->length, canonical)) {
        return EXIT_FINE;
    }
    if (!checks && replace_file(file->path, canonical) != EXIT_FINE) {
        return EXIT_TROUBLE;
    }
    struct buffer *out = &job->result.text;
    ++*changed;
    buffer_string(out, checks ? "Would reformat " : "Reformatted ");
    write_printable(out, file->document.name);
    buffer_format(out, "%s\n", cause_of_change(&file->document, canonical));
    return checks ? EXIT_FAULTS : EXIT_FINE;
}

static enum exit_code format_file(struct job *job, struct loaded_file *file, void *changed) {
    if (file->is_project) {
        return complain("%s is a project file, and fmt takes only specs", file->path);
    }
    print_findings(&job->printer, file->findings, &file->document);
    output_flush(&job->errors);
    char *canonical = NULL;
    enum exit_code code = file->spec ? dump_spec(file->spec, &canonical) : EXIT_FAULTS;
    if (code == EXIT_FINE) {
        code = apply(job, file, canonical, changed);
    }
    dynshape_free(canonical);
    return code;
}

static enum exit_code run(struct job *job) {
    const struct arguments *arguments = &job->arguments;
    const bool takes_many = job_has(job, &write_option) || job_has(job, &check_option);
    struct stat status;
    if (job_has(job, &write_option) && job_has(job, &check_option)) {
        return usage_error(&fmt_command, NULL, "--write and --check exclude each other");
    }
    if (!takes_many && (arguments->operand_count > 1 ||
                        (stat(arguments->operands[0], &status) == 0 && S_ISDIR(status.st_mode)))) {
        return usage_error(&fmt_command, NULL,
                           "fmt prints one file; for several or a folder, add --write or --check");
    }
    size_t changed = 0;
    job->has_result = takes_many;
    const enum exit_code code =
        for_each_spec(job, job_has(job, &write_option) ? BATCH_REWRITES : BATCH_READS_SPECS,
                      format_file, &changed);
    const size_t files = job->printer.files;
    if (job_has(job, &check_option) && files) {
        buffer_format(&job->result.text, "Checked %zu file%s: %zu to reformat.\n", files,
                      plural(files), changed);
    }
    return code;
}

static bool prints_spec(const struct arguments *arguments) {
    return arguments->operand_count == 1 && !option_value(arguments, &check_option) &&
           (!option_value(arguments, &write_option) || equals(arguments->operands[0], "-"));
}

const struct command fmt_command = {
    .name = "fmt",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Print a spec in the canonical layout.",
    .example = "fmt examples/vision.json",
    .options =
        (const struct option *const[]){&write_option, &check_option, &exclude_option,
                                       &only_specs_option, FINDINGS_OPTIONS, &output_option, NULL},
    .renews_first_operand = prints_spec,
    .run = run};
