#include "cli/io/messages.h"

#include "base/quote.h"
#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

void write_escaped(struct buffer *out, const char *text, const char *reserved,
                   byte_escaper *escape) {
    for (size_t left = strlen(text); left;) {
        const struct code_point point = utf8_decode_name(text, left);
        if (reserved && strchr(reserved, *text)) {
            escape(out, *text);
        } else if (point.valid && !code_point_is_unprintable(point.value)) {
            buffer_append(out, text, point.length);
        } else {
            buffer_string(out, escaped_span(text, point.length).text);
        }
        text += point.length;
        left -= point.length;
    }
}

void write_printable(struct buffer *out, const char *text) {
    write_escaped(out, text, NULL, NULL);
}

enum exit_code out_of_memory(void) {
    (void)fputs("dynshape: out of memory\n", stderr);
    return EXIT_TROUBLE;
}

enum exit_code complain(const char *format, ...) {
    struct buffer message = {0};
    struct buffer printable = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);
    write_printable(&printable, buffer_text(&message));
    if (message.failed || printable.failed) {
        out_of_memory();
    } else {
        (void)fprintf(stderr, "dynshape: %s\n", buffer_text(&printable));
    }
    buffer_free(&message);
    buffer_free(&printable);
    return EXIT_TROUBLE;
}
