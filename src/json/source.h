/* A document's text, and the positions in it that findings refer to. */
#ifndef JSON_SOURCE_H
#define JSON_SOURCE_H

#include "base/report.h"

/* Gives the reporter its source: the name it has, and `bytes` as UTF-8, both kept in `arena`.
 * Reports a size over `limit`, which is below 1 GiB, and an unusual encoding. Returns whether
 * there is text to parse. */
bool source_open(struct reporter *reporter, struct arena *arena, const char *bytes, size_t length,
                 size_t limit);

/* Works out the position of each finding, then does what reporter_finish does. */
dynshape_status source_finish(struct reporter *reporter);

static inline origin_t origin_of_offset(size_t offset) {
    return (origin_t)(offset + 1);
}

static inline size_t offset_of_origin(origin_t origin) {
    return origin - 1;
}

static inline struct place at_bytes(size_t offset, size_t length) {
    return (struct place){origin_of_offset(offset), EXTENT_BYTES, {0, (uint32_t)length}};
}

/* For well-formed JSON only: the length of the scalar or bracket at `token`, and the offset of the
 * key of the value at `offset`. */
size_t token_length(const char *token);
size_t key_offset(const char *text, size_t offset);

static inline bool is_json_space(char byte) {
    return (unsigned char)byte <= ' ' &&
           (byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t');
}

#endif
