#include "base/quote.h"

#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

/* Room is left for the longest escape, the ellipsis, a closing quote and the terminator. */
enum { CLIP_BYTES = QUOTE_BYTES - 16 };

static struct quoted escape(const char *text, size_t length, bool in_quotes) {
    struct quoted result;
    char *out = result.text;
    if (in_quotes) {
        *out++ = '"';
    }
    while (length && out - result.text < CLIP_BYTES) {
        const struct code_point point = utf8_decode_name(text, length);
        const size_t room = sizeof result.text - (size_t)(out - result.text);
        if (!point.valid) {
            out += snprintf(out, room, "\\x%02x", (unsigned char)*text);
        } else if (code_point_is_unprintable(point.value)) {
            out += snprintf(out, room, "\\u%04x", (unsigned)point.value);
        } else {
            if (in_quotes && (*text == '"' || *text == '\\')) {
                *out++ = '\\';
            }
            memcpy(out, text, point.length);
            out += point.length;
        }
        text += point.length;
        length -= point.length;
    }
    (void)snprintf(out, sizeof result.text - (size_t)(out - result.text), "%s%s",
                   length ? "..." : "", in_quotes ? "\"" : "");
    return result;
}

struct quoted quote(const char *text) {
    return escape(text, strnlen(text, QUOTE_BYTES), true);
}

struct quoted quote_span(const char *text, size_t length) {
    return escape(text, length, true);
}

struct quoted escaped(const char *text) {
    return escape(text, strnlen(text, QUOTE_BYTES), false);
}

struct quoted escaped_span(const char *text, size_t length) {
    return escape(text, length, false);
}
