/* --ops, for the commands that apply shape rules. */
#ifndef CLI_COMMANDS_OPS_OPTION_H
#define CLI_COMMANDS_OPS_OPTION_H

#include "cli/job.h"

extern const struct option ops_option;

/* Loads the file of --ops, if there is one, into `job->ops`. Returns false having said why not. */
bool job_load_ops(struct job *job);

#endif
