#include "support/strbuf.h"

#include "support/unit.h"

#include <stdio.h>

/* Lengthens the text and returns the new part, for the caller to fill. */
static char *extend(struct strbuf *text, size_t length) {
    if (!text->bytes || text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 1;
        char *bytes = realloc(text->bytes, text->capacity);
        REQUIRE(bytes, "no memory for %zu bytes", text->capacity);
        text->bytes = bytes;
    }
    text->length += length;
    text->bytes[text->length] = '\0';
    return text->bytes + text->length - length;
}

void strbuf_append(struct strbuf *text, const char *bytes, size_t length) {
    memcpy(extend(text, length), bytes, length);
}

void strbuf_repeat(struct strbuf *text, const char *piece, size_t count) {
    const size_t length = strlen(piece);
    char *room = extend(text, length * count);
    for (size_t i = 0; i < length * count; i++) {
        room[i] = piece[i % length];
    }
}

void strbuf_printf(struct strbuf *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    REQUIRE(length >= 0, "cannot format %s", format);
    char *room = extend(text, (size_t)length);
    va_start(arguments, format);
    (void)vsnprintf(room, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

void strbuf_read_file(struct strbuf *text, const char *path) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file, "cannot open %s; tests run from the top of the repository", path);
    char block[4096];
    size_t length = 0;
    do {
        length = fread(block, 1, sizeof block, file);
        strbuf_append(text, block, length);
    } while (length == sizeof block);
    assert_false(ferror(file));
    assert_int_equal(fclose(file), 0);
}
