/* Rule names on the command line. */
#ifndef CLI_SELECTION_H
#define CLI_SELECTION_H

#include "cli/command.h"

#include <dynshape/findings.h>

/* The names of the warnings that --select and --ignore leave out, ending in NULL. Returns NULL,
 * having said why, on a mistake. */
const char **choose_ignored_warnings(const struct arguments *arguments, struct arena *arena);

/* Ignores the warnings of those names, and none whose name merely begins with one of them. */
dynshape_status ignore_exactly(dynshape_findings *findings, const char **names);

/* The name of the rule that is nearest to `word`, or NULL. */
const char *nearest_rule(const char *word);

#endif
