#include "base/text.h"
#include "cli/commands/check_summary.h"
#include "cli/commands/commands.h"
#include "cli/commands/shape_options.h"
#include "cli/io/framing.h"
#include "json/write.h"

#include <unistd.h>

static const char *const formats[] = {"full", "concise", "json", "github", NULL};
static const struct option format_option = {
    .name = "format", .value_name = "FORMAT", .choices = formats, .help = "the form of the report"};
static const struct option tracing_option = {
    .name = "tracing", .help = "the inputs are an example for torch.export: warn of sizes 0 and 1"};
static const struct option summary_option = {
    .name = "summary", .help = "count a log's findings by rule and axis, with an example of each"};

struct checker {
    struct job *job;
    const dynshape_spec *spec;
    struct given_shapes *given; /* NULL unless the inputs come from --shape */
    int64_t *bindings;          /* of the latest document */
    struct summary *summary;    /* NULL without --summary */
    size_t documents;
    size_t refused;
};

static void write_finding_in_line(struct printer *printer, const struct shown_finding *shown) {
    buffer_string(&printer->output->text, shown->index ? ", " : "");
    write_json_finding(&printer->output->text, shown);
}

static const struct format json_lines_format = {.name = "json", .finding = write_finding_in_line};

static void write_bindings(const struct checker *checker, bool as_json) {
    struct buffer *out = &checker->job->result.text;
    size_t written = 0;
    for (size_t i = 0; i < dynshape_dim_count(checker->spec); i++) {
        const char *name = dynshape_dim_name(checker->spec, i);
        if (checker->bindings[i] == DYNSHAPE_UNBOUND) {
            continue;
        }
        if (as_json) {
            buffer_string(out, written++ ? ", " : "");
            json_write_key(out, name);
        } else {
            buffer_string(out, written++ ? ", " : ": ");
            write_printable(out, name);
            buffer_string(out, " = ");
        }
        buffer_integer(out, checker->bindings[i]);
    }
}

/* These warnings are about the spec, and would repeat on every line of a log. */
static void ignore_repeats(dynshape_findings *findings) {
    for (size_t i = 0; i < dynshape_findings_count(findings); i++) {
        const char *rule = dynshape_findings_get(findings, i)->rule->name;
        if (equals(rule, "unchecked-axis") || equals(rule, "matched-by-position")) {
            dynshape_findings_ignore(findings, rule);
        }
    }
}

static dynshape_status judge(struct checker *checker, const struct document *document) {
    struct job *job = checker->job;
    dynshape_inputs *inputs = NULL;
    dynshape_status status = dynshape_inputs_load(document->bytes.bytes, document->bytes.length,
                                                  document->name, job->findings, &inputs);
    if (status == DYNSHAPE_OK) {
        const unsigned flags = job_has(job, &tracing_option) ? DYNSHAPE_CHECK_TRACING : 0;
        status = dynshape_check(checker->spec, inputs, flags, job->findings, checker->bindings);
    } else {
        for (size_t i = 0; i < dynshape_dim_count(checker->spec); i++) {
            checker->bindings[i] = DYNSHAPE_UNBOUND;
        }
    }
    dynshape_inputs_free(inputs);
    return status;
}

static enum exit_code check_document(struct checker *checker, struct document *document) {
    struct job *job = checker->job;
    struct buffer *out = &job->result.text;
    const bool as_json = job->printer.format == &json_lines_format;
    const dynshape_status status = judge(checker, document);
    if (status != DYNSHAPE_OK && status != DYNSHAPE_INVALID) {
        return job_report(job, status);
    }
    checker->documents++;
    checker->refused += status != DYNSHAPE_OK;
    if (checker->summary) {
        const bool is_added = summary_add(checker->summary, job->findings, document->lines_before,
                                          status != DYNSHAPE_OK);
        dynshape_findings_clear(job->findings);
        return is_added ? EXIT_FINE : out_of_memory();
    }
    if (as_json) {
        buffer_format(out, "{\"ok\": %s, \"bindings\": {",
                      status == DYNSHAPE_OK ? "true" : "false");
        write_bindings(checker, true);
        buffer_string(out, "}, \"findings\": [");
    }
    if (checker->given) {
        print_shape_findings(job, checker->given);
    } else {
        print_findings(&job->printer, job->findings, document);
    }
    buffer_string(out, as_json ? "]}\n" : "");
    ignore_repeats(job->findings);
    dynshape_findings_clear(job->findings);
    return EXIT_FINE;
}

