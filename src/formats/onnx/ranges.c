/* The ranges that PyTorch's dynamo exporter leaves in a graph's metadata. They are keyed by its own
 * symbols even where it gave the axes the user's names, and nothing records which became which. */
#include "base/identifier.h"
#include "base/quote.h"
#include "base/text.h"
#include "formats/onnx/model.h"

#define KEY_END ": VR["

struct range_list {
    struct stored_range *items;
    size_t count;
};

/* bound = ["-"] ("int_oo" | "oo") | integer */
static bool take_bound(const char **cursor, int64_t *bound) {
    if (take(cursor, "int_oo") || take(cursor, "oo")) {
        *bound = INT64_MAX;
        return true;
    }
    if (take(cursor, "-int_oo") || take(cursor, "-oo")) {
        *bound = INT64_MIN;
        return true;
    }
    return take_integer(cursor, bound);
}

/* entry = expression ": VR[" bound ", " bound "]" */
static bool take_entry(struct arena *arena, const char **cursor, struct range_list *list) {
    const char *key = *cursor;
    const size_t key_length = strcspn(key, ":");
    int64_t min = 0;
    int64_t max = 0;
    *cursor += key_length;
    if (!take(cursor, KEY_END) || !take_bound(cursor, &min) || !take(cursor, ", ") ||
        !take_bound(cursor, &max) || !take(cursor, "]") || min > max) {
        return false;
    }
    if (max < 0) {
        return true; /* a value, and no size */
    }
    const char *expression = arena_copy(arena, key, key_length);
    struct stored_range *items = arena_grow(arena, list->items, list->count, sizeof *items);
    if (!expression || !items) {
        return false;
    }
    /* Before int_oo, PyTorch wrote infinity as 2^63-2. */
    const dynshape_range range = {min < 0 ? 0 : min, max >= AFFINE_MAX ? DYNSHAPE_UNBOUNDED : max};
    items[list->count++] = (struct stored_range){expression, range};
    list->items = items;
    return true;
}

/* ranges = "{" [entry {", " entry}] "}" */
static bool parse_ranges(struct arena *arena, const char *cursor, struct range_list *list) {
    if (equals(cursor, "{}")) {
        return true;
    }
    if (!take(&cursor, "{")) {
        return false;
    }
    do {
        if (!take_entry(arena, &cursor, list)) {
            return false;
        }
    } while (take(&cursor, ", "));
    return equals(cursor, "}");
}

/* Moves to the next symbol, passing over the names of functions. Returns its length, or 0. */
static size_t find_symbol(const char **cursor) {
    while (**cursor) {
        const size_t length = identifier_length(*cursor);
        if (length && (*cursor)[length] != '(') {
            return length;
        }
        *cursor += length ? length : 1;
    }
    return 0;
}

static void collect_symbols(struct map *symbols, struct arena *arena, const char *text) {
    for (size_t length = 0; (length = find_symbol(&text)) != 0; text += length) {
        const char *name = map_find(symbols, text, length) ? NULL : arena_copy(arena, text, length);
        if (name) {
            map_add(symbols, arena, name, name);
        }
    }
}

static bool has_symbol_outside(const struct map *symbols, const char *text) {
    for (size_t length = 0; (length = find_symbol(&text)) != 0; text += length) {
        if (!map_find(symbols, text, length)) {
            return true;
        }
    }
    return false;
}

/* Symbols such as u0 stand for sizes computed from data, so they never described an input. */
static bool could_bound_an_input(const struct stored_range *stored) {
    const bool is_computed = stored->expression[0] == 'u' && is_digit(stored->expression[1]);
    return !is_computed && (stored->range.min > 0 || stored->range.max != DYNSHAPE_UNBOUNDED);
}

static void report_lost(struct reporter *reporter, const struct range_list *list,
                        const struct map *on_axes, const char *bare_axis) {
    enum { MAX_SHOWN = 8 };
    struct buffer shown = {0};
    size_t lost = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct stored_range *stored = &list->items[i];
        if (could_bound_an_input(stored) && has_symbol_outside(on_axes, stored->expression) &&
            ++lost <= MAX_SHOWN) {
            buffer_format(&shown, "%s%s is %s", shown.length ? ", " : "",
                          escaped(stored->expression).text, range_text(stored->range).text);
        }
    }
    const char *more = lost > MAX_SHOWN ? ", ..." : "";
    if (lost && bare_axis) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "%s has no range, because the exporter stored ranges under other names: %s%s",
               quote(bare_axis).text, buffer_text(&shown), more);
        report_help(reporter, "write the ranges into the spec, or import the model's .pt2");
    } else if (lost) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the spec leaves out ranges that match no axis: %s%s", buffer_text(&shown), more);
        report_help(reporter, "they may bound an integer argument, which the model's .pt2 keeps");
    }
    reporter->out_of_memory |= shown.failed;
    buffer_free(&shown);
}

/* A range counts as lost only if some axis lacks one, or some input may be an integer argument. */
static void warn_of_lost_ranges(struct importer *importer, const struct onnx_model *model,
                                const struct range_list *list) {
    struct map ranged = {0};
    for (size_t i = 0; i < list->count; i++) {
        collect_symbols(&ranged, &importer->scratch, list->items[i].expression);
    }
    struct map on_axes = {0};
    const char *bare_axis = NULL;
    bool has_scalar = false;
    for (size_t i = 0; i < model->input_count; i++) {
        has_scalar |= model->inputs[i].has_shape && !model->inputs[i].rank;
        for (size_t axis = 0; axis < model->inputs[i].rank; axis++) {
            const char *text = model->inputs[i].axes[axis].text;
            if (text) {
                collect_symbols(&on_axes, &importer->scratch, text);
                bare_axis = !bare_axis && has_symbol_outside(&ranged, text) ? text : bare_axis;
            }
        }
    }
    if ((bare_axis || has_scalar) && !importer->scratch.failed) {
        report_lost(importer->reporter, list, &on_axes, bare_axis);
    }
}

void onnx_add_ranges(struct importer *importer, const struct onnx_model *model) {
    struct range_list list = {0};
    if (!model->ranges) {
        return;
    }
    if (parse_ranges(&importer->scratch, model->ranges, &list)) {
        importer->has_torch_ranges = true;
        for (size_t i = 0; i < list.count; i++) {
            importer_add_range(importer, list.items[i].expression, list.items[i].range);
        }
        warn_of_lost_ranges(importer, model, &list);
    } else if (!importer->scratch.failed) {
        report(importer->reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the model's ranges are left out, because their notation is unknown: %s",
               quote(model->ranges).text);
        report_help(importer->reporter,
                    "write the ranges into the spec, or import the model's .pt2");
    }
}
