/* The rules for one expression, in a list or on an axis. Each reports what it finds. */
#ifndef SPEC_VALIDATE_EXPRESSIONS_H
#define SPEC_VALIDATE_EXPRESSIONS_H

#include "spec/expression.h"
#include "spec/validator.h"

/* An expression over the spec's dims. Its canonical text is in the validator's buffer. */
struct resolved {
    struct affine form; /* has no terms if the expression has no value */
    dynshape_term terms[MAX_EXPRESSION_NAMES];
};

/* Returns whether the text is sound where it stands, apart from its range. */
bool resolve_expression(struct validator *validator, const struct site *site, const char *text,
                        struct resolved *resolved);

bool check_expression_range(struct validator *validator, const struct site *site, const char *text,
                            const struct affine *form);

/* Compares `text` with the canonical spelling of the expression that was resolved last. */
void check_expression_spelling(struct validator *validator, const struct site *site,
                               const char *text);

#endif
