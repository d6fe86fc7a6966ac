/* How text is shown on a terminal. */
#ifndef BASE_WIDTH_H
#define BASE_WIDTH_H

#include "base/buffer.h"

/* Appends `length` bytes with each tab as spaces and anything unprintable as an escape. Returns the
 * columns that they take. `out` may be NULL, to measure only. */
size_t write_for_display(struct buffer *out, const char *text, size_t length);

#endif
