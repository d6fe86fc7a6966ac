/* The report of `verify`: its findings in any format, and the verdict where the format has room. */
#ifndef CLI_REPORTS_PROOF_H
#define CLI_REPORTS_PROOF_H

#include "cli/project/project.h"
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

/* One report on many models. For each, set `entry` and call begin_entry, then print_entry. */
struct proof_series {
    struct printer printer;
    const struct project_model *entry;
    size_t count;
    size_t holding, failing, undecided; /* the rest could not be checked */
};

void begin_proofs(struct proof_series *series);
void begin_entry(struct proof_series *series);
void print_entry(struct proof_series *series, const struct proof_report *report);

/* The closing count goes to `aside` if the format is one for programs. */
void end_proofs(struct proof_series *series, struct buffer *aside);

#endif
