#include "formats/onnx/ranges.h"

#include "base/quote.h"
#include "base/text.h"
#include "graph/axis_text.h"

struct range_list {
    struct stored_range *items;
    size_t count;
};

/* bound = ["-"] ("int_oo" | "oo") | integer */
static bool take_bound(const char **cursor, int64_t *bound) {
    if (take(cursor, "int_oo") || take(cursor, "oo")) {
        *bound = NO_UPPER_BOUND;
        return true;
    }
    if (take(cursor, "-int_oo") || take(cursor, "-oo")) {
        *bound = NO_LOWER_BOUND;
        return true;
    }
    return take_integer(cursor, bound);
}

/* entry = expression ": VR[" bound ", " bound "]" */
static bool take_entry(struct arena *arena, const char **cursor, struct range_list *list) {
    const char *key = *cursor;
    const size_t key_length = strcspn(key, ":");
    struct interval range = {0};
    *cursor += key_length;
    if (!take(cursor, ": VR[") || !take_bound(cursor, &range.low) || !take(cursor, ", ") ||
        !take_bound(cursor, &range.high) || !take(cursor, "]") || interval_is_empty(range)) {
        return false;
    }
    /* Before int_oo, PyTorch wrote infinity as 2^63-2. */
    range.high = range.high == INT64_MAX - 1 ? NO_UPPER_BOUND : range.high;
    range = interval_intersect(range, EVERY_SIZE);
    if (interval_is_empty(range)) {
        return true; /* a value, and no size */
    }
    const char *text = arena_copy(arena, key, key_length);
    struct stored_range *items = arena_grow(arena, list->items, list->count, sizeof *items);
    if (!text || !items) {
        return false;
    }
    items[list->count++] = (struct stored_range){.of.text = text, .range = range};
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

void read_ranges(struct wire *wire, const char *text) {
    struct model *model = wire->reading->model;
    struct reporter *reporter = wire->reading->reporter;
    struct range_list list = {0};
    if (parse_ranges(&model->arena, text, &list)) {
        for (size_t i = 0; i < list.count; i++) {
            list.items[i].of.size = axis_from_text(model, list.items[i].of.text).size;
        }
        model->ranges = list.items;
        model->range_count = list.count;
        model->has_torch_ranges = true;
    } else if (wire_is_sound(wire)) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the model's ranges are left out, because their notation is unknown: %s",
               quote(text).text);
        report_help(reporter, "write the ranges into the spec, or import the model's .pt2");
    }
}
