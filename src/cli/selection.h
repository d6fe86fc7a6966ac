/* Rule names on the command line and in the project file. */
#ifndef CLI_SELECTION_H
#define CLI_SELECTION_H

#include "cli/project/project.h"

#include <dynshape/findings.h>

/* The names of the warnings that --select, --ignore and the project leave out, ending in NULL.
 * Returns NULL, having said why, on a mistake. */
const char **choose_ignored_warnings(const struct arguments *arguments,
                                     const struct project *project, struct arena *arena);

/* Ignores the warnings of those names, and none whose name merely begins with one of them. */
dynshape_status ignore_exactly(dynshape_findings *findings, const char **names);

/* Also ignores what the project's "per-file-ignores" lists for this file. */
dynshape_status ignore_for_file(dynshape_findings *findings, const struct project *project,
                                const char *path);

bool begins_a_rule(const char *prefix, dynshape_severity severity);

/* The name of the rule that is nearest to `word`, or NULL. */
const char *nearest_rule(const char *word);

#endif
