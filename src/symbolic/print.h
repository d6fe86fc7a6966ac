/* Expressions as Python, in the form that a person would write. */
#ifndef SYMBOLIC_PRINT_H
#define SYMBOLIC_PRINT_H

#include "base/buffer.h"
#include "symbolic/expr.h"

/* False for NULL, for one with a table, a logarithm or a nameless symbol, and for one too long to
 * read. */
bool expr_is_printable(const struct expr *e);

/* Appends the expression, or "?" if it is not printable. Names are appended as they are. */
void expr_write(struct buffer *out, const struct expr *e);

#endif
