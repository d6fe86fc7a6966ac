#include "analysis/verify/messages/sources.h"

#include "analysis/verify/messages/origin.h"
#include "analysis/verify/messages/wording.h"
#include "ops/elements.h"
#include "symbolic/print.h"

#include <string.h>

enum { LONGEST_SHOWN_SIZE = 40 /* in nodes */ };

struct telling {
    struct buffer *out;
    struct bindings *point;
    struct fixed_sizes fixed;
};

static bool is_readable(const struct expr *e) {
    return expr_is_printable(e) && e->spelt_size <= LONGEST_SHOWN_SIZE;
}

/* In the spec's dims, or else by its value at the point. */
static void write_size(struct telling *telling, const struct expr *size) {
    if (is_readable(size)) {
        expr_write(telling->out, size);
    } else {
        write_value(telling->out, size, telling->point);
    }
}

static void write_target(struct telling *telling, const struct tensor *target) {
    for (int64_t i = 0; i < constant_count(target) && i < MAX_RANK; i++) {
        buffer_string(telling->out, i ? ", " : "[");
        write_size(telling, nth_element(target, i));
    }
    buffer_string(telling->out, constant_count(target) > 0 ? "]" : "[]");
}

static void write_one_origin(struct telling *telling, struct size_origin origin) {
    struct buffer *out = telling->out;
    const struct tensor *tensor = origin.place.tensor;
    if (!tensor->producer) {
        const bool is_weight = origin.kind == ORIGIN_WEIGHT;
        buffer_format(out, " from axis %zu of the %s %s", origin.place.axis,
                      is_weight ? "weight" : "input",
                      quote(tensor->value ? tensor->value->name : "").text);
        telling->fixed.weight = is_weight ? tensor->value : telling->fixed.weight;
        return;
    }
    buffer_string(out, " from ");
    write_layer(out, tensor->producer);
    if (origin.kind == ORIGIN_CONSTANT) {
        buffer_string(out, " (a tensor that the export froze)");
    } else if (origin.kind != ORIGIN_LAYER) {
        buffer_string(out, origin.kind == ORIGIN_TARGET ? " (a constant in its target "
                                                        : " (what is left by its target ");
        write_target(telling, origin.target);
        buffer_char(out, ')');
    }
    telling->fixed.frozen_in =
        origin.kind == ORIGIN_LAYER ? telling->fixed.frozen_in : tensor->producer;
}

static void write_origin(struct telling *telling, struct tensor_axis place) {
    const struct size_origin origin = trace_size(place);
    const struct tensor_axis behind = constant_behind(origin.place);
    write_one_origin(telling, origin);
    if (origin.kind == ORIGIN_LAYER && behind.tensor) {
        buffer_string(telling->out, " (which has ");
        write_size(telling, behind.tensor->sizes[behind.axis]);
        const struct step *frozen_in = telling->fixed.frozen_in;
        write_one_origin(telling, trace_size(behind));
        buffer_char(telling->out, ')');
        /* A constant that is cut to fit is a table, which was never meant to follow the input. */
        if (place.tensor->sizes[place.axis]->kind != EXPR_INTEGER) {
            telling->fixed.frozen_in = frozen_in;
        }
    }
}

static size_t count_details(const struct detail *details, enum detail_kind kind) {
    size_t count = 0;
    for (; details->kind != DETAIL_END; details++) {
        count += details->kind == kind;
    }
    return count;
}

static void write_axes(struct telling *telling, const struct detail *details, size_t count) {
    buffer_string(telling->out, count == 1 ? "\nthe size is " : "\nthe sizes are ");
    for (size_t written = 0; details->kind != DETAIL_END; details++) {
        if (details->kind == DETAIL_AXIS) {
            buffer_string(telling->out, written++ ? ", and " : "");
            write_size(telling, details->place.tensor->sizes[details->place.axis]);
            write_origin(telling, details->place);
        }
    }
}

/* For a rule that names no axis: the whole shape, if a dim of the condition is in it. */
static void write_shape(struct telling *telling, const struct tensor *tensor, uint64_t symbols) {
    size_t axis = tensor->kind == TENSOR_SHAPED ? 0 : tensor->rank;
    while (axis < tensor->rank && !(tensor->sizes[axis]->symbol_mask & symbols)) {
        axis++;
    }
    if (axis == tensor->rank) {
        return;
    }
    buffer_char(telling->out, '\n');
    write_sizes(telling->out, tensor, "x", telling->point);
    for (size_t i = 0; i < tensor->rank; i++) {
        buffer_string(telling->out, i ? ", " : " is [");
        write_size(telling, tensor->sizes[i]);
    }
    buffer_string(telling->out, "], with ");
    write_size(telling, tensor->sizes[axis]);
    write_origin(telling, axis_of(tensor, axis));
}

static bool is_written_size(const struct tensor *list, int64_t offset) {
    return is_literal_element(list, offset) && expr_bounds(nth_element(list, offset)).low > 0;
}

static void write_list(struct telling *telling, const struct step *step,
                       const struct tensor *list) {
    const int64_t length = constant_count(list) < MAX_RANK ? constant_count(list) : MAX_RANK;
    size_t count = 0;
    size_t written = 0;
    for (int64_t i = 0; i < length; i++) {
        count += is_written_size(list, i);
    }
    buffer_string(telling->out, "\nit is asked for ");
    write_target(telling, list);
    for (int64_t i = 0; i < length; i++) {
        if (is_written_size(list, i)) {
            buffer_string(telling->out, written ? list_separator(written, count)
                                                : ", in which the export wrote ");
            write_size(telling, nth_element(list, i));
            written++;
        }
    }
    if (count) {
        buffer_string(telling->out, count == 1 ? " as a constant" : " as constants");
        telling->fixed.frozen_in = step;
    }
}

static void write_formula(struct telling *telling, const char *format, const struct expr *e) {
    if (!is_readable(e) || e->roles != ROLE_DIM || e->kind == EXPR_SYMBOL) {
        return;
    }
    buffer_string(telling->out,
                  strstr(format, "reads index {}") ? "\nthe index " : "\nin the spec's dims, ");
    write_value(telling->out, e, telling->point);
    buffer_string(telling->out, " is ");
    expr_write(telling->out, e);
}

struct fixed_sizes write_sources(struct buffer *out, const struct requirement *requirement,
                                 struct bindings *point) {
    struct telling telling = {out, point, {0}};
    const struct detail *details = requirement->wording.details;
    const size_t axis_count = count_details(details, DETAIL_AXIS);
    const uint64_t symbols = requirement->condition ? requirement->condition->symbol_mask : 0;
    if (axis_count) {
        write_axes(&telling, details, axis_count);
    }
    for (; details->kind != DETAIL_END; details++) {
        if (details->kind == DETAIL_TENSOR && !axis_count) {
            write_shape(&telling, details->place.tensor, symbols);
        } else if (details->kind == DETAIL_ELEMENTS) {
            write_list(&telling, requirement->step, details->place.tensor);
        } else if (details->kind == DETAIL_EXPR) {
            write_formula(&telling, requirement->wording.format, details->expr);
        }
    }
    return telling.fixed;
}
