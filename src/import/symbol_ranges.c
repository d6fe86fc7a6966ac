/* Works out the range of each symbol from the ranges that a source stores. */
#include "import/symbols.h"
#include "spec/expression.h"

/* PyTorch reasons as if no dynamic size were below this. */
enum { TORCH_ASSUMED_MIN = 2 };

static int64_t upper_end(dynshape_range range) {
    return range.max == DYNSHAPE_UNBOUNDED ? INT64_MAX : range.max;
}

static struct affine form_of(const dynshape_term *term, int64_t constant) {
    return (struct affine){term, 1, constant};
}

/* The least root at which a*root + b reaches `size`. */
static int64_t least_root(int64_t a, int64_t b, int64_t size) {
    const dynshape_term term = {a, 0};
    const struct affine form = form_of(&term, b);
    struct affine_solution solution;
    if (!affine_solve(&form, size, &solution)) {
        return size < b ? 0 : INT64_MAX;
    }
    return solution.root + (solution.remainder && solution.root < INT64_MAX);
}

/* Lowers the symbol's max until a*symbol + b is at most `size`. Returns false, and leaves it, if
 * that would take it below its min. */
static bool cap(struct symbol *symbol, int64_t a, int64_t b, int64_t size) {
    const dynshape_term term = {a, 0};
    const struct affine form = form_of(&term, b);
    struct affine_solution solution;
    if (!affine_solve(&form, size, &solution)) {
        return size >= b;
    }
    if (solution.root < upper_end(symbol->range) && solution.root >= symbol->range.min) {
        symbol->range.max = solution.root;
    }
    return solution.root >= symbol->range.min;
}

/* A minimum up to this says nothing about the model. */
static int64_t assumed_min(const struct importer *importer) {
    return importer->has_torch_ranges ? TORCH_ASSUMED_MIN : 0;
}

static void store_root_range(struct reporter *reporter, struct symbol *symbol,
                             dynshape_range range) {
    if (range.min > upper_end(range)) {
        report(reporter, RULE_BAD_MODEL, at_origin(0), "%s has the empty range %s",
               quote(symbol->text).text, range_text(range).text);
    } else if (symbol->has_stored_range &&
               (range.min != symbol->range.min || range.max != symbol->range.max)) {
        report(reporter, RULE_BAD_MODEL, at_origin(0), "%s has two ranges, %s and %s",
               quote(symbol->text).text, range_text(symbol->range).text, range_text(range).text);
        report_help(reporter, "give the two axes one range, or different names");
    } else {
        symbol->range = range;
        symbol->root_min = range.min;
        symbol->has_stored_range = true;
    }
}

/* PyTorch may raise a root's stored minimum to 2 while its derived dim keeps the true range.
 * Returns false if no value of the root is in that range. */
static bool store_derived_range(const struct importer *importer, struct symbol *symbol, int64_t a,
                                int64_t b, dynshape_range range) {
    const int64_t implied = least_root(a, b, range.min);
    if (implied == INT64_MAX || implied > upper_end(symbol->range)) {
        return false;
    }
    if (implied > assumed_min(importer) && implied > symbol->derived_min) {
        symbol->derived_min = implied;
    }
    if (!symbol->has_stored_range || (importer->has_torch_ranges && implied < symbol->range.min)) {
        symbol->range.min = implied;
    }
    if (symbol->range.min < symbol->derived_min) {
        symbol->range.min = symbol->derived_min;
    }
    symbol->has_stored_range = true;
    return range.max == DYNSHAPE_UNBOUNDED || cap(symbol, a, b, range.max);
}

static void warn_if_lowered(const struct importer *importer, const struct symbol *symbol) {
    if (symbol->range.min < symbol->root_min && symbol->root_min > assumed_min(importer)) {
        report(importer->reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the min of %s is %lld, and becomes %lld, which a dim derived from it allows",
               quote(symbol->name).text, (long long)symbol->root_min, (long long)symbol->range.min);
        report_help(importer->reporter, "raise it again if the model refuses the smaller sizes");
    }
}

/* Returns false if the value exceeds int64_t. */
static bool end_of(const struct source_axis *axis, bool is_upper, int64_t floor, int64_t *end) {
    struct affine_total total = {0};
    for (size_t i = 0; i < axis->term_count; i++) {
        const dynshape_range range = axis->terms[i].symbol->range;
        const int64_t value = is_upper ? upper_end(range) : range.min;
        affine_total_add(&total, axis->terms[i].coefficient, value < floor ? floor : value);
    }
    return affine_total_finish(total, axis->constant, end);
}

