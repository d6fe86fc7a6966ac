#include "json/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

enum { UTF16_UNIT_BYTES = 2, LONGEST_UTF8_CHARACTER = 4 };

struct detected_encoding detect_encoding(const char *bytes, size_t length) {
    static const struct {
        const char *mark;
        struct detected_encoding meaning;
    } marks[] = {{"\xFF\xFE\0\0", {ENCODING_UTF32, 4}},
                 {"\0\0\xFE\xFF", {ENCODING_UTF32, 4}},
                 {"\xEF\xBB\xBF", {ENCODING_UTF8, 3}},
                 {"\xFF\xFE", {ENCODING_UTF16_LE, 2}},
                 {"\xFE\xFF", {ENCODING_UTF16_BE, 2}}};
    const bool may_have_mark = length && (!bytes[0] || (unsigned char)bytes[0] >= 0xEF);
    for (size_t i = 0; may_have_mark && i < COUNT_OF(marks); i++) {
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

static size_t convert_utf16(iconv_t converter, const char *bytes, size_t length, bool is_last,
                            struct buffer *out) {
    char *input = (char *)bytes; /* iconv only reads it */
    size_t left = length;
    while (left && buffer_reserve(out, left + LONGEST_UTF8_CHARACTER)) {
        char *end = out->bytes + out->length;
        size_t room = out->capacity - out->length - 1;
        const int error = iconv(converter, &input, &left, &end, &room) == (size_t)-1 ? errno : 0;
        *end = '\0';
        out->length = (size_t)(end - out->bytes);
        if (error == EINVAL && !is_last) {
            return length - left;
        }
        if (error && error != E2BIG) {
            const size_t faulty = left < UTF16_UNIT_BYTES ? left : UTF16_UNIT_BYTES;
            buffer_char(out, '\xFF');
            input += faulty;
            left -= faulty;
        }
    }
    return length;
}

size_t transcode(enum encoding encoding, const char *bytes, size_t length, bool is_last,
                 struct buffer *out) {
    if (encoding != ENCODING_UTF16_LE && encoding != ENCODING_UTF16_BE) {
        buffer_append(out, bytes, length);
        return length;
    }
    iconv_t converter =
        iconv_open("UTF-8", encoding == ENCODING_UTF16_LE ? "UTF-16LE" : "UTF-16BE");
    if ((intptr_t)converter == -1) {
        out->failed = true;
        return length;
    }
    const size_t used = convert_utf16(converter, bytes, length, is_last, out);
    iconv_close(converter);
    return used;
}

void decode_text(const char *bytes, size_t length, struct buffer *out) {
    const struct detected_encoding detected = detect_encoding(bytes, length);
    transcode(detected.encoding, bytes + detected.mark_length, length - detected.mark_length, true,
              out);
}
