#include "import/ranges.h"

#include "spec/affine.h"
#include "symbolic/substitute.h"

struct interval sizes_in(const struct stored_range *stored) {
    struct interval sizes = interval_intersect(stored->range, EVERY_SIZE);
    /* Older releases of PyTorch store the largest size where they mean no bound. */
    sizes.high = sizes.high >= AFFINE_MAX ? NO_UPPER_BOUND : sizes.high;
    return sizes;
}

static enum range_fault take_own_range(struct symbol *symbol, const struct stored_range *stored) {
    const struct interval sizes = sizes_in(stored);
    if (interval_is_empty(stored->range)) {
        return RANGE_EMPTY;
    }
    if (interval_is_empty(sizes)) {
        symbol->own_range = stored; /* wholly below 0: of an integer's values, and not of a size */
        return RANGE_OK;
    }
    if (symbol->has_range &&
        (sizes.low != symbol->stated.low || sizes.high != symbol->stated.high)) {
        return RANGE_IS_SECOND;
    }
    symbol->own_range = stored;
    symbol->has_range = true;
    symbol->stated = sizes;
    return RANGE_OK;
}

/* Ranges intersect, except that PyTorch may raise a root's stored minimum to 2 while its derived
 * dim keeps the true one. */
static enum range_fault take_derived_range(const struct model *model, struct symbol *symbol,
                                           const struct stored_range *stored) {
    const struct interval implied =
        interval_intersect(symbol_preimage(stored->of.size, sizes_in(stored)), EVERY_SIZE);
    struct interval *range = &symbol->stated;
    if (implied.low == NO_UPPER_BOUND || implied.low > range->high) {
        return RANGE_UNMET;
    }
    if (implied.low > assumed_min(model) && implied.low > symbol->derived_min) {
        symbol->derived_min = implied.low;
    }
    if (!symbol->has_range || (model->has_torch_ranges && implied.low < range->low)) {
        range->low = implied.low;
    }
    if (range->low < symbol->derived_min) {
        range->low = symbol->derived_min;
    }
    symbol->has_range = true;
    if (implied.high < range->low) {
        return RANGE_UNMET;
    }
    range->high = interval_intersect(*range, implied).high;
    return RANGE_OK;
}

static void take_stored_ranges(struct symbols *symbols) {
    const struct model *model = symbols->importer->model;
    for (size_t i = 0; i < model->range_count; i++) {
        const struct stored_range *stored = &model->ranges[i];
        if (is_own_range(stored)) {
            symbols->range_faults[i] = take_own_range(symbols->by_id[stored->of.size->id], stored);
        }
    }
    for (size_t i = 0; i < model->range_count; i++) {
        const struct stored_range *stored = &model->ranges[i];
        const struct expr *of = stored->of.size;
        const bool is_of_values = model->has_torch_ranges && stored->range.high < 0;
        if (of && of->kind == EXPR_SUM && of->count == 1 && is_increasing(of) && !is_of_values) {
            symbols->range_faults[i] =
                take_derived_range(model, symbol_of_term(symbols, of, 0), stored);
        }
    }
}

/* No size is negative or overflows, so narrowing a root to match loses nothing. */
static void keep_axis_a_size(const struct symbols *symbols, const struct expr *size) {
    struct interval *range = &symbol_of_term(symbols, size, 0)->range;
    const struct interval sound = symbol_preimage(size, (struct interval){0, AFFINE_MAX});
    if (interval_holds(*range, sound.low)) {
        range->low = sound.low;
    }
    if (range->high != NO_UPPER_BOUND && interval_holds(*range, sound.high)) {
        range->high = sound.high;
    }
}

/* The spec holds a symbol to its range only where some input gives its value. */
static struct interval allowed_values(const struct symbol *symbol) {
    if (symbol->is_determined || symbol->is_in_integer) {
        return symbol->range;
    }
    const bool is_computed = !symbol->uses && symbol->own_range;
    return is_computed ? symbol->own_range->range : expr_bounds(symbol->expr);
}

void bound_symbols(struct symbols *symbols) {
    struct model *model = symbols->importer->model;
    take_stored_ranges(symbols);
    for (size_t i = 0; i < model->symbol_count; i++) {
        symbols->all[i].range = symbols->all[i].stated;
    }
    for (size_t i = 0; i < symbols->leaf_count; i++) {
        const struct value *value = symbols->leaves[i]->value;
        for (size_t j = 0; j < axis_count(value); j++) {
            const struct expr *size = value->axes[j].size;
            if (is_increasing(size) && term_count(size) == 1) {
                keep_axis_a_size(symbols, size);
            }
        }
    }
}

static const struct expr *symbol_in_spec(void *context, const struct expr *expr) {
    const struct symbols *symbols = context;
    struct symbol *symbol = symbols->by_id[expr->id];
    if (!symbol->in_spec) {
        symbol->in_spec = expr_symbol(expr->algebra, expr->name, ROLE_DIM, allowed_values(symbol));
    }
    return symbol->in_spec;
}

const struct expr *expr_in_spec(const struct symbols *symbols, const struct expr *e) {
    return expr_rewrite(e, symbol_in_spec, (void *)symbols);
}

bool least_value(const struct symbols *symbols, const struct expr *e, int64_t floor,
                 int64_t *value) {
    struct affine_total total = {0};
    for (size_t i = 0; i < term_count(e); i++) {
        const int64_t low = symbol_of_term(symbols, e, i)->range.low;
        affine_total_add(&total, term_of(e, i).coefficient, low < floor ? floor : low);
    }
    return affine_total_finish(total, constant_of(e), value);
}

bool greatest_value(const struct symbols *symbols, const struct expr *e, int64_t *value) {
    struct affine_total total = {0};
    for (size_t i = 0; i < term_count(e); i++) {
        affine_total_add(&total, term_of(e, i).coefficient,
                         symbol_of_term(symbols, e, i)->range.high);
    }
    return affine_total_finish(total, constant_of(e), value);
}
