#include "import/range_findings.h"

#include "import/ranges.h"
#include "spec/spec.h"

#include <inttypes.h>

enum { MAX_RANGES_SHOWN = 8 };

static struct quoted interval_text(struct interval range) {
    return range_text(range_of_interval(range));
}

/* An axis with a symbol that no range mentions, or NULL. */
static const struct stored_axis *find_bare_axis(const struct symbols *symbols) {
    for (size_t i = 0; i < symbols->leaf_count; i++) {
        const struct value *value = symbols->leaves[i]->value;
        for (size_t axis = 0; axis < axis_count(value); axis++) {
            const struct symbol_list used = symbols_in(symbols, value->axes[axis].size);
            for (size_t j = 0; j < used.count; j++) {
                if (!used.items[j]->is_in_a_range) {
                    return &value->axes[axis];
                }
            }
        }
    }
    return NULL;
}

/* In ONNX an integer argument is a tensor of rank 0. */
static bool may_take_an_integer(const struct symbols *symbols) {
    for (size_t i = 0; i < symbols->leaf_count; i++) {
        const struct value *value = symbols->leaves[i]->value;
        if (value->kind == VALUE_TENSOR && value->has_shape && !value->rank) {
            return true;
        }
    }
    return false;
}

/* Whether it could bound an input, yet has a symbol that no axis has. */
static bool is_unmatched(const struct symbols *symbols, const struct stored_range *stored) {
    const struct interval sizes = sizes_in(stored);
    if (interval_is_empty(sizes) || (sizes.low == 0 && sizes.high == NO_UPPER_BOUND)) {
        return false;
    }
    const struct symbol_list used = symbols_in(symbols, stored->of.size);
    bool has_stranger = !stored->of.size;
    for (size_t i = 0; i < used.count; i++) {
        if (used.items[i]->is_data_dependent) {
            return false;
        }
        has_stranger |= !used.items[i]->is_on_axis;
    }
    return has_stranger;
}

static void list_unmatched(const struct symbols *symbols, struct buffer *list) {
    const struct model *model = symbols->importer->model;
    size_t count = 0;
    for (size_t i = 0; i < model->range_count; i++) {
        const struct stored_range *stored = &model->ranges[i];
        if (stored->of.text && is_unmatched(symbols, stored) && ++count <= MAX_RANGES_SHOWN) {
            buffer_format(list, "%s%s is %s", list->length ? ", " : "",
                          escaped(stored->of.text).text, interval_text(sizes_in(stored)).text);
        }
    }
    buffer_string(list, count > MAX_RANGES_SHOWN ? ", ..." : "");
}

/* PyTorch's dynamo exporter keys ranges by its own symbols even where it gave the axes the user's
 * names, and nothing records which became which. */
void report_unmatched_ranges(const struct symbols *symbols) {
    const struct model *model = symbols->importer->model;
    struct reporter *reporter = symbols->importer->reporter;
    if (model->format != MODEL_ONNX || !model->range_count) {
        return;
    }
    struct buffer list = {0};
    list_unmatched(symbols, &list);
    const struct stored_axis *bare_axis = find_bare_axis(symbols);
    if (list.length && bare_axis) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "%s has no range, because the exporter stored ranges under other names: %s",
               quote(bare_axis->text).text, buffer_text(&list));
        report_help(reporter, "write the ranges into the spec, or import the model's .pt2");
    } else if (list.length && may_take_an_integer(symbols)) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the spec leaves out ranges that match no axis: %s", buffer_text(&list));
        report_help(reporter, "they may bound an integer argument, which the model's .pt2 keeps");
    }
    reporter->out_of_memory |= list.failed;
    buffer_free(&list);
}

static bool is_over_roots(const struct symbols *symbols, const struct expr *e) {
    const bool increases = is_increasing(e);
    for (size_t i = 0; increases && i < term_count(e); i++) {
        if (!symbol_of_term(symbols, e, i)->is_root) {
            return false;
        }
    }
    return increases;
}

static void report_fault(struct reporter *reporter, const struct symbol *root,
                         const struct stored_range *stored, enum range_fault fault) {
    const struct quoted name = quote(root->expr->name);
    const struct quoted range = interval_text(sizes_in(stored));
    if (fault == RANGE_EMPTY) {
        report(reporter, RULE_BAD_MODEL, at_origin(0), "%s has the empty range %s", name.text,
               range.text);
    } else if (fault == RANGE_IS_SECOND) {
        report(reporter, RULE_BAD_MODEL, at_origin(0), "%s has two ranges, %s and %s", name.text,
               interval_text(sizes_in(root->own_range)).text, range.text);
        report_help(reporter, "give the two axes one range, or different names");
    } else {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the range %s of %s is left out, because no value of %s meets it", range.text,
               quote(stored->of.text).text, name.text);
        report_help(reporter, "make the ranges agree in the source");
    }
}

static void warn_if_sum_is_narrower(const struct symbols *symbols, const struct stored_range *sum) {
    struct reporter *reporter = symbols->importer->reporter;
    const struct interval sizes = sizes_in(sum);
    const int64_t floor = assumed_min(symbols->importer->model);
    int64_t end = 0;
    const bool starts_later = least_value(symbols, sum->of.size, floor, &end) && sizes.low > end;
    const bool ends_sooner = sizes.high != NO_UPPER_BOUND &&
                             (!greatest_value(symbols, sum->of.size, &end) || sizes.high < end);
    if (starts_later || ends_sooner) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the source keeps %s within %s, but a sum takes its range from its dims",
               quote(sum->of.text).text, interval_text(sizes).text);
        report_help(reporter, "narrow the ranges of those dims if the model must not see more");
    }
}

static void warn_of_minimum(const struct importer *importer, const struct symbol *root) {
    struct reporter *reporter = importer->reporter;
    const int64_t own_min = root->own_range ? root->own_range->range.low : 0;
    if (root->stated.low < own_min && own_min > assumed_min(importer->model)) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the min of %s is %" PRId64 ", and becomes %" PRId64
               ", which a dim derived from it allows",
               quote(root->name).text, own_min, root->stated.low);
        report_help(reporter, "raise it again if the model refuses the smaller sizes");
    }
    if (root->stated.low == TORCH_ASSUMED_MIN && !interval_is_point(root->stated)) {
        report(reporter, RULE_LOSSY_CONVERSION_MINIMUM, at_origin(0),
               "%s has the min 2, which may be only PyTorch's default", quote(root->name).text);
        report_help(reporter, "lower it if the model takes 0 or 1 there");
    }
}

static void report_range(const struct symbols *symbols, size_t index) {
    const struct stored_range *stored = &symbols->importer->model->ranges[index];
    if (!is_over_roots(symbols, stored->of.size)) {
        return;
    }
    if (symbols->range_faults[index]) {
        report_fault(symbols->importer->reporter, symbol_of_term(symbols, stored->of.size, 0),
                     stored, symbols->range_faults[index]);
    } else if (term_count(stored->of.size) > 1) {
        warn_if_sum_is_narrower(symbols, stored);
    }
}

void report_changed_ranges(const struct symbols *symbols) {
    const struct importer *importer = symbols->importer;
    const struct model *model = importer->model;
    for (size_t i = 0; i < model->range_count; i++) {
        if (is_own_range(&model->ranges[i])) {
            report_range(symbols, i);
        }
    }
    for (size_t i = 0; i < model->range_count; i++) {
        if (!is_own_range(&model->ranges[i])) {
            report_range(symbols, i);
        }
    }
    for (size_t i = 0; i < symbols->root_count; i++) {
        warn_of_minimum(importer, symbols->roots[i]);
    }
}
