#include "cli/reports/printer.h"

#include "base/text.h"

void print_finding(struct printer *printer, const struct shown_finding *shown) {
    const dynshape_finding *finding = shown->finding;
    printer->format->finding(printer, shown);
    printer->errors += finding->rule->severity == DYNSHAPE_ERROR;
    printer->warnings += finding->rule->severity == DYNSHAPE_WARNING;
    printer->fixable += finding->fixable;
    output_drain(printer->output);
}

void print_findings_among(struct printer *printer, const dynshape_findings *findings,
                          struct document *const *documents, size_t document_count) {
    for (size_t i = 0; i < dynshape_findings_count(findings); i++) {
        const dynshape_finding *finding = dynshape_findings_get(findings, i);
        struct shown_finding shown = {finding, finding->line, NULL, i};
        for (size_t j = 0; j < document_count && finding->line && !shown.text; j++) {
            if (equals(documents[j]->name, finding->file)) {
                shown.text = document_text(documents[j]);
                shown.line += documents[j]->lines_before;
            }
        }
        print_finding(printer, &shown);
    }
}

void set_style(struct printer *printer, enum style style) {
    static const char *const codes[] = {[STYLE_ERROR] = "\033[1;31m",
                                        [STYLE_WARNING] = "\033[1;33m",
                                        [STYLE_MARGIN] = "\033[1;34m",
                                        [STYLE_BOLD] = "\033[0;1m",
                                        [STYLE_PLAIN] = "\033[0m"};
    buffer_string(&printer->output->text, printer->has_color ? codes[style] : "");
}

enum style style_of(const dynshape_rule *rule) {
    return rule->severity == DYNSHAPE_ERROR ? STYLE_ERROR : STYLE_WARNING;
}

const char *severity_name(const dynshape_rule *rule) {
    return rule->severity == DYNSHAPE_ERROR ? "error" : "warning";
}

void write_location(struct buffer *out, const struct shown_finding *shown) {
    write_printable(out, shown->finding->file);
    if (shown->line) {
        buffer_format(out, ":%zu:%zu", shown->line, shown->finding->column);
    }
}

void write_lines(struct buffer *out, const char *text, const char *line_break) {
    for (const char *end = NULL; (end = strchr(text, '\n')); text = end + 1) {
        buffer_append(out, text, (size_t)(end - text));
        buffer_string(out, line_break);
    }
    buffer_string(out, text);
}

void write_summary(struct printer *printer) {
    struct buffer *out = &printer->output->text;
    if (!printer->files) {
        return;
    }
    buffer_format(out, "Checked %zu file%s: ", printer->files, plural(printer->files));
    if (printer->fixed) {
        buffer_format(out, "%zu fix%s made, ", printer->fixed, printer->fixed == 1 ? "" : "es");
    }
    if (printed_count(printer)) {
        buffer_format(out, "%zu error%s, %zu warning%s", printer->errors, plural(printer->errors),
                      printer->warnings, plural(printer->warnings));
    } else {
        buffer_string(out, "no findings");
    }
    if (printer->unreadable_files) {
        buffer_format(out, "; %zu more could not be read", printer->unreadable_files);
    }
    buffer_string(out, ".\n");
    if (printer->fixable) {
        buffer_format(out, "%zu can be fixed with --fix.\n", printer->fixable);
    }
}
