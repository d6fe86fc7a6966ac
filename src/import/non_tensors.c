#include "import/non_tensors.h"

#include "import/ranges.h"

#include <inttypes.h>

/* The values of an increasing expression, where each symbol keeps to `range_of` it. */
static struct interval values_of(const struct symbols *symbols, const struct expr *e,
                                 struct interval (*range_of)(const struct symbol *symbol)) {
    struct interval values = interval_point(constant_of(e));
    for (size_t i = 0; i < term_count(e); i++) {
        values = interval_add(values, interval_multiply(interval_point(term_of(e, i).coefficient),
                                                        range_of(symbol_of_term(symbols, e, i))));
    }
    return values;
}

static struct interval range_from_zero(const struct symbol *symbol) {
    return symbol->stated;
}

static struct interval range_as_stored(const struct symbol *symbol) {
    const bool goes_below_zero = symbol->own_range && symbol->own_range->range.low < 0;
    return goes_below_zero ? symbol->own_range->range : symbol->stated;
}

struct interval integer_bounds(const struct symbols *symbols, const struct value *integer) {
    const struct expr *value = integer->axes[0].size;
    if (!is_increasing(value)) {
        return EVERY_SIZE;
    }
    const struct interval bounds =
        interval_intersect(values_of(symbols, value, range_from_zero), EVERY_SIZE);
    return interval_is_empty(bounds) ? EVERY_SIZE : bounds;
}

static void warn_if_negative(const struct symbols *symbols, const struct argument *leaf) {
    struct reporter *reporter = symbols->importer->reporter;
    const struct expr *value = leaf->value->axes[0].size;
    if (!is_increasing(value) || term_count(value) != 1) {
        return;
    }
    const int64_t low = values_of(symbols, value, range_as_stored).low;
    if (low >= 0) {
        return;
    }
    if (low == NO_LOWER_BOUND) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the integer %s has no min, but a spec's integers start at 0",
               argument_name(leaf).text);
    } else {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the integer %s has the min %" PRId64 ", but a spec's integers start at 0",
               argument_name(leaf).text, low);
    }
    report_help(reporter, "to accept negative values, write null for it in the spec");
}

static void warn_if_tied(const struct symbols *symbols, const struct argument *leaf) {
    struct reporter *reporter = symbols->importer->reporter;
    const struct expr *value = leaf->value->axes[0].size;
    if (!is_increasing(value) || term_count(value) != 1 || term_of(value, 0).coefficient != 1 ||
        symbol_of_term(symbols, value, 0)->uses != 1) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the model ties the integer %s to other sizes, and a spec keeps only its bounds",
               argument_name(leaf).text);
        report_help(reporter, "the model may refuse values that the spec accepts");
    }
}

void report_non_tensors(const struct symbols *symbols) {
    struct reporter *reporter = symbols->importer->reporter;
    for (size_t i = 0; i < symbols->leaf_count; i++) {
        const struct argument *leaf = symbols->leaves[i];
        if (is_dynamic_integer(leaf->value)) {
            warn_if_negative(symbols, leaf);
        } else if (leaf->value->kind_name) {
            report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
                   "input %s is %s, so it becomes null", argument_name(leaf).text,
                   leaf->value->kind_name);
            report_help(reporter, "null accepts anything; write its shapes into the spec");
        }
    }
    for (size_t i = 0; i < symbols->leaf_count; i++) {
        if (is_dynamic_integer(symbols->leaves[i]->value)) {
            warn_if_tied(symbols, symbols->leaves[i]);
        }
    }
}
