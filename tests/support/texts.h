/* Ways to fill a buffer that only tests need. */
#ifndef SUPPORT_TEXTS_H
#define SUPPORT_TEXTS_H

#include "base/buffer.h"

void append_copies(struct buffer *text, const char *piece, size_t count);

/* Appends the whole file, or fails the test. */
void append_file(struct buffer *text, const char *path);

#endif
