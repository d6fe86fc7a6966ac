/* The findings on a log, counted by rule and axis in bounded memory. */
#ifndef CLI_COMMANDS_CHECK_SUMMARY_H
#define CLI_COMMANDS_CHECK_SUMMARY_H

#include "base/buffer.h"
#include "base/map.h"

#include <dynshape/findings.h>

/* A zeroed struct is empty. */
struct summary {
    struct arena arena;
    struct map by_key;
    struct buffer key;
    struct group **groups;
    size_t group_count;
    size_t documents;
    size_t refused;
    size_t warnings;
};

/* Adds one document, which follows `lines_before` lines. Returns false if memory runs out. */
bool summary_add(struct summary *summary, const dynshape_findings *findings, size_t lines_before,
                 bool is_refused);

/* Errors come first, then the greater count, then the earlier group. */
void summary_write(struct summary *summary, struct buffer *out, bool as_json);

void summary_free(struct summary *summary);

#endif
