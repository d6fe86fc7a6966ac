/* For programs: one array, a finding to a line. */
#include "cli/reports/formats.h"
#include "json/write.h"

static void write_member(struct buffer *out, const char *key, const char *value) {
    buffer_format(out, ", \"%s\": ", key);
    json_write_string(out, value);
}

void write_json_finding(struct buffer *out, const struct shown_finding *shown) {
    const dynshape_finding *finding = shown->finding;
    buffer_string(out, "{\"file\": ");
    json_write_string(out, finding->file);
    if (shown->line) {
        buffer_format(out, ", \"line\": %zu, \"column\": %zu", shown->line, finding->column);
    } else {
        buffer_string(out, ", \"line\": null, \"column\": null");
    }
    write_member(out, "pointer", finding->pointer);
    write_member(out, "rule", finding->rule->name);
    write_member(out, "severity", severity_name(finding->rule));
    write_member(out, "message", finding->message);
    if (finding->help) {
        write_member(out, "help", finding->help);
    }
    buffer_char(out, '}');
}

static void write_finding(struct printer *printer, const struct shown_finding *shown) {
    buffer_string(&printer->output->text, printed_count(printer) ? ",\n  " : "[\n  ");
    write_json_finding(&printer->output->text, shown);
}

static void end(struct printer *printer) {
    buffer_string(&printer->output->text, printed_count(printer) ? "\n]\n" : "[]\n");
}

const struct format json_format = {.name = "json", .finding = write_finding, .end = end};
