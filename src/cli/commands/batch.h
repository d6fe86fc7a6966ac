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
    bool is_clean; /* it has no finding, and only its names are set; see BATCH_READS_FINDINGS */
};

enum batch_use {
    BATCH_READS_FINDINGS, /* the handler needs no more of a file that has none */
    BATCH_READS_SPECS,
    BATCH_REWRITES /* files that are not regular are refused unread */
};

typedef enum exit_code file_handler(struct job *job, struct loaded_file *file, void *context);

/* Calls `handle` for each spec, in a fixed order. A file that cannot be read is reported and stops
 * nothing. Returns the worst exit code; finding no spec at all is trouble. */
enum exit_code for_each_spec(struct job *job, enum batch_use use, file_handler *handle,
                             void *context);

#endif