static enum exit_code check_stream(struct checker *checker, const char *path) {
    struct output *result = &checker->job->result;
    struct framer framer = {.verdicts = result};
    struct document document = {.name = document_name(path)};
    enum exit_code code = EXIT_FINE;
    if (!guard_admits(&checker->job->guard, path)) {
        return EXIT_TROUBLE;
    }
    int error = lines_open(&framer.lines, path);
    while (!error && code == EXIT_FINE && next_document(&framer, &document)) {
        code = check_document(checker, &document);
        if (!output_drain(result)) {
            break;
        }
    }
    error = error ? error : framer.lines.error;
    framer_close(&framer);
    document_free(&document);
    if (error) {
        return cannot_read(path, error);
    }
    return checker->documents || code != EXIT_FINE
               ? code
               : complain("%s is empty, so there is nothing to check", document_name(path));
}

static enum exit_code check_options(struct checker *checker) {
    struct given_shapes given = {.document.name = "--shape"};
    enum exit_code code = write_given_shapes(checker->job, checker->spec, &given);
    if (code == EXIT_FINE) {
        checker->given = &given;
        code = check_document(checker, &given.document);
        checker->given = NULL;
    }
    document_free(&given.document);
    return code;
}

static void write_conclusion(const struct checker *checker) {
    struct buffer *out = &checker->job->result.text;
    if (checker->documents > 1) {
        buffer_format(out, "Checked %zu documents: %zu accepted, %zu refused.\n",
                      checker->documents, checker->documents - checker->refused, checker->refused);
    } else if (checker->refused) {
        buffer_string(out, "The inputs do not fit.\n");
    } else {
        buffer_string(out, "The inputs fit");
        write_bindings(checker, false);
        buffer_string(out, ".\n");
    }
}

static enum exit_code check_all(struct job *job, const dynshape_spec *spec, const char *path) {
    struct summary summary = {0};
    struct checker checker = {.job = job,
                              .summary = job_has(job, &summary_option) ? &summary : NULL,
                              .spec = spec,
                              .bindings =
                                  ARENA_ARRAY(&job->arena, int64_t, dynshape_dim_count(spec))};
    if (!checker.bindings) {
        return out_of_memory();
    }
    const struct format *format = format_named(option_value(&job->arguments, &format_option));
    job_print_to_result(job, format == &json_format ? &json_lines_format : format);
    const enum exit_code code =
        job_has(job, &shape_option) ? check_options(&checker) : check_stream(&checker, path);
    if (code != EXIT_FINE) {
        job->has_result = false;
    } else if (checker.summary) {
        summary_write(&summary, &job->result.text, format == &json_format);
        job->printer.warnings += summary.warnings;
    } else if (format != &json_format) {
        write_conclusion(&checker);
    }
    summary_free(&summary);
    return worse_exit(code, checker.refused ? EXIT_FAULTS : EXIT_FINE);
}

static enum exit_code run(struct job *job) {
    const char **operands = job->arguments.operands;
    const bool names_inputs = job->arguments.operand_count == 2;
    if (names_inputs && job_has(job, &shape_option)) {
        return usage_error(&check_command, NULL, "give INPUTS or --shape, not both");
    }
    if (job_has(job, &summary_option) && job_has(job, &shape_option)) {
        return usage_error(&check_command, NULL, "--summary is for a log, not for --shape");
    }
    if (job_has(job, &summary_option) &&
        format_named(option_value(&job->arguments, &format_option)) == &github_format) {
        return usage_error(&check_command, NULL, "--summary is written as text or as json");
    }
    if (!names_inputs && !job_has(job, &shape_option) &&
        (equals(operands[0], "-") || isatty(STDIN_FILENO))) {
        return usage_error(&check_command, NULL,
                           "check needs INPUTS or --shape; to validate the spec itself, use lint");
    }
    dynshape_spec *spec = job_load_spec(job, operands[0]);
    const enum exit_code code =
        spec ? check_all(job, spec, names_inputs ? operands[1] : "-") : EXIT_TROUBLE;
    dynshape_spec_free(spec);
    return code;
}

const struct command check_command = {
    .name = "check",
    .operands = "SPEC [INPUTS]",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "Say whether shapes fit a spec: one document, or a JSON Lines log.",
    .example = "check examples/vision.json --shape image=2x3x224x224",
    .options =
        (const struct option *const[]){&shape_option, &tracing_option, &summary_option,
                                       &format_option, FINDINGS_OPTIONS, &output_option, NULL},
    .run = run};
