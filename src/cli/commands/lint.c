#include "base/text.h"
#include "cli/commands/batch.h"
#include "cli/commands/commands.h"
#include "cli/reports/unified_diff.h"

static const char *const formats[] = {"full", "concise", "json", "sarif", "github", "junit", NULL};
static const struct option format_option = {
    .name = "format", .value_name = "FORMAT", .choices = formats, .help = "the form of the report"};
static const struct option fix_option = {.name = "fix",
                                         .help = "mend what has one right answer, in place"};
static const struct option diff_option = {
    .name = "diff", .help = "print what --fix would change; exit 1 if anything"};

static bool has_fixable(const dynshape_findings *findings) {
    for (size_t i = 0; i < dynshape_findings_count(findings); i++) {
        if (dynshape_findings_get(findings, i)->fixable) {
            return true;
        }
    }
    return false;
}

static void print_file(struct printer *printer, struct document *document,
                       const dynshape_findings *findings) {
    if (printer->format->begin_file) {
        printer->format->begin_file(printer, document->name, findings);
    }
    print_findings(printer, findings, document);
    if (printer->format->end_file) {
        printer->format->end_file(printer);
    }
}

static void print_diff(struct job *job, struct document *document, const char *fixed) {
    const struct buffer *old = &document->bytes;
    if (strlen(old->bytes) < old->length) {
        complain("%s is UTF-16, and --fix would save it as UTF-8", document->name);
        old = document_text(document);
    }
    write_unified_diff(&job->result.text, document->name, buffer_text(old), fixed);
}

/* Returns false, having reported nothing, if the file is left as it was. */
static bool fix_file(struct job *job, struct loaded_file *file, enum exit_code *code) {
    const struct buffer *bytes = &file->document.bytes;
    char *fixed = NULL;
    size_t count = 0;
    const dynshape_status status = dynshape_fix(bytes->bytes, bytes->length, file->document.name,
                                                job->findings, &fixed, &count);
    struct document mended = {.name = file->document.name};
    buffer_string(&mended.bytes, fixed ? fixed : "");
    bool is_fixed = false;
    if (status == DYNSHAPE_NO_MEMORY || mended.bytes.failed) {
        *code = out_of_memory();
    } else if (fixed && job_has(job, &diff_option)) {
        print_diff(job, &file->document, fixed);
        *code = EXIT_FAULTS;
    } else if (fixed && equals(file->path, "-")) {
        buffer_string(&job->result.text, fixed);
        is_fixed = true;
    } else if (fixed) {
        is_fixed = replace_file(file->path, fixed) == EXIT_FINE;
        *code = EXIT_TROUBLE;
    }
    if (is_fixed) {
        job->printer.fixed += count;
        print_file(&job->printer, &mended, job->findings);
        *code = status == DYNSHAPE_OK ? EXIT_FINE : EXIT_FAULTS;
    }
    dynshape_findings_clear(job->findings);
    document_free(&mended);
    dynshape_free(fixed);
    return is_fixed;
}

static enum exit_code lint_file(struct job *job, struct loaded_file *file, void *context) {
    (void)context;
    if (file->is_project) {
        print_file(&job->printer, &file->document, file->findings);
        return dynshape_findings_count(file->findings) ? EXIT_TROUBLE : EXIT_FINE;
    }
    enum exit_code code = file->spec || file->is_clean ? EXIT_FINE : EXIT_FAULTS;
    const bool diffs = job_has(job, &diff_option);
    const bool fixes = diffs || job_has(job, &fix_option);
    if (fixes && has_fixable(file->findings) && fix_file(job, file, &code)) {
        return code;
    }
    if (fixes && !diffs && equals(file->path, "-")) {
        buffer_append(&job->result.text, file->document.bytes.bytes, file->document.bytes.length);
    }
    print_file(&job->printer, &file->document, file->findings);
    return code;
}

static bool reads_standard_input(const struct arguments *arguments) {
    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (equals(arguments->operands[i], "-")) {
            return true;
        }
    }
    return false;
}

/* When the result is a diff or a mended spec, the findings make way for it. */
static bool prints_text(const struct job *job) {
    return job_has(job, &diff_option) ||
           (job_has(job, &fix_option) && reads_standard_input(&job->arguments));
}

static void report_project(struct job *job) {
    struct printer *printer = &job->printer;
    printer->format = format_named(option_value(&job->arguments, &format_option));
    if (!prints_text(job)) {
        job_print_to_result(job, printer->format);
    }
    if (printer->format->begin) {
        printer->format->begin(printer);
    }
    print_file(printer, &job->project.document, job->findings);
    printer->had_trouble = true;
    printer->format->end(printer);
}

static enum exit_code run(struct job *job) {
    struct printer *printer = &job->printer;
    if (job_has(job, &fix_option) && job_has(job, &diff_option)) {
        return usage_error(&lint_command, NULL, "--fix and --diff exclude each other");
    }
    printer->format = format_named(option_value(&job->arguments, &format_option));
    if (!prints_text(job)) {
        job_print_to_result(job, printer->format);
    }
    job->has_result = true;
    if (printer->format->begin) {
        printer->format->begin(printer);
    }
    const enum batch_use use = job_has(job, &fix_option) ? BATCH_REWRITES : BATCH_READS_FINDINGS;
    const enum exit_code code = for_each_spec(job, use, lint_file, NULL);
    printer->had_trouble = code == EXIT_TROUBLE;
    printer->format->end(printer);
    return code;
}

static bool prints_mended_spec(const struct arguments *arguments) {
    return option_value(arguments, &fix_option) && arguments->operand_count == 1 &&
           reads_standard_input(arguments);
}

const struct command lint_command = {
    .name = "lint",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Report every fault in specs, or in the specs under folders.",
    .example = "lint --strict examples/vision.json",
    .options =
        (const struct option *const[]){&format_option, &fix_option, &diff_option, &exclude_option,
                                       &only_specs_option, FINDINGS_OPTIONS, &output_option, NULL},
    .renews_first_operand = prints_mended_spec,
    .report_project = report_project,
    .run = run};
