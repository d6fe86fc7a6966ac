/* Dim names: Python identifiers. */
#ifndef SPEC_IDENTIFIER_H
#define SPEC_IDENTIFIER_H

#include "base/buffer.h"

/* The length in bytes of the identifier that `text` begins with; 0 if none. */
size_t identifier_length(const char *text);

bool is_identifier(const char *text);

/* Appends an identifier that resembles `text`: "batch size" becomes "batch_size". */
void make_identifier(struct buffer *out, const char *text);

/* Whether PyTorch's loader would take the name for something of Python's or sympy's. */
bool is_reserved_name(const char *name);

/* Whether every Python that PyTorch runs on knows all the characters of an identifier. */
bool is_portable_name(const char *name);

#endif
