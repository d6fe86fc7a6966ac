/* Finds PyTorch's "Suggested fixes" among the other lines of a log. */
#ifndef ANALYSIS_REFINE_SUGGESTION_LOG_H
#define ANALYSIS_REFINE_SUGGESTION_LOG_H

#include "analysis/refine/suggestion.h"

#include <dynshape/spec.h>

struct suggestion_list {
    struct torch_suggestion *items; /* in the log's order, without repeats */
    size_t count;
};

/* Reads the reporter's source, and returns the usable suggestions. Reports those that cannot be
 * applied, and a log that has none. The dims of `spec` tell a suggestion from other output. */
struct suggestion_list read_suggestions(struct reporter *reporter, struct arena *arena,
                                        const dynshape_spec *spec);

#endif
