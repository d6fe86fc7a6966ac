#include "base/text.h"
#include "cli/commands/commands.h"
#include "json/write.h"

static const char *const formats[] = {"text", "json", NULL};
static const struct option format_option = {
    .name = "format", .value_name = "FORMAT", .choices = formats, .help = "the form of the report"};

static const char *const verdict_names[] = {[DYNSHAPE_COMPATIBLE] = "compatible",
                                            [DYNSHAPE_UNDECIDED] = "undecided",
                                            [DYNSHAPE_BREAKING] = "breaking"};

static void write_json(struct buffer *out, const dynshape_difference *difference) {
    const char *counterexample = dynshape_difference_counterexample(difference);
    const dynshape_change *change = NULL;
    buffer_format(out, "{\"verdict\": \"%s\", \"changes\": [",
                  verdict_names[dynshape_difference_verdict(difference)]);
    for (size_t i = 0; (change = dynshape_difference_change(difference, i)); i++) {
        buffer_format(out, "%s{\"verdict\": \"%s\", \"path\": ", i ? ", " : "",
                      verdict_names[change->verdict]);
        json_write_string(out, change->path);
        buffer_string(out, ", \"message\": ");
        json_write_string(out, change->message);
        buffer_char(out, '}');
    }
    buffer_format(out, "], \"counterexample\": %s}\n", counterexample ? counterexample : "null");
}

static void write_text(struct printer *printer, const dynshape_difference *difference) {
    static const enum style styles[] = {[DYNSHAPE_COMPATIBLE] = STYLE_BOLD,
                                        [DYNSHAPE_UNDECIDED] = STYLE_WARNING,
                                        [DYNSHAPE_BREAKING] = STYLE_ERROR};
    static const char *const conclusions[] = {
        [DYNSHAPE_COMPATIBLE] = "Compatible: the new spec accepts all that the old one did.",
        [DYNSHAPE_UNDECIDED] = "Undecided: nothing is known to break, but the specs cannot tell.",
        [DYNSHAPE_BREAKING] = "Breaking: the new spec refuses inputs that the old one accepted."};
    struct buffer *out = &printer->output->text;
    const char *counterexample = dynshape_difference_counterexample(difference);
    const dynshape_change *change = NULL;
    for (size_t i = 0; (change = dynshape_difference_change(difference, i)); i++) {
        set_style(printer, styles[change->verdict]);
        buffer_string(out, verdict_names[change->verdict]);
        set_style(printer, STYLE_PLAIN);
        buffer_format(out, ": %s\n", change->message);
    }
    buffer_format(out, "%s\n", conclusions[dynshape_difference_verdict(difference)]);
    if (counterexample) {
        buffer_format(out, "For example: %s\n", counterexample);
    }
}

static enum exit_code print_difference(struct job *job, const dynshape_difference *difference) {
    const char *format = option_value(&job->arguments, &format_option);
    job_print_to_result(job, &full_format);
    if (format && equals(format, "json")) {
        write_json(&job->result.text, difference);
    } else {
        write_text(&job->printer, difference);
    }
    const dynshape_verdict failing =
        job_has(job, &strict_option) ? DYNSHAPE_UNDECIDED : DYNSHAPE_BREAKING;
    return dynshape_difference_verdict(difference) >= failing ? EXIT_FAULTS : EXIT_FINE;
}

static enum exit_code run(struct job *job) {
    dynshape_spec *old = job_load_spec(job, job->arguments.operands[0]);
    dynshape_spec *new = job_load_spec(job, job->arguments.operands[1]);
    dynshape_difference *difference = NULL;
    enum exit_code code =
        old && new ? job_report(job, dynshape_diff(old, new, &difference)) : EXIT_TROUBLE;
    if (code == EXIT_FINE) {
        code = print_difference(job, difference);
    }
    dynshape_difference_free(difference);
    dynshape_spec_free(new);
    dynshape_spec_free(old);
    return code;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Say whether a new spec accepts all that an old one did.",
    .example = "diff examples/vision.json examples/vision.json",
    .options = (const struct option *const[]){&format_option, &strict_option, &color_option,
                                              &output_option, NULL},
    .run = run};
