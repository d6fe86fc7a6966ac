/* The expression parser. It works on names as they are spelt, and knows nothing of a spec. */
#ifndef SPEC_EXPRESSION_H
#define SPEC_EXPRESSION_H

#include "base/report.h"

enum {
    MAX_EXPRESSION_BYTES = 1024,
    MAX_EXPRESSION_NAMES = MAX_EXPRESSION_BYTES / 2 + 1 /* names are an operator apart */
};

struct expression_term {
    int64_t coefficient; /* never 0 */
    size_t name;         /* an index into `names` */
    struct span blame;   /* the piece of text that last changed its sign */
};

enum syntax_fault {
    SYNTAX_OK,
    SYNTAX_TOO_LONG,
    SYNTAX_NO_OPERAND,
    SYNTAX_NO_OPERATOR,
    SYNTAX_UNCLOSED,
    SYNTAX_LEADING_ZERO
};

/* Large, and filled only as far as the counts say. A span of length 0 is a fault not found. */
struct expression {
    const char *text;
    enum syntax_fault syntax;
    struct span syntax_span;
    struct span non_linear_span; /* the first such operator */
    struct span overflow_span;   /* the first number or operator that overflowed */
    struct span zero_divisor_span;
    bool is_formula; /* it may multiply dims, and divide by "//" */
    bool is_affine;  /* it does neither, so the constant and the terms are its value */

    int64_t constant;
    size_t term_count;
    size_t name_count; /* names that cancel out are counted too */
    struct expression_term terms[MAX_EXPRESSION_NAMES];
    struct span names[MAX_EXPRESSION_NAMES]; /* the first use of each */
};

/* `text` must outlive the expression. */
void expression_parse(struct expression *expression, const char *text);

/* The same for an output's axis. */
void expression_parse_formula(struct expression *expression, const char *text);

/* Whether it parsed, and is linear, increasing in at least one name, and free of overflow. */
bool expression_is_sound(const struct expression *expression);

/* Reports the first fault of an expression that is not sound. `string` is the place of its text.
 * A caller reports a name that does not belong instead, unless the syntax is at fault. */
void expression_report(const struct expression *expression, struct reporter *reporter,
                       struct place string);

/* The first name that is not `root`, or NULL. */
const struct span *expression_foreign_name(const struct expression *expression, const char *root);

#endif
