/* Turns the paths of a command line into a list of files, in a fixed order. */
#ifndef CLI_IO_WALK_H
#define CLI_IO_WALK_H

#include "cli/project/project.h"

struct listed_file {
    const char *path;
    bool is_named;   /* it stands on the command line, so it is read whatever it holds */
    bool is_regular; /* so reading it neither waits nor uses it up */
    int error;       /* an errno if the path could not be looked into, else 0 */
};

struct file_list {
    struct listed_file *files;
    size_t count;
};

/* Operands keep their order, and a folder's .json files are sorted by name. Returns false if
 * memory runs out. */
bool list_files(const struct arguments *arguments, const struct project *project,
                struct arena *arena, struct file_list *list);

#endif
