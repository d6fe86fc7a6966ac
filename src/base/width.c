#include "base/width.h"

#include "base/quote.h"
#include "base/utf8.h"
#include "base/width_ranges.inc"

#include <string.h>

static size_t width_of(uint32_t value) {
    if (value < 0x80) {
        return 1;
    }
    if (code_point_in(value, zero_width, COUNT_OF(zero_width))) {
        return 0;
    }
    return code_point_in(value, double_width, COUNT_OF(double_width)) ? 2 : 1;
}

size_t write_for_display(struct buffer *out, const char *text, size_t length) {
    size_t columns = 0;
    while (length) {
        const struct code_point point = utf8_decode_name(text, length);
        if (point.valid && !code_point_is_unprintable(point.value)) {
            columns += width_of(point.value);
            if (out) {
                buffer_append(out, text, point.length);
            }
        } else {
            const struct quoted escape =
                *text == '\t' ? escaped("    ") : escaped_span(text, point.length);
            columns += strlen(escape.text);
            if (out) {
                buffer_string(out, escape.text);
            }
        }
        text += point.length;
        length -= point.length;
    }
    return columns;
}
