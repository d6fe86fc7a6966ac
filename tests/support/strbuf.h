/* Text that grows. Start from {0}, and free `bytes`, which is terminated after any call. */
#ifndef SUPPORT_STRBUF_H
#define SUPPORT_STRBUF_H

#include <stddef.h>

struct strbuf {
    char *bytes;
    size_t length;
    size_t capacity;
};

void strbuf_append(struct strbuf *text, const char *bytes, size_t length);
void strbuf_repeat(struct strbuf *text, const char *piece, size_t count);

#if defined(__GNUC__)
__attribute__((format(printf, 2, 3)))
#endif
void strbuf_printf(struct strbuf *text, const char *format, ...);

/* Appends the whole file, or fails the test. */
void strbuf_read_file(struct strbuf *text, const char *path);

#endif
