#include "base/flat_name.h"

#include "base/text.h"

/* The exporter replaces characters, so one of several bytes becomes one underscore. */
static void write_dynamo_step(struct buffer *out, const char *step) {
    for (; *step; step++) {
        const bool continues_character = ((unsigned char)*step & 0xC0) == 0x80;
        if (!continues_character) {
            buffer_char(out, (char)(is_word_byte(*step) ? lower_case(*step) : '_'));
        }
    }
}

static void write_step(struct buffer *out, enum flat_style style, const char *step) {
    if (style == FLAT_DYNAMO) {
        write_dynamo_step(out, step);
    } else {
        buffer_string(out, step);
    }
}

static char separator_of(enum flat_style style) {
    return style == FLAT_DOTS ? '.' : '_';
}

void flat_name_begin(struct buffer *out, enum flat_style style, const char *argument) {
    write_step(out, style, argument);
}

void flat_name_add_key(struct buffer *out, enum flat_style style, const char *key) {
    buffer_char(out, separator_of(style));
    write_step(out, style, key);
}

void flat_name_add_index(struct buffer *out, enum flat_style style, size_t index) {
    buffer_format(out, "%c%zu", separator_of(style), index);
}

bool flat_name_is_dynamo_spelling(const char *name) {
    return !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}
