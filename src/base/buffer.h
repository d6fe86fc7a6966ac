/* Growing text. A zeroed struct is empty. Check `failed` once, after the last append. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/compiler.h"

#include <dynshape/common.h>
#include <stdarg.h>

struct buffer {
    char *bytes; /* terminated, or NULL while nothing has been appended */
    size_t length;
    size_t capacity;
    bool failed; /* out of memory; stays set, and later appends do nothing */
};

void buffer_free(struct buffer *buffer);

/* Makes room for `extra` more bytes and a terminator. */
bool buffer_reserve(struct buffer *buffer, size_t extra);

/* Cuts the text back to `length` bytes and keeps the memory. */
void buffer_truncate(struct buffer *buffer, size_t length);

void buffer_append(struct buffer *buffer, const char *bytes, size_t length);
void buffer_string(struct buffer *buffer, const char *text);
void buffer_char(struct buffer *buffer, char byte);
void buffer_repeat(struct buffer *buffer, char byte, size_t count);
void buffer_integer(struct buffer *buffer, int64_t value);
PRINTF_LIKE(2, 3) void buffer_format(struct buffer *buffer, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vformat(struct buffer *buffer, const char *format, va_list arguments);

/* The text so far; never NULL. */
const char *buffer_text(const struct buffer *buffer);

/* Hands the text to the caller, or reports the failure. Either way the buffer ends up empty. */
dynshape_status buffer_release(struct buffer *buffer, char **text);

#endif
