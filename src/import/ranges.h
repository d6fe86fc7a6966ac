/* Works out the range of each symbol from the ranges that a model stores. */
#ifndef IMPORT_RANGES_H
#define IMPORT_RANGES_H

#include "import/symbols.h"

/* PyTorch reasons as if no dynamic size were below this. */
enum { TORCH_ASSUMED_MIN = 2 };

/* A stored minimum up to this says nothing about the model. */
static inline int64_t assumed_min(const struct model *model) {
    return model->has_torch_ranges ? TORCH_ASSUMED_MIN : 0;
}

/* Whether it is the range of one symbol, not of an expression. */
static inline bool is_own_range(const struct stored_range *stored) {
    return stored->of.size && stored->of.size->kind == EXPR_SYMBOL;
}

/* The sizes in a stored range, which may be one of values. */
struct interval sizes_in(const struct stored_range *stored);

/* Notes faults in `range_faults`, and reports nothing. */
void bound_symbols(struct symbols *symbols);

/* The expression over what the spec allows, in normal form. NULL stays NULL. */
const struct expr *expr_in_spec(const struct symbols *symbols, const struct expr *e);

/* The ends of an increasing expression, the first with no symbol below `floor`. Each returns false
 * if the value exceeds int64_t. */
bool least_value(const struct symbols *symbols, const struct expr *e, int64_t floor,
                 int64_t *value);
bool greatest_value(const struct symbols *symbols, const struct expr *e, int64_t *value);

#endif
