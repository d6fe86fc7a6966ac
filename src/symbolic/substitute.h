/* Putting expressions in the place of symbols. */
#ifndef SYMBOLIC_SUBSTITUTE_H
#define SYMBOLIC_SUBSTITUTE_H

#include "symbolic/program.h"

/* What stands for a symbol: the symbol itself to leave it, NULL if that is not known. */
typedef const struct expr *symbol_map(void *context, const struct expr *symbol);

/* The result is in normal form again. It means what `e` does wherever each value lies in the range
 * of the symbol that it replaces. */
const struct expr *expr_rewrite(const struct expr *e, symbol_map *map, void *context);

/* The same into another algebra, to which the values of `map` belong. */
const struct expr *expr_translate(const struct expr *e, struct algebra *target, symbol_map *map,
                                  void *context);

const struct expr *expr_substitute(const struct expr *e, struct bindings bindings);
const struct expr *expr_replace(const struct expr *e, const struct expr *symbol,
                                const struct expr *value);

/* How an expression moves as one symbol rises and the others stay. These are bits. */
enum trend { TREND_FLAT = 0, TREND_RISES = 1, TREND_FALLS = 2, TREND_ANY = 3 };

/* TREND_FLAT means that the symbol is not in it. */
enum trend expr_trend(const struct expr *e, const struct expr *symbol);

#endif
