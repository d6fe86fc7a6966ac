/* Python identifiers, which name dims and symbols. */
#ifndef BASE_IDENTIFIER_H
#define BASE_IDENTIFIER_H

#include "base/buffer.h"

/* The length in bytes of the identifier that `text` begins with; 0 if none. */
size_t identifier_length(const char *text);

bool is_identifier(const char *text);

/* Appends an identifier that resembles `text`: "batch size" becomes "batch_size". */
void make_identifier(struct buffer *out, const char *text);

#endif
