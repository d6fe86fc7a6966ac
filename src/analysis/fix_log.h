/* Finds and reads PyTorch's "Suggested fixes" in a log. It knows nothing of a spec. */
#ifndef ANALYSIS_FIX_LOG_H
#define ANALYSIS_FIX_LOG_H

#include "base/report.h"

enum { BOUND_OMITTED = -1 };

/* a*name + b with a > 0, or the size b if `name` is NULL. */
struct fix_side {
    const char *name;
    int64_t a;
    int64_t b;
};

/* `left = right`, or `left = Dim('left', min=, max=)`. The left side always has a name. */
struct fix {
    const char *text;
    struct place place;
    struct fix_side left;
    struct fix_side right;
    bool is_range;
    int64_t min; /* or BOUND_OMITTED */
    int64_t max;
};

struct fix_list {
    struct fix *items; /* in the log's order, without repeats */
    size_t count;
};

/* Reads the reporter's source. Reports each unreadable fix, and a log that has none. */
struct fix_list read_fixes(struct reporter *reporter, struct arena *arena);

#endif
