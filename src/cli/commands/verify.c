#include "cli/commands/commands.h"
#include "cli/commands/dim_option.h"
#include "cli/commands/model_options.h"
#include "cli/commands/ops_option.h"
#include "cli/commands/verify_project.h"

#include <errno.h>

static const char *const formats[] = {"full", "concise", "json", "sarif", "github", "junit", NULL};
static const struct option format_option = {
    .name = "format", .value_name = "FORMAT", .choices = formats, .help = "the form of the report"};

struct subject {
    dynshape_verify_options options;
    dynshape_model *model;
    dynshape_spec *spec;
    dynshape_proof *proof;
    const char *name;    /* of the file that the report is on */
    const char *trouble; /* why that file could not be used, or NULL */
};

static bool is_model(const char *path) {
    dynshape_model *model = NULL;
    const bool opens = open_model_operand(path, NULL, &model) == DYNSHAPE_OK;
    dynshape_model_free(model);
    return opens;
}

static void give_up(struct job *job, struct subject *subject, const char *trouble) {
    dynshape_findings_clear(job->findings);
    subject->trouble = trouble;
}

/* Leaves the findings for the report, and says at once what keeps it from a verdict. */
static dynshape_status prove(struct job *job, struct subject *subject) {
    const char *model_path = job->arguments.operands[0];
    const char *spec_path = job->arguments.operand_count > 1 ? job->arguments.operands[1] : NULL;
    if (!job_load_ops(job)) {
        subject->name = document_name(option_value(&job->arguments, &ops_option));
        give_up(job, subject, "it cannot be used as rules");
        return DYNSHAPE_INVALID;
    }
    subject->options.ops = job->ops;
    subject->name = document_name(model_path);
    dynshape_status status = open_model_operand(model_path, job->findings, &subject->model);
    if (status == DYNSHAPE_IO_ERROR) {
        cannot_read(model_path, errno);
        give_up(job, subject, "it cannot be read");
    } else if (status == DYNSHAPE_INVALID && spec_path && is_model(spec_path)) {
        usage_error(&verify_command, NULL, "the operands are swapped: the model, %s, comes first",
                    document_name(spec_path));
        give_up(job, subject, "it is not a model");
    } else if (status == DYNSHAPE_OK && spec_path) {
        /* Loading the spec prints and clears the list, and a model's warnings belong in the report.
         */
        dynshape_findings *of_model = job->findings;
        status = job_new_findings(job, &job->findings);
        subject->spec = status == DYNSHAPE_OK ? job_load_spec(job, spec_path) : NULL;
        subject->name = document_name(spec_path);
        subject->trouble = subject->spec ? NULL : "it cannot be used as a spec";
        dynshape_findings_free(job->findings);
        job->findings = of_model;
    } else if (status == DYNSHAPE_OK) {
        status = dynshape_model_spec(subject->model, job->findings, &subject->spec);
    }
    if (subject->spec) {
        status = set_given_ranges(job, &subject->spec);
    }
    if (status == DYNSHAPE_MISUSE) {
        give_up(job, subject, "--dim is malformed");
    }
    if (subject->spec) {
        status = dynshape_verify(subject->model, subject->spec, &subject->options, job->findings,
                                 &subject->proof);
    }
    if (status == DYNSHAPE_NO_MEMORY) {
        out_of_memory();
        give_up(job, subject, dynshape_status_message(status));
    }
    return status;
}

static const struct format *chosen_format(const struct job *job) {
    return format_named(option_value(&job->arguments, &format_option));
}

static void print_alone(struct job *job, const struct proof_report *report, bool had_trouble) {
    const struct format *format = chosen_format(job);
    job->printer.had_trouble = had_trouble;
    job_print_to_result(job, format);
    job->has_result = !report->trouble || (format != &full_format && format != &concise_format);
    print_proof(&job->printer, report);
}

/* `series` is NULL for a report on this model alone. */
static enum exit_code prove_and_print(struct job *job, struct proof_series *series) {
    struct subject subject = {0};
    if (!job_read_verify_options(job, &subject.options)) {
        return EXIT_TROUBLE;
    }
    const dynshape_status status = prove(job, &subject);
    const bool is_undecided = subject.proof && subject.proof->verdict == DYNSHAPE_PROOF_UNDECIDED;
    const bool had_trouble = subject.trouble || status > DYNSHAPE_INVALID;
    const struct proof_report report = {subject.proof,   job->findings,  subject.name,
                                        subject.trouble, job->documents, job->document_count};
    /* The errors of a spec that did not load were printed, and counted, apart from the report. */
    job->printer.errors = 0;
    job->printer.warnings = 0;
    if (series) {
        print_entry(series, &report);
    } else {
        print_alone(job, &report, had_trouble);
    }
    dynshape_proof_free(subject.proof);
    dynshape_spec_free(subject.spec);
    dynshape_model_free(subject.model);
    if (had_trouble) {
        return EXIT_TROUBLE;
    }
    const bool has_doubt = is_undecided || dynshape_findings_count(job->findings);
    return status != DYNSHAPE_OK || (has_doubt && job->printer.is_strict) ? EXIT_FAULTS : EXIT_FINE;
}

static enum exit_code run(struct job *job) {
    if (job->arguments.operand_count) {
        return prove_and_print(job, NULL);
    }
    if (job_has(job, &dim_option) || job_has(job, &names_option)) {
        return usage_error(&verify_command, NULL, "--dim and --names are for one model: name it");
    }
    return verify_project(job, chosen_format(job), prove_and_print);
}

static void report_project(struct job *job) {
    struct document *document = &job->project.document;
    print_alone(
        job, &(struct proof_report){NULL, job->findings, document->name, NULL, &document, 1}, true);
}

const struct command verify_command = {
    .name = "verify",
    .operands = "[MODEL [SPEC]]",
    .most_operands = 2,
    .summary = "Prove that a model, or each in .dynshape.json, runs at every shape of its spec.",
    .example = "verify examples/unet.onnx examples/unet.json",
    .options = (const struct option *const[]){&format_option, &dim_option, &names_option,
                                              &ops_option, FINDINGS_OPTIONS, &output_option, NULL},
    .report_project = report_project,
    .run = run};
