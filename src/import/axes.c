#include "import/axes.h"

#include "import/ranges.h"
#include "spec/hint.h"

static bool stays_a_size(const struct symbols *symbols, const struct expr *size) {
    int64_t end = 0;
    if (!least_value(symbols, size, 0, &end) || end < 0 || end > AFFINE_MAX) {
        return false;
    }
    for (size_t i = 0; i < term_count(size); i++) {
        if (symbol_of_term(symbols, size, i)->range.high == NO_UPPER_BOUND) {
            return true;
        }
    }
    return greatest_value(symbols, size, &end) && end <= AFFINE_MAX;
}

/* Why a spec cannot say this size, or NULL if it can. */
static const char *obstacle_to(const struct symbols *symbols, const struct expr *size) {
    if (expr_is_integer(size, NULL) && size->integer >= 0) {
        return NULL;
    }
    if (!is_increasing(size)) {
        return "is not a linear, increasing expression";
    }
    if (!stays_a_size(symbols, size)) {
        return "can leave the range of sizes";
    }
    for (size_t i = 0; i < term_count(size); i++) {
        const struct symbol *root = symbol_of_term(symbols, size, i);
        if (!root->is_determined && !interval_is_point(root->range)) {
            return "adds a dim that no other axis gives";
        }
    }
    return NULL;
}

/* A config may spell an axis as a spec does. */
static bool is_hint(struct stored_axis axis, struct hint *hint) {
    return !axis.size && axis.text && hint_parse(axis.text, hint) == HINT_OK;
}

/* A root with one value joins the constant, where it fits since the whole axis does. */
static void write_form(dynshape_builder *builder, const struct symbols *symbols,
                       const struct expr *size, struct buffer *text) {
    struct affine_total fixed = {0};
    size_t written = 0;
    for (size_t i = 0; i < term_count(size); i++) {
        const struct symbol *root = symbol_of_term(symbols, size, i);
        if (interval_is_point(root->range)) {
            affine_total_add(&fixed, term_of(size, i).coefficient, root->range.low);
        } else {
            affine_write_term(text, written++, term_of(size, i).coefficient, root->name);
        }
    }
    int64_t constant = 0;
    affine_total_finish(fixed, constant_of(size), &constant);
    builder_add_written_form(builder, text, written, constant);
}

void write_axis(dynshape_builder *builder, const struct symbols *symbols,
                const struct argument *leaf, size_t index, struct buffer *text) {
    const struct stored_axis axis = leaf->value->axes[index];
    const struct unnamed_axis *unnamed = leaf->unnamed_axes ? &leaf->unnamed_axes[index] : NULL;
    struct hint hint;
    if (!obstacle_to(symbols, axis.size)) {
        write_form(builder, symbols, axis.size, text);
    } else if (is_hint(axis, &hint)) {
        dynshape_add_hint(builder, hint.kind, hint.bounds.low,
                          range_as_stated(hint.bounds, hint.has_max).max);
    } else if (unnamed && unnamed->is_static) {
        dynshape_add_null(builder, NULL);
    } else {
        const dynshape_range bounds = range_of_interval(unnamed ? unnamed->range : EVERY_SIZE);
        dynshape_add_hint(builder, DYNSHAPE_AXIS_DYNAMIC, bounds.min, bounds.max);
    }
}

void report_lost_axes(const struct symbols *symbols) {
    const struct importer *importer = symbols->importer;
    struct map reported = {0};
    for (size_t i = 0; i < symbols->leaf_count; i++) {
        const struct argument *leaf = symbols->leaves[i];
        for (size_t index = 0; index < axis_count(leaf->value); index++) {
            const struct stored_axis axis = leaf->value->axes[index];
            const char *obstacle = axis.text ? obstacle_to(symbols, axis.size) : NULL;
            struct hint hint;
            if (obstacle && !is_hint(axis, &hint) &&
                !map_add(&reported, importer->arena, axis.text, leaf)) {
                report(importer->reporter, RULE_LOSSY_CONVERSION, at_origin(0),
                       "%s axis %zu is %s, which %s", argument_path(leaf).text, index,
                       quote(axis.text).text, obstacle);
                report_help(importer->reporter,
                            "it becomes \"_DimHint.DYNAMIC\", so only the model checks it");
            }
        }
    }
}
