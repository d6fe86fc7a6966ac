/* The text of an output's axis: an expression that may also multiply dims and divide. It is kept as
 * text, since only analyses need its value. */
#ifndef SPEC_FORMULA_H
#define SPEC_FORMULA_H

#include "base/buffer.h"

/* Appends what stands for the `length` bytes of a name. */
typedef void name_writer(void *context, struct buffer *out, const char *name, size_t length);

/* Appends a formula of sound syntax, spaced as in "2*(h // 8) - 1". With `write_name` NULL, the
 * names stay. */
void formula_write(struct buffer *out, const char *text, name_writer *write_name, void *context);

#endif
