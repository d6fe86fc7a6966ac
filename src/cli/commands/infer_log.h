/* The side of `infer` that reads a log of requests. */
#ifndef CLI_COMMANDS_INFER_LOG_H
#define CLI_COMMANDS_INFER_LOG_H

#include "cli/job.h"

/* Whether the file holds text. A pipe cannot be looked into and read again, so it gets `if_piped`.
 */
bool is_log(const char *path, bool if_piped);

enum exit_code infer_from_log(struct job *job, const char *path);

#endif
