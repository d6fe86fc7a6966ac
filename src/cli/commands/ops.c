#include "base/quote.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/commands/ops_option.h"
#include "cli/reports/operators.h"

static const char *const formats[] = {"text", "json", "markdown", NULL};
static const struct option format_option = {
    .name = "format", .value_name = "FORMAT", .choices = formats, .help = "the form of the result"};
static const struct option shape_option = {.name = "shape",
                                           .value_name = "INPUT=SHAPE",
                                           .repeats = true,
                                           .help = "apply the rule, as to X=2x3x8 or X=n,3,2*h"};
static const struct option attr_option = {.name = "attr",
                                          .value_name = "NAME=VALUE",
                                          .repeats = true,
                                          .help = "an attribute, or the values of an input"};
static const struct option opset_option = {
    .name = "opset", .value_name = "N", .help = "the operator set (default: the newest)"};
static const struct option outputs_option = {
    .name = "outputs", .value_name = "N", .help = "how many outputs the node has"};

static bool has_format(const struct job *job, const char *format) {
    const char *given = option_value(&job->arguments, &format_option);
    return given && equals(given, format);
}

static bool applies_rule(const struct job *job) {
    return job_has(job, &shape_option) || job_has(job, &attr_option) ||
           job_has(job, &opset_option) || job_has(job, &outputs_option);
}

/* Ends in NULL; NULL if memory runs out. */
static const char **all_values(struct job *job, const struct option *option) {
    const char **values = ARENA_ARRAY(&job->arena, const char *, job->arguments.option_count + 1);
    size_t count = 0;
    size_t cursor = 0;
    while (values && (values[count] = next_option_value(&job->arguments, option, &cursor))) {
        count++;
    }
    return values;
}

static bool read_count(const struct job *job, const struct option *option, int64_t *count) {
    const char *text = option_value(&job->arguments, option);
    if (text && (!parse_integer(text, count) || *count < 1)) {
        usage_error(&ops_command, NULL, "--%s takes a number from 1 up, not %s", option->name,
                    quote(text).text);
        return false;
    }
    return true;
}

static enum exit_code apply(struct job *job, const char *name, dynshape_op_result **result) {
    dynshape_op_arguments arguments = {.size = sizeof arguments,
                                       .shapes = all_values(job, &shape_option),
                                       .attributes = all_values(job, &attr_option)};
    int64_t output_count = 0;
    if (!arguments.shapes || !arguments.attributes) {
        return out_of_memory();
    }
    if (!read_count(job, &opset_option, &arguments.opset) ||
        !read_count(job, &outputs_option, &output_count)) {
        return EXIT_TROUBLE;
    }
    arguments.output_count = (size_t)output_count;
    const enum exit_code code =
        job_report(job, dynshape_op_apply(job->ops, name, &arguments, job->findings, result));
    if (!*result) {
        return EXIT_TROUBLE;
    }
    const bool is_undecided = (*result)->verdict == DYNSHAPE_OP_UNDECIDED;
    return is_undecided && job->printer.is_strict ? EXIT_FAULTS : code;
}

static enum exit_code show_one(struct job *job, const char *name) {
    dynshape_op *op = NULL;
    dynshape_op_result *result = NULL;
    job_report(job, dynshape_op_find(job->ops, name, job->findings, &op));
    const enum exit_code code = !op                 ? EXIT_TROUBLE
                                : applies_rule(job) ? apply(job, op->name, &result)
                                                    : EXIT_FINE;
    if (code != EXIT_TROUBLE) {
        (has_format(job, "json") ? write_op_json : write_op)(&job->result.text, op, result);
        job->has_result = true;
    }
    dynshape_op_result_free(result);
    dynshape_op_free(op);
    return code;
}

static enum exit_code run(struct job *job) {
    const bool is_one = job->arguments.operand_count > 0;
    if (!is_one && applies_rule(job)) {
        return usage_error(&ops_command, NULL, "name the operator whose rule is to be applied");
    }
    if (is_one && has_format(job, "markdown")) {
        return usage_error(&ops_command, NULL, "--format markdown is for the whole list");
    }
    if (!job_load_ops(job)) {
        return EXIT_TROUBLE;
    }
    if (is_one) {
        return show_one(job, job->arguments.operands[0]);
    }
    if (has_format(job, "json")) {
        write_op_list_json(&job->result.text, job->ops);
    } else {
        write_op_list(&job->result.text, job->ops, has_format(job, "markdown"));
    }
    job->has_result = true;
    return EXIT_FINE;
}

const struct command ops_command = {
    .name = "ops",
    .operands = "[OP]",
    .most_operands = 1,
    .summary = "Look up an operator, or apply its shape rule.",
    .example = "ops Conv --shape X=n,3,h,w --shape W=8x3x3x3",
    .options = (const struct option *const[]){&shape_option, &attr_option, &opset_option,
                                              &outputs_option, &ops_option, &format_option,
                                              FINDINGS_OPTIONS, &output_option, NULL},
    .reads_no_operand = true,
    .run = run};
