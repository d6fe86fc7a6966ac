/* What the commands that take a model share. */
#ifndef CLI_COMMANDS_MODEL_OPTIONS_H
#define CLI_COMMANDS_MODEL_OPTIONS_H

#include "cli/job.h"

extern const struct option names_option;

/* Reads --names, or an option like it. `*names` is NULL if that is not given. Returns false having
 * said why. */
bool job_read_names(struct job *job, const struct option *option, const char *const **names,
                    size_t *count);

/* The file for the library to open, where `path` may be "-" or NULL. */
const char *model_file(const char *path);

/* As job_report, after a call that opened the model at `path`. */
enum exit_code job_report_on_model(struct job *job, const char *path, dynshape_status status);

#endif
