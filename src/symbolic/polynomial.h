/* Sums of products, for the files that take them apart. */
#ifndef SYMBOLIC_POLYNOMIAL_H
#define SYMBOLIC_POLYNOMIAL_H

#include "symbolic/node.h"

/* `terms` are distinct and in order of id. */
const struct expr *sum_of_terms(struct algebra *algebra, const struct term *terms, size_t count,
                                int64_t constant);

/* a + factor*b */
const struct expr *add_multiple_of(const struct expr *a, int64_t factor, const struct expr *b);

/* The greatest common divisor of the coefficients, the constant aside; 0 if there is none. */
int64_t coefficient_divisor(const struct expr *e);

/* With each coefficient over `divisor`, which divides them all, and the constant rounded down. */
const struct expr *divide_coefficients(const struct expr *e, int64_t divisor);

/* Whether `factor`, which is no sum or product, is a factor of each term, and there is no constant.
 */
bool has_factor(const struct expr *e, const struct expr *factor);
const struct expr *without_factor(const struct expr *e, const struct expr *factor);

/* The polynomial q for which a = q*b, or NULL if there is none. */
const struct expr *exact_quotient(const struct expr *a, const struct expr *b);

#endif
