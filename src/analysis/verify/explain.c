/* Puts faults, counterexamples and shapes into words. */
#include "analysis/verify/verification.h"
#include "ops/elements.h"
#include "symbolic/print.h"

#include <string.h>

static void write_value(struct buffer *out, const struct expr *e, struct bindings *point) {
    complete_point(point, e);
    const struct interval value = expr_evaluate(e, *point);
    if (value.low == value.high) {
        buffer_integer(out, value.low);
    } else {
        buffer_char(out, '?');
    }
}

static void write_sizes(struct buffer *out, const struct tensor *tensor, const char *separator,
                        struct bindings *point) {
    for (size_t i = 0; i < tensor->rank; i++) {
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
        buffer_string(out, detail->place.tensor->rank ? "" : "a scalar");
        write_sizes(out, detail->place.tensor, "x", point);
        break;
    case DETAIL_ELEMENTS:
        buffer_char(out, '[');
        for (int64_t i = 0; i < constant_count(detail->place.tensor) && i < MAX_RANK; i++) {
            buffer_string(out, i ? ", " : "");
            write_value(out, nth_element(detail->place.tensor, i), point);
        }
        buffer_char(out, ']');
        break;
    case DETAIL_AXIS:
        write_value(out, detail->place.tensor->sizes[detail->place.axis], point);
        break;
    case DETAIL_END:
        break;
    }
}

static void write_wording(struct buffer *out, struct wording wording, struct bindings *point) {
    const char *text = wording.format;
    for (const char *gap = NULL; (gap = strstr(text, "{}")); text = gap + 2) {
        buffer_append(out, text, (size_t)(gap - text));
        write_detail(out, wording.details, point);
        wording.details += wording.details->kind != DETAIL_END;
    }
    buffer_string(out, text);
}

void report_fault(struct verification *verification, const struct fault *fault) {
    const struct requirement *requirement = fault->requirement;
    struct bindings point = fault->point;
    struct buffer text = {0};
    if (requirement->step) {
        const struct node *node = requirement->step->node;
        buffer_format(&text, "%s %s ", escaped(node->op).text, quote(node_label(node)).text);
    }
    write_wording(&text, requirement->wording, &point);
    buffer_string(&text, fault->kind == FAULT_UNPROVED ? "; not proved: " : "; it needs ");
    expr_write(&text, requirement->condition);
    const bool is_certain = fault->kind == FAULT_FAILS || fault->kind == FAULT_ADVISORY;
    report(&verification->reporter, is_certain ? requirement->rule : RULE_UNDECIDED_LAYER,
           at_origin(0), "%s", buffer_text(&text));
    verification->run.arena.failed |= text.failed;
    buffer_free(&text);
}

void write_json_shape(struct buffer *out, const struct tensor *tensor) {
    if (!tensor || tensor->kind != TENSOR_SHAPED || tensor->is_guessed) {
        buffer_string(out, "null");
        return;
    }
    buffer_char(out, '[');
    for (size_t i = 0; i < tensor->rank; i++) {
        const char *mark = tensor->sizes[i]->kind == EXPR_INTEGER ? "" : "\"";
        buffer_string(out, i ? ", " : "");
        if (expr_is_printable(tensor->sizes[i])) {
            buffer_string(out, mark);
            expr_write(out, tensor->sizes[i]);
            buffer_string(out, mark);
        } else {
            buffer_string(out, "null");
        }
    }
    buffer_char(out, ']');
}
