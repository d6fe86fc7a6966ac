/* Prints findings in one of the report formats. */
#ifndef CLI_REPORTS_PRINTER_H
#define CLI_REPORTS_PRINTER_H

#include "cli/io/document.h"
#include "cli/io/output.h"

#include <dynshape/findings.h>

struct printer {
    const struct format *format;
    struct output *output;
    bool has_color;
    bool is_strict;
    bool is_on_proof;  /* the findings are those of `verify` */
    const char *model; /* whose findings they are, in a report on many; else NULL */

    size_t files;
    size_t unreadable_files;
    size_t errors;
    size_t warnings;
    size_t fixable;
    size_t fixed;
    struct {
        size_t line, column, count;
    } place;                /* of the latest finding in this file, and how many stood there */
    bool had_trouble;       /* the run will exit 2 */
    struct buffer deferred; /* what a format holds back for its `end`, which frees it */
};

/* A finding, with its line counted in the whole file. `text` is NULL if it is not at hand. */
struct shown_finding {
    const dynshape_finding *finding;
    size_t line;
    const struct buffer *text;
    size_t index; /* in its list */
};

/* Only `finding` is required. `lint` and `verify` alone call the others. */
struct format {
    const char *name;
    void (*finding)(struct printer *printer, const struct shown_finding *shown);
    void (*begin)(struct printer *printer);
    void (*begin_file)(struct printer *printer, const char *name,
                       const dynshape_findings *findings);
    void (*end_file)(struct printer *printer);
    void (*unreadable_file)(struct printer *printer, const char *name, const char *cause);
    void (*end)(struct printer *printer);
};

/* Prints it and counts it. */
void print_finding(struct printer *printer, const struct shown_finding *shown);

/* Prints and counts findings. Their excerpts come from the document of the same name. */
void print_findings_among(struct printer *printer, const dynshape_findings *findings,
                          struct document *const *documents, size_t document_count);

static inline void print_findings(struct printer *printer, const dynshape_findings *findings,
                                  struct document *document) {
    print_findings_among(printer, findings, &document, 1);
}

/* Pieces that formats share. */
enum style { STYLE_ERROR, STYLE_WARNING, STYLE_MARGIN, STYLE_BOLD, STYLE_PLAIN };
void set_style(struct printer *printer, enum style style);
enum style style_of(const dynshape_rule *rule);
const char *severity_name(const dynshape_rule *rule);
void write_location(struct buffer *out, const struct shown_finding *shown); /* file:line:column */
void write_lines(struct buffer *out, const char *text, const char *line_break);
void write_summary(struct printer *printer);
void write_json_finding(struct buffer *out, const struct shown_finding *shown);

static inline size_t printed_count(const struct printer *printer) {
    return printer->errors + printer->warnings;
}

#endif
