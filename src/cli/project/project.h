/* The project file: settings and models for everything under its folder. */
#ifndef CLI_PROJECT_PROJECT_H
#define CLI_PROJECT_PROJECT_H

#include "cli/io/document.h"

#include <dynshape/findings.h>

#define PROJECT_FILE ".dynshape.json"

/* Paths that open from the working folder. `spec` and `ops` may be NULL. */
struct project_model {
    const char *model;
    const char *spec;
    const char *ops;
};

struct file_ignores {
    const char *glob;
    const char **prefixes;
};

/* A zeroed struct is no project. Lists of strings end in NULL, and are NULL if the key is absent.
 */
struct project {
    const char *path;           /* from the working folder */
    const char *folder;         /* absolute, with a final slash */
    const char *working_folder; /* likewise */
    struct document document;

    const char **select;
    const char **ignore;
    const char **exclude;
    struct file_ignores *file_ignores;
    size_t file_ignores_count;
    struct project_model *models;
    size_t model_count;
};

/* Looks from the working folder upward, and sets the path and folders if there is a file. Returns
 * false if memory runs out. */
bool project_find(struct project *project, struct arena *arena);

/* Fills in the rest from `project->document`. What is sound in a faulty file is kept. */
dynshape_status project_parse(struct project *project, struct arena *arena,
                              dynshape_findings *findings);

bool has_project_name(const char *path);

/* Whether a glob of the project matches the path itself, or with `or_folder` one that holds it. */
bool project_glob_matches(const struct project *project, const char *glob, const char *path,
                          bool or_folder);

#endif
