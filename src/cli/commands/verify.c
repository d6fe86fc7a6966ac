#include "base/text.h"
#include "cli/commands/commands.h"
#include "json/write.h"

#include <errno.h>

static const char *const formats[] = {"full", "json", NULL};
static const struct option format_option = {
    .name = "format", .value_name = "FORMAT", .choices = formats, .help = "the form of the report"};

static const char *const verdict_names[] = {[DYNSHAPE_PROOF_UNDECIDED] = "undecided",
                                            [DYNSHAPE_PROOF_HOLDS] = "holds",
                                            [DYNSHAPE_PROOF_FAILS] = "fails"};

static void write_json(struct job *job, const dynshape_proof *proof) {
    struct buffer *out = &job->result.text;
    buffer_format(out, "{\"verdict\": \"%s\", \"counterexample\": %s, \"node\": ",
                  verdict_names[proof->verdict],
                  proof->counterexample ? proof->counterexample : "null");
    if (proof->node_name) {
        buffer_string(out, "{\"name\": ");
        json_write_string(out, proof->node_name);
        buffer_string(out, ", \"op\": ");
        json_write_string(out, proof->node_op);
    }
    buffer_format(out, "%s, \"outputs\": {", proof->node_name ? "}" : "null");
    const dynshape_model_output *output = NULL;
    for (size_t i = 0; (output = dynshape_proof_output(proof, i)); i++) {
        buffer_string(out, i ? ", " : "");
        json_write_string(out, output->name);
        buffer_format(out, ": %s", output->shape);
    }
    buffer_string(out, "}, \"findings\": [");
    for (size_t i = 0; i < dynshape_findings_count(job->findings); i++) {
        const dynshape_finding *finding = dynshape_findings_get(job->findings, i);
        buffer_string(out, i ? ", " : "");
        write_json_finding(out, &(struct shown_finding){finding, finding->line, NULL, i});
    }
    buffer_string(out, "]}\n");
}

static enum exit_code run(struct job *job) {
    const char *path = job->arguments.operands[0];
    const char *format = option_value(&job->arguments, &format_option);
    dynshape_spec *spec = job_load_spec(job, job->arguments.operands[1]);
    dynshape_model *model = NULL;
    dynshape_proof *proof = NULL;
    if (!spec) {
        return EXIT_TROUBLE;
    }
    dynshape_status status = dynshape_model_open(path, NULL, job->findings, &model);
    enum exit_code code = status == DYNSHAPE_IO_ERROR ? cannot_read(path, errno) : EXIT_FINE;
    status = model ? dynshape_verify(model, spec, NULL, job->findings, &proof) : status;
    job_print_to_result(job, &full_format);
    if (proof && format && equals(format, "json")) {
        write_json(job, proof);
        code = status == DYNSHAPE_OK ? EXIT_FINE : EXIT_FAULTS;
    } else if (code == EXIT_FINE) {
        code = job_report(job, status);
        buffer_format(&job->result.text, "%s\n", proof ? verdict_names[proof->verdict] : "");
    }
    dynshape_proof_free(proof);
    dynshape_model_free(model);
    dynshape_spec_free(spec);
    return code;
}

const struct command verify_command = {
    .name = "verify",
    .operands = "MODEL SPEC",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Prove that a model runs at every shape of its spec.",
    .example = "verify examples/positions.onnx examples/positions.json",
    .options =
        (const struct option *const[]){&format_option, FINDINGS_OPTIONS, &output_option, NULL},
    .run = run};
