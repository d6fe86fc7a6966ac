#include "spec/hint.h"

#include "base/text.h"

#include <inttypes.h>

static bool take_bound(const char **cursor, const char *name, bool *is_given, int64_t *bound) {
    const char *text = *cursor;
    if (*is_given || !take_token(&text, name) || !take_token(&text, "=")) {
        return false;
    }
    skip_spaces(&text);
    *is_given = take_integer(&text, bound);
    *cursor = *is_given ? text : *cursor;
    return *is_given;
}

static enum hint_fault parse_bounds(const char *text, struct hint *hint) {
    struct interval *bounds = &hint->bounds;
    do {
        if (!take_bound(&text, "min", &hint->has_min, &bounds->low) &&
            !take_bound(&text, "max", &hint->has_max, &bounds->high)) {
            return HINT_MALFORMED_BOUNDS;
        }
    } while (take_token(&text, ","));
    if (!take_token(&text, ")") || *text) {
        return HINT_MALFORMED_BOUNDS;
    }
    if (hint->kind == DYNSHAPE_AXIS_STATIC) {
        return HINT_STATIC_WITH_BOUNDS;
    }
    const bool is_empty = bounds->low < 0 || interval_is_empty(*bounds);
    return is_empty ? HINT_EMPTY_BOUNDS : HINT_OK;
}

enum hint_fault hint_parse(const char *text, struct hint *hint) {
    *hint = (struct hint){.bounds = EVERY_SIZE};
    hint->is_python = take(&text, "Dim.") || take(&text, "torch.export.Dim.");
    if (!hint->is_python && !take(&text, "_DimHint.")) {
        return HINT_NOT_A_HINT;
    }
    if (take(&text, "STATIC")) {
        hint->kind = DYNSHAPE_AXIS_STATIC;
    } else if (take(&text, "AUTO")) {
        hint->kind = DYNSHAPE_AXIS_AUTO;
    } else if (take(&text, "DYNAMIC")) {
        hint->kind = DYNSHAPE_AXIS_DYNAMIC;
    } else {
        return HINT_UNKNOWN;
    }
    if (take(&text, "(")) {
        return parse_bounds(text, hint);
    }
    return *text ? HINT_UNKNOWN : HINT_OK;
}

struct hint hint_with_bounds(dynshape_axis_kind kind, dynshape_range bounds) {
    return (struct hint){.kind = kind,
                         .has_min = bounds.min != 0,
                         .has_max = bounds.max != DYNSHAPE_UNBOUNDED,
                         .bounds = interval_of_range(bounds)};
}

const char *hint_name(dynshape_axis_kind kind) {
    if (kind == DYNSHAPE_AXIS_STATIC) {
        return "_DimHint.STATIC";
    }
    return kind == DYNSHAPE_AXIS_AUTO ? "_DimHint.AUTO" : "_DimHint.DYNAMIC";
}

void hint_write(struct buffer *out, const struct hint *hint) {
    buffer_string(out, hint_name(hint->kind));
    if (hint->has_min) {
        buffer_format(out, "(min=%" PRId64 "%s", hint->bounds.low, hint->has_max ? ", " : ")");
    }
    if (hint->has_max) {
        buffer_format(out, "%smax=%" PRId64 ")", hint->has_min ? "" : "(", hint->bounds.high);
    }
}
