/* An expression laid out with operands before their users, so that one pass visits each node once.
 */
#ifndef SYMBOLIC_PROGRAM_H
#define SYMBOLIC_PROGRAM_H

#include "symbolic/expr.h"

struct instruction {
    const struct expr *expr;
    uint32_t *operands; /* indexes of earlier instructions */
};

struct program {
    struct instruction *instructions; /* the last is the whole expression */
    size_t count;
    uint32_t *symbols; /* indexes of instructions, oldest symbol first */
    size_t symbol_count;
    union extent *values; /* one for each instruction; a symbol's starts as its range */
};

/* The program lives in `scratch`. Returns false if `e` is NULL, or if memory runs out, which then
 * shows in the algebra's arena. */
bool program_of(struct program *program, const struct expr *e, struct arena *scratch);

/* Works out every value from those of the symbols, and returns the last. */
union extent program_run(struct program *program);

/* The values of `e` wherever `condition` is true. */
union extent extent_given(const struct expr *e, const struct expr *condition);

/* A symbol and what it stands for. */
struct binding {
    const struct expr *symbol;
    const struct expr *value;
};

struct bindings {
    struct binding *items;
    size_t count;
};

/* The value, or NULL. */
const struct expr *bound_value(struct bindings bindings, const struct expr *symbol);

/* Adds or replaces a binding. A failure shows in the algebra's arena. */
void bind_symbol(struct bindings *bindings, const struct expr *symbol, const struct expr *value);

/* Those whose symbol has one of these roles. A failure shows in the algebra's arena. */
struct bindings with_roles(struct bindings bindings, unsigned roles);

/* The bounds of an integer expression where the symbols have these values. */
struct interval expr_evaluate(const struct expr *e, struct bindings point);

#endif
