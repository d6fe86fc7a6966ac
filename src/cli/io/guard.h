/* Keeps a job's result away from the files that the job reads. */
#ifndef CLI_IO_GUARD_H
#define CLI_IO_GUARD_H

#include "cli/io/output.h"
#include "cli/project/project.h"

#include <sys/stat.h>

struct guard {
    const struct output *result;
    bool is_active; /* the result goes to a regular file that exists */
    struct stat file;
    const char *replaceable; /* the operand, by address, of which the result is a new version */
    bool has_refused;        /* so nothing at all may be written */
};

struct guard guard_for(const struct arguments *arguments, const struct output *result);

/* Whether the result would land in this file, under whatever name. `path` may be "-". */
bool guard_covers(const struct guard *guard, const char *path);

/* Returns false, having said why, if the result would land in this input. */
bool guard_admits(struct guard *guard, const char *path);

/* The same for each operand, and the value of each option that takes a FILE. */
bool guard_admits_arguments(struct guard *guard, const struct arguments *arguments);

/* The same for the project file and all that it names, but for a spec that the command renews. */
bool guard_admits_project(struct guard *guard, const struct project *project);

#endif
