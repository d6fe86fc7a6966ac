/* Reads expressions as Python writes them, and as sympy's srepr does. Nothing is run as code. */
#ifndef SYMBOLIC_PARSE_H
#define SYMBOLIC_PARSE_H

#include "symbolic/expr.h"

struct expr_reader {
    struct algebra *algebra;

    /* Reads the name at `*cursor` with whatever belongs to it, such as `L['x'].size()[0]`, moves
     * past it and returns its value; NULL if it is not known. In srepr a quote follows the name. */
    const struct expr *(*read_name)(void *context, const char **cursor);
    void *context;

    /* Set by each parse: where this is true, no divisor in the text is 0. Elsewhere Python may
     * raise, and the result, in which divisors may have cancelled, says nothing. */
    const struct expr *is_defined;
};

/* Each returns NULL unless all of the text is understood and can be represented. */
const struct expr *parse_python(struct expr_reader *reader, const char *text);
const struct expr *parse_srepr(struct expr_reader *reader, const char *text);

/* For the two parsers. */
enum { MAX_PARSE_DEPTH = 64 };

/* Reads an integer or a float, with an optional "-". */
const struct expr *take_number(struct algebra *algebra, const char **cursor);

/* As number_apply, and notes a divisor in `is_defined`. */
const struct expr *apply_read_operator(struct expr_reader *reader, enum number_operator operation,
                                       const struct expr *a, const struct expr *b);

#endif
