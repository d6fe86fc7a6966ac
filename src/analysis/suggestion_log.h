/* Finds and reads PyTorch's "Suggested fixes" in a log. It knows nothing of a spec. */
#ifndef ANALYSIS_SUGGESTION_LOG_H
#define ANALYSIS_SUGGESTION_LOG_H

#include "base/report.h"

enum { BOUND_OMITTED = -1 };

/* scale*name + offset with scale > 0, or the size `offset` if `name` is NULL. */
struct suggestion_side {
    const char *name;
    int64_t scale;
    int64_t offset;
};

/* `left = right`, or `left = Dim('left', min=, max=)`. The left side always has a name. */
struct torch_suggestion {
    const char *text;
    struct place place;
    struct suggestion_side left;
    struct suggestion_side right;
    bool is_range;
    int64_t min; /* or BOUND_OMITTED */
    int64_t max;
};

struct suggestion_list {
    struct torch_suggestion *items; /* in the log's order, without repeats */
    size_t count;
};

/* Reads the reporter's source. Reports each unreadable suggestion, and a log that has none. */
struct suggestion_list read_suggestions(struct reporter *reporter, struct arena *arena);

#endif
