/* UTF-8, a code point at a time. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/buffer.h"

/* How names hold U+0000, so that they stay C strings. */
#define UTF8_ENCODED_NUL "\xC0\x80"

enum { UTF8_REPLACEMENT = 0xFFFD };

struct code_point {
    uint32_t value; /* UTF8_REPLACEMENT if not valid */
    uint8_t length; /* in bytes; 1 if not valid */
    bool valid;
};

struct code_point_range {
    uint32_t first;
    uint32_t last;
};

/* Decodes strictly from `available` bytes, at least one. */
struct code_point utf8_decode(const char *text, size_t available);

/* The same, but UTF8_ENCODED_NUL is U+0000. */
struct code_point utf8_decode_name(const char *text, size_t available);

bool utf8_is_valid_name(const char *text);

void utf8_append(struct buffer *buffer, uint32_t value);

/* `ranges` is sorted and disjoint. */
bool code_point_in(uint32_t value, const struct code_point_range *ranges, size_t count);

/* Whether printing it raw could move a cursor, reorder a line or hide a difference. */
bool code_point_is_unprintable(uint32_t value);

static inline bool utf8_is_continuation(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static inline bool is_high_surrogate(uint32_t unit) {
    return unit >= 0xD800 && unit <= 0xDBFF;
}

static inline bool is_low_surrogate(uint32_t unit) {
    return unit >= 0xDC00 && unit <= 0xDFFF;
}

#endif
