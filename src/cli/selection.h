/* Rule names on the command line and in the project file. */
#ifndef CLI_SELECTION_H
#define CLI_SELECTION_H

#include "base/rules.h"
#include "cli/project/project.h"

#include <dynshape/findings.h>

/* Adds the warnings that --select, --ignore and the project leave out. Returns false, having said
 * why, on a mistake. */
bool choose_ignored_warnings(const struct arguments *arguments, const struct project *project,
                             struct arena *arena, rule_set *warnings);

/* Also ignores what the project's "per-file-ignores" lists for this file. */
dynshape_status ignore_for_file(dynshape_findings *findings, const struct project *project,
                                const char *path);

bool begins_a_rule(const char *prefix, dynshape_severity severity);

/* The name of the rule that is nearest to `word`, or NULL. */
const char *nearest_rule(const char *word);

#endif
