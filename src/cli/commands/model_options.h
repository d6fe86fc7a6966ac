/* What the commands that take a model share. */
#ifndef CLI_COMMANDS_MODEL_OPTIONS_H
#define CLI_COMMANDS_MODEL_OPTIONS_H

#include "cli/job.h"

#include <dynshape/verify.h>

extern const struct option names_option;

/* Reads --names. `*names` is NULL if that is not given. Returns false having
 * said why. */
bool job_read_names(struct job *job, const char *const **names, size_t *count);

/* The file for the library to open, where `path` may be "-" or NULL. */
const char *model_file(const char *path);

/* As job_report, after a call that opened the model at `path`. */
enum exit_code job_report_on_model(struct job *job, const char *path, dynshape_status status);

/* dynshape_model_open, where `path` may be "-". */
dynshape_status open_model_operand(const char *path, dynshape_findings *findings,
                                   dynshape_model **model);

/* The operands MODEL [SPEC], with their options. Start from {0}, and end with free_model_operands.
 */
struct model_operands {
    dynshape_verify_options options;
    dynshape_model *model;
    dynshape_spec *spec; /* without SPEC, the one that the model declares */
};

/* Starts `options` from --names. Returns false having said why. */
bool job_read_verify_options(struct job *job, dynshape_verify_options *options);

/* Loads --ops, the model and its spec, applies --dim, and prints the findings. */
enum exit_code job_load_model_operands(struct job *job, struct model_operands *operands);
void free_model_operands(struct model_operands *operands);

#endif
