/* Users' text made safe to put in a message: escaped, and clipped to a fixed length. */
#ifndef BASE_QUOTE_H
#define BASE_QUOTE_H

#include <stddef.h>

enum { QUOTE_BYTES = 128 };

/* Returned by value, so `quote(name).text` lasts for the rest of the full expression. */
struct quoted {
    char text[QUOTE_BYTES];
};

/* In double quotes, with JSON's escapes. */
struct quoted quote(const char *text);
struct quoted quote_span(const char *text, size_t length);

/* Without quotes: only what is unprintable is escaped. */
struct quoted escaped(const char *text);
struct quoted escaped_span(const char *text, size_t length);

#endif
