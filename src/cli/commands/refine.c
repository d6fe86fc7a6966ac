#include "cli/commands/commands.h"
#include "cli/commands/refine_excerpt.h"

#include <dynshape/refine.h>

/* As job_report, but each passage has its own distance from the lines of the log. */
static enum exit_code report_on_log(struct job *job, const struct excerpt *excerpt,
                                    dynshape_status status) {
    const bool has_verdict = status == DYNSHAPE_OK || status == DYNSHAPE_INVALID;
    size_t passed = 0;
    for (size_t i = 0; has_verdict && i < dynshape_findings_count(job->findings); i++) {
        const dynshape_finding *finding = dynshape_findings_get(job->findings, i);
        struct shown_finding shown = {finding, finding->line, NULL, i};
        while (passed < excerpt->passage_count &&
               excerpt->passages[passed].first_line <= finding->line) {
            passed++;
        }
        if (finding->line && passed) {
            shown.line += excerpt->passages[passed - 1].lines_left_out;
            shown.text = &excerpt->text;
        }
        print_finding(&job->printer, &shown);
    }
    dynshape_findings_clear(job->findings);
    return job_report(job, status);
}

static enum exit_code refine(struct job *job, const dynshape_spec *spec,
                             const struct excerpt *excerpt, const char *log_name) {
    dynshape_spec *refined = NULL;
    char *changes = NULL;
    enum exit_code code =
        report_on_log(job, excerpt,
                      dynshape_refine(spec, excerpt->text.bytes, excerpt->text.length, log_name,
                                      job->findings, &refined, &changes));
    if (code == EXIT_FINE) {
        code = job_deliver_spec(job, refined);
    }
    if (code == EXIT_FINE) {
        buffer_string(
            &job->errors.text,
            *changes ? changes
                     : "nothing changed: the spec already has every fix that can be applied\n");
    }
    dynshape_free(changes);
    dynshape_spec_free(refined);
    return code;
}

static enum exit_code run(struct job *job) {
    const char *log_path = job->arguments.operands[1];
    dynshape_spec *spec = job_load_spec(job, job->arguments.operands[0]);
    struct excerpt excerpt = {0};
    enum exit_code code = spec ? read_excerpt(log_path, spec, &job->arena, &excerpt) : EXIT_TROUBLE;
    if (code == EXIT_FINE) {
        code = refine(job, spec, &excerpt, document_name(log_path));
    }
    buffer_free(&excerpt.text);
    dynshape_spec_free(spec);
    return code;
}

static bool always(const struct arguments *arguments) {
    (void)arguments;
    return true;
}

const struct command refine_command = {
    .name = "refine",
    .operands = "SPEC LOG",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Apply the suggested fixes in the log of a failed export.",
    .example = "refine examples/vision.json examples/export.log",
    .options = (const struct option *const[]){FINDINGS_OPTIONS, &output_option, NULL},
    .renews_first_operand = always,
    .run = run};
