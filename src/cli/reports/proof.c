#include "cli/reports/proof.h"

#include "base/quote.h"
#include "base/text.h"
#include "cli/reports/formats.h"
#include "json/write.h"

enum { MOST_LISTED_OUTPUTS = 10 };

static const char *const verdict_names[] = {[DYNSHAPE_PROOF_UNDECIDED] = "undecided",
                                            [DYNSHAPE_PROOF_HOLDS] = "holds",
                                            [DYNSHAPE_PROOF_FAILS] = "fails"};

static void begin_json(struct buffer *out, const dynshape_proof *proof) {
    buffer_format(out, "{\"verdict\": \"%s\", \"counterexample\": %s, \"node\": ",
                  verdict_names[proof ? proof->verdict : DYNSHAPE_PROOF_UNDECIDED],
                  proof && proof->counterexample ? proof->counterexample : "null");
    if (proof && proof->node_name) {
        buffer_string(out, "{\"name\": ");
        json_write_string(out, proof->node_name);
        buffer_string(out, ", \"op\": ");
        json_write_string(out, proof->node_op);
        buffer_char(out, '}');
    } else {
        buffer_string(out, "null");
    }
    buffer_string(out, ", \"outputs\": {");
    const dynshape_model_output *output = NULL;
    for (size_t i = 0; (output = dynshape_proof_output(proof, i)); i++) {
        buffer_string(out, i ? ", " : "");
        json_write_string(out, output->name);
        buffer_format(out, ": %s", output->shape);
    }
    buffer_string(out, "}, \"findings\": ");
}

/* The JSON of a shape, without its quotes and with "?" for null. */
static void write_plain_shape(struct buffer *out, const char *shape) {
    for (bool in_string = false; *shape;) {
        if (!in_string && take(&shape, "null")) {
            buffer_char(out, '?');
        } else {
            in_string ^= *shape == '"';
            buffer_append(out, shape, *shape != '"');
            shape++;
        }
    }
}

static void write_outputs(struct buffer *out, const dynshape_proof *proof) {
    const dynshape_model_output *output = NULL;
    size_t count = 0;
    for (; (output = dynshape_proof_output(proof, count)); count++) {
        if (count < MOST_LISTED_OUTPUTS) {
            buffer_format(out, "  output %s: ", escaped(output->name).text);
            write_plain_shape(out, output->shape);
            buffer_char(out, '\n');
        }
    }
    if (count > MOST_LISTED_OUTPUTS) {
        buffer_format(out, "  and %zu more, which --format json lists\n",
                      count - MOST_LISTED_OUTPUTS);
    }
}

static void write_verdict(struct printer *printer, const dynshape_proof *proof) {
    struct buffer *out = &printer->output->text;
    set_style(printer, STYLE_BOLD);
    buffer_string(out, verdict_names[proof->verdict]);
    set_style(printer, STYLE_PLAIN);
    buffer_format(out, ": %s\n", proof->summary);
    /* The shapes of a model that fails mean something only at some inputs. */
    if (printer->format == &full_format && proof->verdict != DYNSHAPE_PROOF_FAILS) {
        write_outputs(out, proof);
    }
}

void print_proof(struct printer *printer, const struct proof_report *report) {
    const struct format *format = printer->format;
    struct buffer *out = &printer->output->text;
    printer->is_on_proof = true;
    if (format == &json_format) {
        begin_json(out, report->proof);
    } else if (format->begin) {
        format->begin(printer);
    }
    if (report->trouble && format->unreadable_file) {
        format->unreadable_file(printer, report->name, report->trouble);
    } else if (!report->trouble) {
        if (format->begin_file) {
            format->begin_file(printer, report->name, report->findings);
        }
        print_findings_among(printer, report->findings, report->documents, report->document_count);
        if (format->end_file) {
            format->end_file(printer);
        }
    }
    if (format == &json_format) {
        buffer_string(out, printed_count(printer) ? "\n]}\n" : "[]}\n");
    } else if (format->begin) {
        format->end(printer);
    } else if (report->proof) {
        write_verdict(printer, report->proof);
    }
}
