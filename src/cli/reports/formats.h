/* The report formats, by name. */
#ifndef CLI_REPORTS_FORMATS_H
#define CLI_REPORTS_FORMATS_H

#include "cli/reports/printer.h"

extern const struct format full_format, concise_format, json_format, sarif_format, github_format,
    junit_format;

/* NULL names the default. */
const struct format *format_named(const char *name);

#endif
