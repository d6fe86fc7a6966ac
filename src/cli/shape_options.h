/* Turns --shape NAME=2x3x224 into an inputs document. */
#ifndef CLI_SHAPE_OPTIONS_H
#define CLI_SHAPE_OPTIONS_H

#include "cli/job.h"

extern const struct option shape_option;

/* Inputs for which the spec gives no size need no --shape. Says why if it fails. */
enum exit_code write_given_shapes(struct job *job, const dynshape_spec *spec, struct buffer *out);

#endif
