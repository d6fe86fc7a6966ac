/* Turns --shape options into an inputs document for a spec. */
#ifndef CLI_COMMANDS_SHAPE_OPTIONS_H
#define CLI_COMMANDS_SHAPE_OPTIONS_H

#include "cli/job.h"

extern const struct option shape_option;

/* A null that stands in for an input for which no --shape is given. */
struct gap {
    size_t offset;
    const dynshape_node *node;
};

struct given_shapes {
    struct document document;
    struct gap *gaps; /* in order of offset */
    size_t gap_count;
};

/* Inputs for which the spec gives no size need no --shape. Says why if it fails. */
enum exit_code write_given_shapes(struct job *job, const dynshape_spec *spec,
                                  struct given_shapes *given);

/* Prints the job's findings. Those on gaps become one, which asks for the missing options. */
void print_shape_findings(struct job *job, struct given_shapes *given);

#endif