static void warn_if_sum_is_narrower(const struct importer *importer, const struct source_axis *sum,
                                    dynshape_range range) {
    struct reporter *reporter = importer->reporter;
    int64_t min = 0;
    int64_t max = 0;
    if ((end_of(sum, false, assumed_min(importer), &min) && range.min > min) ||
        (range.max != DYNSHAPE_UNBOUNDED && (!end_of(sum, true, 0, &max) || range.max < max))) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the source keeps %s within %s, but a sum takes its range from its dims",
               quote(sum->text).text, range_text(range).text);
        report_help(reporter, "narrow the ranges of those dims if the model must not see more");
    }
}

static void store_expression_range(struct symbols *symbols, const struct stored_range *stored) {
    struct expression expression;
    expression_parse(&expression, stored->expression);
    if (!expression_is_sound(&expression)) {
        return;
    }
    struct symbol_term terms[MAX_EXPRESSION_NAMES];
    for (size_t i = 0; i < expression.term_count; i++) {
        const struct span name = expression.names[expression.terms[i].name];
        terms[i] = (struct symbol_term){
            expression.terms[i].coefficient,
            map_find(&symbols->by_text, stored->expression + name.start, name.length)};
        if (!terms[i].symbol) {
            return;
        }
    }
    if (expression.term_count != 1) {
        const struct source_axis sum = {.text = stored->expression,
                                        .terms = terms,
                                        .term_count = expression.term_count,
                                        .constant = expression.constant};
        warn_if_sum_is_narrower(symbols->importer, &sum, stored->range);
    } else if (!store_derived_range(symbols->importer, terms[0].symbol, terms[0].coefficient,
                                    expression.constant, stored->range)) {
        struct reporter *reporter = symbols->importer->reporter;
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the range %s of %s is left out, because no value of %s meets it",
               range_text(stored->range).text, quote(stored->expression).text,
               quote(terms[0].symbol->text).text);
        report_help(reporter, "make the ranges agree in the source");
    }
}

/* No size is negative or overflows, so narrowing a root to match loses nothing. */
static void keep_axis_in_range(const struct source_axis *axis) {
    struct symbol *symbol = axis->terms[0].symbol;
    const int64_t a = axis->terms[0].coefficient;
    const int64_t least = least_root(a, axis->constant, 0);
    if (least > symbol->range.min && least <= upper_end(symbol->range)) {
        symbol->range.min = least;
    }
    if (symbol->range.max != DYNSHAPE_UNBOUNDED) {
        cap(symbol, a, axis->constant, AFFINE_MAX);
    }
}

static void judge_axis(struct source_axis *axis) {
    bool is_unbounded = false;
    for (size_t i = 0; i < axis->term_count; i++) {
        const struct symbol *symbol = axis->terms[i].symbol;
        is_unbounded |= symbol->range.max == DYNSHAPE_UNBOUNDED;
        if (!symbol->is_determined && !symbol_is_fixed(symbol)) {
            axis->loss = "adds a dim that no other axis gives";
        }
    }
    int64_t min = 0;
    int64_t max = 0;
    if (axis->term_count &&
        (!end_of(axis, false, 0, &min) || min < 0 || min > AFFINE_MAX ||
         (!is_unbounded && (!end_of(axis, true, 0, &max) || max > AFFINE_MAX)))) {
        axis->loss = "can leave the range of sizes";
    }
}

void bound_symbols(struct symbols *symbols) {
    const struct importer *importer = symbols->importer;
    for (size_t i = 0; i < importer->range_count; i++) {
        struct symbol *symbol = map_get(&symbols->by_text, importer->ranges[i].expression);
        if (symbol) {
            store_root_range(importer->reporter, symbol, importer->ranges[i].range);
        }
    }
    for (size_t i = 0; i < importer->range_count; i++) {
        if (!map_get(&symbols->by_text, importer->ranges[i].expression)) {
            store_expression_range(symbols, &importer->ranges[i]);
        }
    }
    for (size_t i = 0; i < symbols->count; i++) {
        const struct symbol *symbol = symbols->all[i];
        warn_if_lowered(importer, symbol);
        if (symbol->range.min == TORCH_ASSUMED_MIN && !symbol_is_fixed(symbol)) {
            report(importer->reporter, RULE_LOSSY_CONVERSION_MINIMUM, at_origin(0),
                   "%s has the min 2, which may be only PyTorch's default",
                   quote(symbol->name).text);
            report_help(importer->reporter, "lower it if the model takes 0 or 1 there");
        }
    }
    for (size_t i = 0; i < symbols->axis_count; i++) {
        if (symbols->axes[i]->term_count == 1) {
            keep_axis_in_range(symbols->axes[i]);
        }
    }
    for (size_t i = 0; i < symbols->axis_count; i++) {
        judge_axis(symbols->axes[i]);
    }
}
