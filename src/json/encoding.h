/* The encodings in which people save text. */
#ifndef JSON_ENCODING_H
#define JSON_ENCODING_H

#include "base/buffer.h"

enum encoding { ENCODING_UTF8, ENCODING_UTF16_LE, ENCODING_UTF16_BE, ENCODING_UTF32 };

enum { ENCODING_PROBE_BYTES = 4 };

struct detected_encoding {
    enum encoding encoding;
    size_t mark_length; /* of the byte-order mark, if any */
};

/* Looks at the first ENCODING_PROBE_BYTES. */
struct detected_encoding detect_encoding(const char *bytes, size_t length);

/* Appends `bytes` as UTF-8 and returns how many were used. Unless `is_last`, a character that is
 * cut short is left for the next call. Faulty UTF-16 becomes a byte that is no UTF-8. */
size_t transcode(enum encoding encoding, const char *bytes, size_t length, bool is_last,
                 struct buffer *out);

/* Appends a whole file as the text that the offsets of findings count in. */
void decode_text(const char *bytes, size_t length, struct buffer *out);

#endif
