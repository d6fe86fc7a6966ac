/* `verify` with no operand, which proves each model of the project. */
#ifndef CLI_COMMANDS_VERIFY_PROJECT_H
#define CLI_COMMANDS_VERIFY_PROJECT_H

#include "cli/job.h"
#include "cli/reports/proof.h"

/* Proves what the job's arguments name, and adds it to the report. */
typedef enum exit_code pair_prover(struct job *job, struct proof_series *series);

enum exit_code verify_project(struct job *job, const struct format *format, pair_prover *prove);

#endif
