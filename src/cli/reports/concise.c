/* A line a finding, as compilers write them and editors read them. */
#include "cli/reports/formats.h"

static void write_finding(struct printer *printer, const struct shown_finding *shown) {
    struct buffer *out = &printer->output->text;
    const dynshape_finding *finding = shown->finding;
    write_location(out, shown);
    buffer_string(out, ": ");
    set_style(printer, style_of(finding->rule));
    buffer_format(out, "%s[%s]", severity_name(finding->rule), finding->rule->name);
    set_style(printer, STYLE_PLAIN);
    buffer_string(out, ": ");
    write_lines(out, finding->message, "; ");
    if (finding->help) {
        buffer_format(out, " (%s)", finding->help);
    }
    buffer_char(out, '\n');
}

const struct format concise_format = {
    .name = "concise", .finding = write_finding, .end = write_summary};
