#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

struct code_point utf8_decode(const char *text, size_t available) {
    static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const struct code_point invalid = {UTF8_REPLACEMENT, 1, false};
    const unsigned char lead = (unsigned char)text[0];
    if (lead < 0x80) {
        return (struct code_point){lead, 1, true};
    }
    const uint8_t length = (uint8_t)(1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0));
    if (length == 1 || lead >= 0xF8 || length > available) {
        return invalid;
    }
    uint32_t value = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!utf8_is_continuation(text[i])) {
            return invalid;
        }
        value = value << 6 | ((unsigned char)text[i] & 0x3FU);
    }
    if (value < least_of_length[length] || value > 0x10FFFF || is_high_surrogate(value) ||
        is_low_surrogate(value)) {
        return invalid;
    }
    return (struct code_point){value, length, true};
}

struct code_point utf8_decode_name(const char *text, size_t available) {
    if (available >= 2 && text[0] == UTF8_ENCODED_NUL[0] && text[1] == UTF8_ENCODED_NUL[1]) {
        return (struct code_point){0, 2, true};
    }
    return utf8_decode(text, available);
}

bool utf8_is_valid_name(const char *text) {
    for (size_t left = strlen(text); left;) {
        const struct code_point point = utf8_decode_name(text, left);
        if (!point.valid) {
            return false;
        }
        text += point.length;
        left -= point.length;
    }
    return true;
}

void utf8_append(struct buffer *buffer, uint32_t value) {
    static const unsigned char lead_of_length[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t length = 1U + (value >= 0x80) + (value >= 0x800) + (value >= 0x10000);
    char bytes[4];
    for (size_t i = length - 1; i > 0; i--, value >>= 6) {
        bytes[i] = (char)(0x80 | (value & 0x3F));
    }
    bytes[0] = (char)(lead_of_length[length] | value);
    buffer_append(buffer, bytes, length);
}

static int compare_to_range(const void *value, const void *range) {
    const uint32_t point = *(const uint32_t *)value;
    const struct code_point_range *ends = range;
    return (point > ends->last) - (point < ends->first);
}

bool code_point_in(uint32_t value, const struct code_point_range *ranges, size_t count) {
    return bsearch(&value, ranges, count, sizeof *ranges, compare_to_range) != NULL;
}

bool code_point_is_unprintable(uint32_t value) {
    /* Controls, the no-break space, and marks of direction, line breaking and zero width. */
    static const struct code_point_range ranges[] = {
        {0x00, 0x1F},     {0x7F, 0xA0},     {0xAD, 0xAD},     {0x061C, 0x061C}, {0x200B, 0x200F},
        {0x2028, 0x202F}, {0x2060, 0x2069}, {0xFEFF, 0xFEFF}, {0xFFFE, 0xFFFF}};
    return (value < 0x20 || value >= 0x7F) && code_point_in(value, ranges, COUNT_OF(ranges));
}
