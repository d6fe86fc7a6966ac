#include "analysis/verify/messages/wording.h"

#include "ops/elements.h"

#include <string.h>

void write_value(struct buffer *out, const struct expr *e, struct bindings *point) {
    complete_point(point, e);
    const struct interval value = e && !e->is_real ? expr_evaluate(e, *point) : EVERY_INTEGER;
    if (value.low == value.high) {
        buffer_integer(out, value.low);
    } else {
        buffer_char(out, '?');
    }
}

void write_sizes(struct buffer *out, const struct tensor *tensor, const char *separator,
                 struct bindings *point) {
    for (size_t i = 0; tensor->kind == TENSOR_SHAPED && i < tensor->rank; i++) {
        buffer_string(out, i ? separator : "");
        write_value(out, tensor->sizes[i], point);
    }
}

static void write_detail(struct buffer *out, const struct detail *detail, struct bindings *point) {
    switch (detail->kind) {
    case DETAIL_INTEGER:
        buffer_integer(out, detail->integer);
        break;
    case DETAIL_WORDS:
        buffer_string(out, detail->text);
        break;
    case DETAIL_NAME:
        buffer_string(out, quote(detail->text).text);
        break;
    case DETAIL_EXPR:
        write_value(out, detail->expr, point);
        break;
    case DETAIL_TENSOR:
        buffer_string(out, detail->place.tensor->kind != TENSOR_SHAPED ? "?"
                           : detail->place.tensor->rank                ? ""
                                                                       : "a scalar");
        write_sizes(out, detail->place.tensor, "x", point);
        break;
    case DETAIL_ELEMENTS:
        buffer_char(out, '[');
        for (int64_t i = 0; i < constant_count(detail->place.tensor) && i < MAX_RANK; i++) {
            buffer_string(out, i ? ", " : "");
            write_value(out, nth_element(detail->place.tensor, i), point);
        }
        buffer_string(out, constant_count(detail->place.tensor) > MAX_RANK ? ", ...]" : "]");
        break;
    case DETAIL_AXIS:
        write_value(out, detail->place.tensor->sizes[detail->place.axis], point);
        break;
    case DETAIL_END:
        break;
    }
}

void write_wording(struct buffer *out, struct wording wording, struct bindings *point) {
    const char *text = wording.format;
    for (const char *gap = NULL; (gap = strstr(text, "{}")); text = gap + 2) {
        buffer_append(out, text, (size_t)(gap - text));
        write_detail(out, wording.details, point);
        wording.details += wording.details->kind != DETAIL_END;
    }
    buffer_string(out, text);
}

void write_layer(struct buffer *out, const struct step *step) {
    const char *label = node_label(step->node);
    buffer_string(out, escaped(step->node->op).text);
    if (*label) {
        buffer_format(out, " %s", quote(label).text);
    }
}
