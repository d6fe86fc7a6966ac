#include "ops/onnx/window.h"

#include "base/text.h"

const int64_t *window_attribute(struct step *step, const char *name, size_t count, int64_t least) {
    const struct integers given = integers_attribute(step, name);
    if (given.count > count) {
        give_up(step, "lists {} numbers in \"{}\", where its input calls for {}", given.count, name,
                count);
    }
    require_that(step, !given.count || given.count == count,
                 "lists {} numbers in \"{}\", where its input calls for {}", given.count, name,
                 count);
    int64_t *items = STEP_ARRAY(step, int64_t, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = given.count ? given.items[i] : least < 0 ? 0 : least;
        if (items[i] < least || items[i] > INT32_MAX) {
            stop_damaged(step, "has %lld in its attribute \"%s\", which is out of range",
                         (long long)items[i], name);
        }
    }
    return items;
}

static enum auto_pad read_auto_pad(struct step *step) {
    static const enum auto_pad modes[] = {PAD_AS_LISTED, PAD_VALID, PAD_SAME, PAD_SAME};
    return equals(text_attribute(step, "auto_pad", ""), "")
               ? PAD_AS_LISTED
               : modes[choice_attribute(step, "auto_pad", "NOTSET VALID SAME_UPPER SAME_LOWER")];
}

const struct window *read_windows(struct step *step, size_t count) {
    const enum auto_pad auto_pad = read_auto_pad(step);
    const int64_t *strides = window_attribute(step, "strides", count, 1);
    const int64_t *dilations = window_attribute(step, "dilations", count, 1);
    const int64_t *pads = window_attribute(step, "pads", 2 * count, INT32_MIN);
    struct window *windows = STEP_ARRAY(step, struct window, count);
    for (size_t i = 0; i < count; i++) {
        const bool is_listed = auto_pad == PAD_AS_LISTED;
        windows[i] = (struct window){auto_pad, strides[i], dilations[i], is_listed ? pads[i] : 0,
                                     is_listed ? pads[count + i] : 0};
    }
    return windows;
}

const struct expr *window_span(const struct window *window, const struct expr *kernel) {
    return expr_plus(expr_times(expr_plus(kernel, -1), window->dilation), 1);
}

/* The greater of `body` and `floor`, the latter a constant or a condition; or `body` alone. */
struct floored {
    const struct expr *body;
    const struct expr *floor;
};

static struct floored split_floor(const struct expr *size) {
    for (size_t i = 0; size && size->kind == EXPR_MAX && i < 2; i++) {
        const struct expr *floor = expr_operand(size, i);
        const struct interval bounds = expr_bounds(floor);
        if (interval_is_point(bounds) || (bounds.low == 0 && bounds.high == 1)) {
            return (struct floored){expr_operand(size, 1 - i), floor};
        }
    }
    return (struct floored){size, NULL};
}

static const struct expr *joined(struct floored size) {
    return size.floor ? expr_max(size.body, size.floor) : size.body;
}

static const struct expr *plain_count(const struct expr *size, const struct expr *offset,
                                      int64_t stride) {
    return expr_plus(expr_over(expr_add(size, offset), stride), 1);
}

static struct floored count_floored(const struct expr *size, int64_t least,
                                    const struct expr *offset, int64_t stride) {
    struct floored parts = split_floor(size);
    const int64_t highest = expr_bounds(parts.floor).high;
    if (parts.floor && highest <= least) {
        parts.floor = highest < least ? NULL : expr_integer(size->algebra, least);
    }
    const struct expr *floor = plain_count(parts.floor, offset, stride);
    return parts.floor && !floor ? (struct floored){0}
                                 : (struct floored){plain_count(parts.body, offset, stride), floor};
}

/* A layer that keeps a size keeps its form too, as it is compared with the branches beside it. */
static bool keeps_size(const struct expr *offset, int64_t stride) {
    return stride == 1 && expr_is_constant(offset, -1);
}

const struct expr *count_windows(const struct expr *size, int64_t least, const struct expr *offset,
                                 int64_t stride) {
    return keeps_size(offset, stride) ? size : joined(count_floored(size, least, offset, stride));
}

const struct expr *size_reaches(struct step *step, const struct expr *size,
                                const struct expr *threshold) {
    const struct floored parts = split_floor(size);
    const struct expr *by_body = expr_less_equal(threshold, parts.body);
    const struct expr *by_floor =
        expr_bounds(parts.floor).high == 1 && expr_is_constant(threshold, 1)
            ? expr_truth(parts.floor)
            : expr_less_equal(threshold, parts.floor);
    if (!parts.floor || expr_is_constant(by_floor, 0)) {
        return by_body;
    }
    return expr_bounds(parts.floor).low >= 0 && always(step, expr_implies(by_body, by_floor))
               ? by_floor
               : expr_less_equal(threshold, size);
}

const struct expr *count_windows_toward_zero(struct step *step, const struct expr *size,
                                             int64_t least, const struct expr *offset,
                                             int64_t stride) {
    const struct expr *smallest = expr_add(expr_max(size, number(step, least)), offset);
    const struct expr *room = expr_add(size, offset);
    if (stride == 1 || expr_bounds(smallest).low >= 0 ||
        always(step, expr_or(expr_at_least(room, 0), expr_is(room, -stride)))) {
        return count_windows(size, least, offset, stride);
    }
    /* Rounding down would give none where the window overhangs by less than a stride. */
    const struct expr *has_one =
        expr_bounds(smallest).low > -stride
            ? number(step, 1)
            : size_reaches(step, size, expr_subtract(number(step, 1 - stride), offset));
    struct floored count = count_floored(size, least, offset, stride);
    const bool is_covered = !count.floor || expr_bounds(count.floor).high <= 0;
    count.floor = is_covered ? has_one : expr_max(count.floor, has_one);
    return count.floor ? joined(count) : NULL;
}
