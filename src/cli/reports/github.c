/* GitHub Actions workflow commands, which become annotations. */
#include "cli/reports/formats.h"

/* The runner decodes only its reserved characters, so no others are written this way. */
static void write_percent(struct buffer *out, char byte) {
    buffer_format(out, "%%%02X", (unsigned)byte);
}

static void write_data(struct buffer *out, const char *text) {
    write_escaped(out, text, "%\r\n", write_percent);
}

static void begin_command(struct buffer *out, const char *severity, const char *file) {
    buffer_format(out, "::%s file=", severity);
    write_escaped(out, file, "%\r\n:,", write_percent);
}

static void write_finding(struct printer *printer, const struct shown_finding *shown) {
    struct buffer *out = &printer->output->text;
    const dynshape_finding *finding = shown->finding;
    begin_command(out, severity_name(finding->rule), finding->file);
    if (shown->line) {
        buffer_format(out, ",line=%zu,col=%zu", shown->line, finding->column);
    }
    buffer_format(out, ",title=%s::", finding->rule->name);
    write_data(out, finding->message);
    if (finding->help) {
        write_data(out, "\nhelp: ");
        write_data(out, finding->help);
    }
    buffer_char(out, '\n');
}

static void write_unreadable(struct printer *printer, const char *name, const char *cause) {
    struct buffer *out = &printer->output->text;
    begin_command(out, "error", name);
    buffer_string(out, ",title=unreadable::");
    write_data(out, cause);
    buffer_char(out, '\n');
}

const struct format github_format = {.name = "github",
                                     .finding = write_finding,
                                     .unreadable_file = write_unreadable,
                                     .end = write_summary};
