#include "cli/job.h"

#include "base/findings.h"
#include "base/text.h"
#include "cli/selection.h"

#include <stdlib.h>
#include <unistd.h>

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static bool wants_color(const struct job *job, const struct output *output) {
    const char *choice = option_value(&job->arguments, &color_option);
    if (choice && !equals(choice, "auto")) {
        return equals(choice, "always");
    }
    const char *terminal = getenv("TERM");
    return !output->path && !is_set("NO_COLOR") && !(terminal && equals(terminal, "dumb")) &&
           isatty(output->descriptor);
}

static void print_to(struct job *job, struct output *output, const struct format *format) {
    job->printer.format = format;
    job->printer.output = output;
    job->printer.has_color = wants_color(job, output);
    job->printer.is_strict = job_has(job, &strict_option);
}

void job_print_to_result(struct job *job, const struct format *format) {
    print_to(job, &job->result, format);
    job->has_result = true;
}

static dynshape_status choose_warnings(const struct job *job, dynshape_findings *findings) {
    dynshape_status status = DYNSHAPE_OK;
    findings->ignored = job->ignored_warnings;
    for (size_t i = 0; status == DYNSHAPE_OK && i < COUNT_OF(job->subjects); i++) {
        status =
            job->subjects[i] ? ignore_for_file(findings, &job->project, job->subjects[i]) : status;
    }
    return status;
}

dynshape_status job_turn_to(struct job *job, const char *first, const char *second) {
    job->subjects[0] = first;
    job->subjects[1] = second;
    return job->project.file_ignores_count ? choose_warnings(job, job->findings) : DYNSHAPE_OK;
}

dynshape_status job_new_findings(const struct job *job, dynshape_findings **findings) {
    const dynshape_status status = dynshape_findings_new(findings);
    return status == DYNSHAPE_OK ? choose_warnings(job, *findings) : status;
}

enum exit_code job_report(struct job *job, dynshape_status status) {
    const bool has_verdict = status == DYNSHAPE_OK || status == DYNSHAPE_INVALID;
    if (has_verdict) {
        print_findings_among(&job->printer, job->findings, job->documents, job->document_count);
        output_flush(&job->errors);
    }
    dynshape_findings_clear(job->findings);
    if (!has_verdict) {
        return complain("%s", dynshape_status_message(status));
    }
    return status == DYNSHAPE_OK ? EXIT_FINE : EXIT_FAULTS;
}

const struct document *job_read(struct job *job, const char *path) {
    if (!guard_admits(&job->guard, path)) {
        return NULL;
    }
    struct document *document = ARENA_NEW(&job->arena, struct document);
    struct document **documents =
        arena_grow(&job->arena, job->documents, job->document_count, sizeof(struct document *));
    if (!document || !documents) {
        out_of_memory();
        return NULL;
    }
    job->documents = documents;
    documents[job->document_count++] = document;
    const int error = document_read(document, path);
    if (error) {
        cannot_read(path, error);
    }
    return error ? NULL : document;
}

dynshape_spec *job_load_spec(struct job *job, const char *path) {
    const struct document *document = job_read(job, path);
    dynshape_spec *spec = NULL;
    if (!document) {
        return NULL;
    }
    const struct buffer *bytes = &document->bytes;
    /* Warnings on the spec are for `lint`; they would bury this command's own. */
    dynshape_status status =
        dynshape_spec_load(bytes->bytes, bytes->length, document->name, NULL, &spec);
    if (status == DYNSHAPE_INVALID) {
        status =
            dynshape_spec_load(bytes->bytes, bytes->length, document->name, job->findings, &spec);
    }
    if (job_report(job, status) == EXIT_FAULTS) {
        complain("cannot use %s as a spec, for the errors above", document->name);
    }
    return spec;
}

enum exit_code job_load_inputs(struct job *job, dynshape_inputs **inputs) {
    const char *path = option_value(&job->arguments, &inputs_option);
    const struct document *document = path ? job_read(job, path) : NULL;
    *inputs = NULL;
    if (!document) {
        return path ? EXIT_TROUBLE : EXIT_FINE;
    }
    return job_report(job, dynshape_inputs_load(document->bytes.bytes, document->bytes.length,
                                                document->name, job->findings, inputs));
}

bool job_fails_strictly(const struct job *job) {
    return job->printer.is_strict && job->printer.warnings;
}

enum exit_code job_deliver_text(struct job *job, const char *text) {
    if (job_fails_strictly(job)) {
        return EXIT_FAULTS;
    }
    buffer_string(&job->result.text, text);
    job->has_result = true;
    return EXIT_FINE;
}

