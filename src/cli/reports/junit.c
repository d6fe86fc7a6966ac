/* JUnit XML: a suite for each file, and a test case for each finding or clean file. */
#include "base/text.h"
#include "cli/reports/formats.h"

static void write_reference(struct buffer *out, char byte) {
    buffer_format(out, "&#%d;", byte);
}

/* XML cannot hold control characters even as references, so they are spelt out. */
static void write_xml(struct buffer *out, const char *text) {
    write_escaped(out, text, "<>&\"", write_reference);
}

/* A message's own line ends are kept. */
static void write_message(struct buffer *out, const char *message) {
    write_escaped(out, message, "<>&\"\n", write_reference);
}

static void write_attribute(struct buffer *out, const char *name, const char *value) {
    buffer_format(out, " %s=\"", name);
    write_xml(out, value);
    buffer_char(out, '"');
}

static bool fails(const struct printer *printer, const dynshape_finding *finding) {
    return printer->is_strict || finding->rule->severity == DYNSHAPE_ERROR;
}

static const char *command_name(const struct printer *printer) {
    return printer->is_on_proof ? "verify" : "lint";
}

static void begin(struct printer *printer) {
    buffer_string(&printer->output->text,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"dynshape\">\n");
}

/* Models may share a spec, so in a report on many a suite is named for both. */
static void begin_suite(struct printer *printer, const char *file, size_t tests, size_t failures,
                        size_t errors) {
    struct buffer *out = &printer->output->text;
    buffer_string(out, "  <testsuite name=\"");
    if (printer->model && !equals(printer->model, file)) {
        write_xml(out, printer->model);
        buffer_string(out, ", ");
    }
    write_xml(out, file);
    buffer_format(out, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", tests, failures,
                  errors);
}

static void begin_case(struct buffer *out, const char *file) {
    buffer_string(out, "    <testcase");
    write_attribute(out, "classname", file);
    write_attribute(out, "file", file);
}

static void begin_file(struct printer *printer, const char *name,
                       const dynshape_findings *findings) {
    struct buffer *out = &printer->output->text;
    const size_t count = dynshape_findings_count(findings);
    size_t failures = 0;
    for (size_t i = 0; i < count; i++) {
        failures += fails(printer, dynshape_findings_get(findings, i));
    }
    printer->place.count = 0;
    begin_suite(printer, name, count ? count : 1, failures, 0);
    if (!count) {
        begin_case(out, name);
        buffer_format(out, " name=\"%s\"/>\n", command_name(printer));
    }
}

/* GitLab shows only one of the cases that share a class and a name. In file order, findings at one
 * place follow each other; those of a proof come in any order, so each is numbered. */
static void write_case_name(struct printer *printer, const struct shown_finding *shown) {
    struct buffer *out = &printer->output->text;
    const dynshape_finding *finding = shown->finding;
    if (!printer->is_on_proof &&
        (printer->place.line != shown->line || printer->place.column != finding->column)) {
        printer->place.line = shown->line;
        printer->place.column = finding->column;
        printer->place.count = 0;
    }
    buffer_format(out, " name=\"%s at %zu:%zu", finding->rule->name, shown->line, finding->column);
    if (++printer->place.count > 1) {
        buffer_format(out, " (%zu)", printer->place.count);
    }
    buffer_char(out, '"');
}

/* A warning that does not fail the run must not fail the report either. */
static void write_finding(struct printer *printer, const struct shown_finding *shown) {
    struct buffer *out = &printer->output->text;
    const dynshape_finding *finding = shown->finding;
    const char *element = fails(printer, finding) ? "failure" : "system-out";
    begin_case(out, finding->file);
    write_case_name(printer, shown);
    if (shown->line) {
        buffer_format(out, " line=\"%zu\"", shown->line);
    }
    buffer_format(out, ">\n      <%s", element);
    if (fails(printer, finding)) {
        write_attribute(out, "type", finding->rule->name);
        buffer_string(out, " message=\"");
        write_message(out, finding->message);
        buffer_char(out, '"');
    }
    buffer_format(out, ">%s: ", severity_name(finding->rule));
    write_message(out, finding->message);
    if (finding->help) {
        buffer_string(out, "&#10;help: ");
        write_xml(out, finding->help);
    }
    buffer_format(out, "</%s>\n    </testcase>\n", element);
}

static void end_file(struct printer *printer) {
    buffer_string(&printer->output->text, "  </testsuite>\n");
}

static void write_unreadable(struct printer *printer, const char *name, const char *cause) {
    struct buffer *out = &printer->output->text;
    begin_suite(printer, name, 1, 0, 1);
    begin_case(out, name);
    buffer_format(out, " name=\"%s\">\n      <error", command_name(printer));
    write_attribute(out, "message", cause);
    buffer_string(out, "/>\n    </testcase>\n");
    end_file(printer);
}

static void end(struct printer *printer) {
    buffer_string(&printer->output->text, "</testsuites>\n");
}

const struct format junit_format = {.name = "junit",
                                    .finding = write_finding,
                                    .begin = begin,
                                    .begin_file = begin_file,
                                    .end_file = end_file,
                                    .unreadable_file = write_unreadable,
                                    .end = end};
