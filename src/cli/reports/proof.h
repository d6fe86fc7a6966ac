/* The report of `verify`: its findings in any format, and the verdict where the format has room. */
#ifndef CLI_REPORTS_PROOF_H
#define CLI_REPORTS_PROOF_H

#include "cli/reports/printer.h"

#include <dynshape/verify.h>

struct proof_report {
    const dynshape_proof *proof; /* NULL if there is no verdict */
    const dynshape_findings *findings;
    const char *name;
    const char *trouble; /* why the file of that name could not be used, or NULL */
    struct document *const *documents;
    size_t document_count;
};

void print_proof(struct printer *printer, const struct proof_report *report);

#endif