enum exit_code dump_spec(const dynshape_spec *spec, char **json) {
    const dynshape_status status = dynshape_spec_dump(spec, json);
    if (status == DYNSHAPE_INVALID) {
        return complain("in the canonical layout the spec would exceed the limit of %zu MiB",
                        DYNSHAPE_MAX_DOCUMENT_BYTES >> 20);
    }
    return status == DYNSHAPE_OK ? EXIT_FINE : out_of_memory();
}

enum exit_code job_deliver_spec(struct job *job, const dynshape_spec *spec) {
    char *json = NULL;
    enum exit_code code = dump_spec(spec, &json);
    if (code == EXIT_FINE) {
        code = job_deliver_text(job, json);
    }
    dynshape_free(json);
    return code;
}

static enum exit_code show_project(struct job *job) {
    if (!job->project.path) {
        complain("no " PROJECT_FILE " is in use");
        return EXIT_FAULTS;
    }
    write_printable(&job->result.text, job->project.path);
    return job_deliver_text(job, "\n");
}

static enum exit_code refuse_project(struct job *job) {
    const struct command *command = job->arguments.command;
    /* The file of -o may be one that the faulty part was meant to name. */
    if (command->report_project && !(job->result.path && job->guard.is_active)) {
        command->report_project(job);
    } else {
        print_findings(&job->printer, job->findings, &job->project.document);
    }
    output_flush(&job->errors);
    output_flush(job->has_result ? &job->result : &job->errors);
    return complain("cannot use %s, for its errors; mend it, or add --isolated", job->project.path);
}

/* A command that takes no setting reads the file only to guard it, and minds no fault in it. */
static enum exit_code load_project(struct job *job) {
    struct project *project = &job->project;
    const bool takes_settings = option_named(job->arguments.command, select_option.name) &&
                                !job_has(job, &show_project_option);
    if (job_has(job, &isolated_option)) {
        return EXIT_FINE;
    }
    if (!project_find(project, &job->arena)) {
        return out_of_memory();
    }
    if (!project->path || !(takes_settings || job->guard.is_active)) {
        return EXIT_FINE;
    }
    const int error = document_read(&project->document, project->path);
    if (error && takes_settings) {
        return cannot_read(project->path, error);
    }
    const dynshape_status status =
        project_parse(project, &job->arena, takes_settings ? job->findings : NULL);
    if (status == DYNSHAPE_NO_MEMORY) {
        return out_of_memory();
    }
    if (!guard_admits_project(&job->guard, project)) {
        return EXIT_TROUBLE;
    }
    return status == DYNSHAPE_OK || !takes_settings ? EXIT_FINE : refuse_project(job);
}

static enum exit_code start_and_run(struct job *job) {
    if (job->result.error) {
        job->has_result = true; /* so that the failure is reported */
        return EXIT_TROUBLE;
    }
    if (!guard_admits_arguments(&job->guard, &job->arguments)) {
        return EXIT_TROUBLE;
    }
    if (dynshape_findings_new(&job->findings) != DYNSHAPE_OK) {
        return out_of_memory();
    }
    if (load_project(job) != EXIT_FINE) {
        return EXIT_TROUBLE;
    }
    if (job_has(job, &show_project_option)) {
        return show_project(job);
    }
    if (!choose_ignored_warnings(&job->arguments, &job->project, &job->arena,
                                 &job->ignored_warnings)) {
        return EXIT_TROUBLE;
    }
    for (size_t i = 0; i < COUNT_OF(job->subjects) && i < job->arguments.operand_count; i++) {
        job->subjects[i] = job->arguments.operands[i];
    }
    if (choose_warnings(job, job->findings) != DYNSHAPE_OK) {
        return out_of_memory();
    }
    const enum exit_code code = job->arguments.command->run(job);
    return worse_exit(code, job_fails_strictly(job) ? EXIT_FAULTS : EXIT_FINE);
}

enum exit_code run_job(struct job *job) {
    const char *path = option_value(&job->arguments, &output_option);
    job->result =
        path && !equals(path, "-") ? output_to_path(path) : output_to_stream(STDOUT_FILENO);
    job->errors = output_to_stream(STDERR_FILENO);
    job->guard = guard_for(&job->arguments, &job->result);
    print_to(job, &job->errors, &full_format);

    enum exit_code code = start_and_run(job);

    output_discard(&job->errors);
    if (job->guard.has_refused) {
        buffer_truncate(&job->result.text, 0);
        job->has_result = false;
        code = EXIT_TROUBLE;
    }
    if (job->has_result) {
        code = worse_exit(code, output_commit(&job->result));
    } else {
        output_discard(&job->result);
    }
    dynshape_ops_free(job->ops);
    dynshape_findings_free(job->findings);
    document_free(&job->project.document);
    for (size_t i = 0; i < job->document_count; i++) {
        document_free(job->documents[i]);
    }
    return code;
}
