/* Random expressions, each with its values at every point of a small box. The values are worked out
 * with C's own arithmetic, so they owe nothing to the normal form. */
#ifndef SUPPORT_RANDOM_EXPR_H
#define SUPPORT_RANDOM_EXPR_H

#include "support/prng.h"
#include "symbolic/program.h"

enum { BOX_SYMBOLS = 3, BOX_SIDE = 6, BOX_POINTS = BOX_SIDE * BOX_SIDE * BOX_SIDE };

/* Symbols named a, b and c. */
struct expr_box {
    struct arena arena;
    struct algebra algebra;
    struct prng prng;
    const struct expr *symbols[BOX_SYMBOLS];
    int64_t lows[BOX_SYMBOLS];
};

struct sampled_expr {
    const struct expr *expr; /* NULL if it could not be built */
    double
        values[BOX_POINTS]; /* NaN where a divisor is 0, or an integer is too large for a double */
};

/* End with arena_free(&box->arena). */
void expr_box_start(struct expr_box *box, uint64_t seed);

/* `items` has room for BOX_SYMBOLS. */
struct bindings expr_box_point(struct expr_box *box, size_t point, struct binding *items);

void random_integer_expr(struct expr_box *box, size_t depth, struct sampled_expr *result);
void random_condition(struct expr_box *box, size_t depth, struct sampled_expr *result);

/* For struct expr_reader. `context` is an array of symbols that ends in NULL. */
const struct expr *read_letter(void *context, const char **cursor);

#endif
