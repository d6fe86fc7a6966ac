/* --dim, which sets ranges in the spec that a command works with. */
#ifndef CLI_COMMANDS_DIM_OPTION_H
#define CLI_COMMANDS_DIM_OPTION_H

#include "cli/job.h"

extern const struct option dim_option;

/* Replaces `*spec` as --dim asks, and leaves the findings in the job's list. On a failure `*spec`
 * is freed and NULL. DYNSHAPE_MISUSE means a mistake on the command line, which has been told. */
dynshape_status set_given_ranges(struct job *job, dynshape_spec **spec);

/* The same, and prints the findings. */
enum exit_code apply_dim_option(struct job *job, dynshape_spec **spec);

#endif
