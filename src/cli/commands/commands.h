/* The commands, each defined in the file of its name. */
#ifndef CLI_COMMANDS_COMMANDS_H
#define CLI_COMMANDS_COMMANDS_H

#include "cli/job.h"

extern const struct command lint_command, fmt_command, dump_command, show_command, explain_command,
    check_command, diff_command, sample_command, refine_command, import_command, emit_command,
    verify_command, infer_command, graph_command, ops_command;

#endif
