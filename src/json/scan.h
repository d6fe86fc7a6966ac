/* A strict pass over JSON text (RFC 8259), which cJSON alone would read leniently. */
#ifndef JSON_SCAN_H
#define JSON_SCAN_H

#include "json/source.h"

struct scan {
    struct buffer offsets; /* a uint32_t for each value, in document order */
    struct buffer patched; /* the text with what cJSON would misread replaced */
};

/* Returns whether the reporter's source is well-formed and nests at most `max_depth` deep. The
 * caller frees both buffers. */
bool json_scan(struct reporter *reporter, size_t max_depth, struct scan *scan);

/* Printable ASCII but the quote and the backslash. Letters are the common case, so they go first.
 */
static inline bool is_plain_in_string(char byte) {
    const signed char value = (signed char)byte;
    return value > '\\' || (value >= ' ' && value != '"' && value != '\\');
}

#endif
