/* Writing JSON text. cJSON's printer is not used: it rounds integers and has one layout. */
#ifndef JSON_WRITE_H
#define JSON_WRITE_H

#include "base/buffer.h"

/* In quotes. Bytes that are not UTF-8 become U+FFFD, and what is unprintable is escaped. */
void json_write_string(struct buffer *out, const char *text);

/* The string, a colon and a space. */
void json_write_key(struct buffer *out, const char *key);

/* A line break and the indentation of `depth` levels. */
void json_write_break(struct buffer *out, size_t depth);

#endif
