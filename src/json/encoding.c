#include "json/encoding.h"

#include "base/utf8.h"

#include <string.h>

struct detected_encoding detect_encoding(const char *bytes, size_t length) {
    static const struct {
        const char *mark;
        struct detected_encoding meaning;
    } marks[] = {{"\xFF\xFE\0\0", {ENCODING_UTF32, 4}},
                 {"\0\0\xFE\xFF", {ENCODING_UTF32, 4}},
                 {"\xEF\xBB\xBF", {ENCODING_UTF8, 3}},
                 {"\xFF\xFE", {ENCODING_UTF16_LE, 2}},
                 {"\xFE\xFF", {ENCODING_UTF16_BE, 2}}};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const size_t mark_length = marks[i].meaning.mark_length;
        if (length >= mark_length && memcmp(bytes, marks[i].mark, mark_length) == 0) {
            return marks[i].meaning;
        }
    }
    /* Without a mark, UTF-16 shows in the zero halves of the ASCII that a document begins with. */
    if (length >= ENCODING_PROBE_BYTES && bytes[0] && !bytes[1] && bytes[2] && !bytes[3]) {
        return (struct detected_encoding){ENCODING_UTF16_LE, 0};
    }
    if (length >= ENCODING_PROBE_BYTES && !bytes[0] && bytes[1] && !bytes[2] && bytes[3]) {
        return (struct detected_encoding){ENCODING_UTF16_BE, 0};
    }
    return (struct detected_encoding){ENCODING_UTF8, 0};
}

static uint32_t unit_at(enum encoding encoding, const char *bytes) {
    const uint32_t first = (unsigned char)bytes[0];
    const uint32_t second = (unsigned char)bytes[1];
    return encoding == ENCODING_UTF16_LE ? second << 8 | first : first << 8 | second;
}

size_t transcode(enum encoding encoding, const char *bytes, size_t length, bool is_last,
                 struct buffer *out) {
    if (encoding != ENCODING_UTF16_LE && encoding != ENCODING_UTF16_BE) {
        buffer_append(out, bytes, length);
        return length;
    }
    size_t used = 0;
    while (length - used >= 2) {
        const uint32_t unit = unit_at(encoding, bytes + used);
        const bool has_next = length - used >= 4;
        if (is_high_surrogate(unit) && !has_next && !is_last) {
            return used;
        }
        const uint32_t next = has_next ? unit_at(encoding, bytes + used + 2) : 0;
        used += 2;
        if (is_high_surrogate(unit) && is_low_surrogate(next)) {
            utf8_append(out, 0x10000 + ((unit - 0xD800) << 10) + (next - 0xDC00));
            used += 2;
        } else if (is_high_surrogate(unit) || is_low_surrogate(unit)) {
            buffer_char(out, '\xFF');
        } else {
            utf8_append(out, unit);
        }
    }
    if (is_last && used < length) {
        buffer_char(out, '\xFF');
        return length;
    }
    return used;
}

void decode_text(const char *bytes, size_t length, struct buffer *out) {
    const struct detected_encoding detected = detect_encoding(bytes, length);
    transcode(detected.encoding, bytes + detected.mark_length, length - detected.mark_length, true,
              out);
}
