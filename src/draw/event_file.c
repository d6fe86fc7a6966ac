#include "draw/event_file.h"

#include <string.h>

enum { WIRE_VARINT = 0, WIRE_BYTES = 2 };

static void put_varint(struct buffer *out, uint64_t number) {
    for (; number > 0x7F; number >>= 7) {
        buffer_char(out, (char)(number | 0x80));
    }
    buffer_char(out, (char)number);
}

void put_number_field(struct buffer *out, unsigned field, int64_t number) {
    put_varint(out, field << 3 | WIRE_VARINT);
    put_varint(out, (uint64_t)number);
}

static void put_bytes_field(struct buffer *out, unsigned field, const char *bytes, size_t length) {
    put_varint(out, field << 3 | WIRE_BYTES);
    put_varint(out, length);
    buffer_append(out, bytes, length);
}

void put_text_field(struct buffer *out, unsigned field, const char *text) {
    put_bytes_field(out, field, text, strlen(text));
}

void put_nested_field(struct buffer *out, unsigned field, struct buffer *inner) {
    put_bytes_field(out, field, buffer_text(inner), inner->length);
    out->failed |= inner->failed;
    buffer_truncate(inner, 0);
}

static void put_little_endian(struct buffer *out, uint64_t number, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        buffer_char(out, (char)(number >> 8 * i));
    }
}

/* Of all that `out` holds from `start` on: CRC32C, masked as TensorFlow's records have it. */
static void put_checksum(struct buffer *out, size_t start) {
    uint32_t table[256];
    for (uint32_t i = 0; i < COUNT_OF(table); i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++) {
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0x82F63B78U : 0);
        }
    }
    uint32_t sum = UINT32_MAX;
    for (size_t i = start; i < out->length; i++) {
        sum = table[(sum ^ (unsigned char)out->bytes[i]) & 0xFF] ^ sum >> 8;
    }
    sum = ~sum;
    put_little_endian(out, (sum >> 15 | sum << 17) + 0xA282EAD8U, sizeof sum);
}

void put_record(struct buffer *out, struct buffer *event) {
    size_t start = out->length;
    put_little_endian(out, event->length, sizeof(uint64_t));
    put_checksum(out, start);
    start = out->length;
    buffer_append(out, buffer_text(event), event->length);
    put_checksum(out, start);
    out->failed |= event->failed;
    buffer_truncate(event, 0);
}
