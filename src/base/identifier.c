#include "base/identifier.h"

#include "base/text.h"
#include "base/utf8.h"

/* The tables need the types above. */
#include "base/identifier_ranges.inc"

/* The length of the character at `text` if it can stand at that place in an identifier, or 0. */
static size_t name_character_length(const char *text, bool is_first) {
    if ((unsigned char)*text < 0x80) {
        return is_word_byte(*text) && !(is_first && is_digit(*text));
    }
    const struct code_point point = utf8_decode(text, 4);
    const bool fits =
        is_first ? code_point_in(point.value, identifier_starts, COUNT_OF(identifier_starts))
                 : code_point_in(point.value, identifier_continuations,
                                 COUNT_OF(identifier_continuations));
    return fits ? point.length : 0;
}

size_t identifier_length(const char *text) {
    size_t length = 0;
    for (size_t step = 0; (step = name_character_length(text + length, length == 0));) {
        length += step;
    }
    return length;
}

bool is_identifier(const char *text) {
    return *text && text[identifier_length(text)] == '\0';
}

void make_identifier(struct buffer *out, const char *text) {
    const size_t start = out->length;
    bool after_gap = false;
    while (*text) {
        const size_t length = name_character_length(text, false);
        if (length) {
            if (out->length == start ? !name_character_length(text, true) : after_gap) {
                buffer_char(out, '_');
            }
            buffer_append(out, text, length);
        }
        after_gap = !length;
        text += length ? length : 1;
    }
    if (out->length == start) {
        buffer_string(out, "dim");
    }
}
