#include "json/write.h"

#include "base/utf8.h"

#include <string.h>

static void write_escape(struct buffer *out, uint32_t value) {
    static const char special[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    const char *known = value && value < 0x80 ? strchr(special, (int)value) : NULL;
    if (known) {
        buffer_char(out, '\\');
        buffer_char(out, letters[known - special]);
    } else {
        buffer_format(out, "\\u%04x", (unsigned)value);
    }
}

void json_write_string(struct buffer *out, const char *text) {
    const char *end = text + strlen(text);
    const char *unwritten = text;
    buffer_char(out, '"');
    while (text < end) {
        const struct code_point point = utf8_decode_name(text, (size_t)(end - text));
        if (!point.valid || *text == '"' || *text == '\\' ||
            code_point_is_unprintable(point.value)) {
            buffer_append(out, unwritten, (size_t)(text - unwritten));
            write_escape(out, point.value);
            unwritten = text + point.length;
        }
        text += point.length;
    }
    buffer_append(out, unwritten, (size_t)(end - unwritten));
    buffer_char(out, '"');
}

void json_write_key(struct buffer *out, const char *key) {
    json_write_string(out, key);
    buffer_string(out, ": ");
}

void json_write_break(struct buffer *out, size_t depth) {
    buffer_char(out, '\n');
    buffer_repeat(out, ' ', 2 * depth);
}
