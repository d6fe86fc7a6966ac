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
    buffer_format(out, "\"verdict\": \"%s\", \"counterexample\": %s, \"node\": ",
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

static void print_body(struct printer *printer, const struct proof_report *report) {
    const struct format *format = printer->format;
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
}

/* All of the object but its opening brace. */
static void print_json(struct printer *printer, const struct proof_report *report) {
    struct buffer *out = &printer->output->text;
    printer->errors = 0;
    printer->warnings = 0;
    begin_json(out, report->proof);
    print_body(printer, report);
    buffer_string(out, printed_count(printer) ? "\n]}" : "[]}");
}

void print_proof(struct printer *printer, const struct proof_report *report) {
    const struct format *format = printer->format;
    printer->is_on_proof = true;
    if (format == &json_format) {
        buffer_char(&printer->output->text, '{');
        print_json(printer, report);
        buffer_char(&printer->output->text, '\n');
    } else if (format->begin) {
        format->begin(printer);
        print_body(printer, report);
        format->end(printer);
    } else {
        print_body(printer, report);
        if (report->proof) {
            write_verdict(printer, report->proof);
        }
    }
}

void begin_proofs(struct proof_series *series) {
    struct printer *printer = &series->printer;
    printer->is_on_proof = true;
    if (printer->format == &json_format) {
        buffer_string(&printer->output->text, "{\"models\": [");
    } else if (printer->format->begin) {
        printer->format->begin(printer);
    }
}

static void write_json_text(struct buffer *out, const char *key, const char *text) {
    json_write_key(out, key);
    if (text) {
        json_write_string(out, text);
    } else {
        buffer_string(out, "null");
    }
    buffer_string(out, ", ");
}

void begin_entry(struct proof_series *series) {
    struct printer *printer = &series->printer;
    struct buffer *out = &printer->output->text;
    const struct project_model *entry = series->entry;
    printer->model = entry->model;
    if (printer->format != &json_format && !printer->format->begin) {
        set_style(printer, STYLE_BOLD);
        buffer_string(out, "Verifying ");
        write_printable(out, entry->model);
        buffer_string(out, entry->spec ? " against " : "");
        write_printable(out, entry->spec ? entry->spec : "");
        set_style(printer, STYLE_PLAIN);
        buffer_char(out, '\n');
    }
    series->count++;
}

void print_entry(struct proof_series *series, const struct proof_report *report) {
    struct printer *printer = &series->printer;
    struct buffer *out = &printer->output->text;
    const dynshape_proof *proof = report->proof;
    series->holding += proof && proof->verdict == DYNSHAPE_PROOF_HOLDS;
    series->failing += proof && proof->verdict == DYNSHAPE_PROOF_FAILS;
    series->undecided += proof && proof->verdict == DYNSHAPE_PROOF_UNDECIDED;
    if (printer->format == &json_format) {
        buffer_string(out, series->count > 1 ? ",\n{" : "\n{");
        write_json_text(out, "model", series->entry->model);
        write_json_text(out, "spec", series->entry->spec);
        buffer_format(out, "\"checked\": %s, ", proof ? "true" : "false");
        write_json_text(out, "unusable", report->trouble ? report->name : NULL);
        print_json(printer, report);
        return;
    }
    print_body(printer, report);
    if (printer->format->begin) {
        return;
    }
    if (proof) {
        write_verdict(printer, proof);
    } else {
        buffer_string(out, "not checked: ");
        write_printable(out, report->name);
        buffer_format(out, ": %s.\n", report->trouble ? report->trouble : "see the errors above");
    }
    buffer_string(out, printer->format == &full_format ? "\n" : "");
}

void end_proofs(struct proof_series *series, struct buffer *aside) {
    struct printer *printer = &series->printer;
    struct buffer *out = &printer->output->text;
    const size_t unchecked = series->count - series->holding - series->failing - series->undecided;
    if (printer->format == &json_format) {
        buffer_format(out,
                      "\n], \"verdict\": \"%s\", \"counts\": {\"holds\": %zu, \"fails\": %zu, "
                      "\"undecided\": %zu, \"unchecked\": %zu}}\n",
                      verdict_names[series->failing                    ? DYNSHAPE_PROOF_FAILS
                                    : series->holding == series->count ? DYNSHAPE_PROOF_HOLDS
                                                                       : DYNSHAPE_PROOF_UNDECIDED],
                      series->holding, series->failing, series->undecided, unchecked);
        return;
    }
    if (printer->format->begin) {
        printer->format->end(printer);
        out = aside;
    }
    buffer_format(out, "%zu model%s: %zu proved, %zu failed, %zu undecided", series->count,
                  plural(series->count), series->holding, series->failing, series->undecided);
    if (unchecked) {
        buffer_format(out, ", %zu not checked", unchecked);
    }
    buffer_string(out, ".\n");
}
