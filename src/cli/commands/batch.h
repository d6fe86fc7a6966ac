/* Loads each spec under the paths of a command line, for the commands that take many. */
#ifndef CLI_COMMANDS_BATCH_H
#define CLI_COMMANDS_BATCH_H

#include "cli/job.h"

struct loaded_file {
    const char *path;
    struct document document;
    dynshape_findings *findings;
    dynshape_spec *spec; /* NULL if it has errors, or is a project file */
    bool is_project;     /* only a named file can be */
};

typedef enum exit_code file_handler(struct job *job, struct loaded_file *file, void *context);

/* Calls `handle` for each spec, in a fixed order. A file that cannot be read is reported and stops
 * nothing. Returns the worst exit code; finding no spec at all is trouble. If the handler
 * `rewrites` files, those that are not regular are refused unread. */
enum exit_code for_each_spec(struct job *job, bool rewrites, file_handler *handle, void *context);

#endif
