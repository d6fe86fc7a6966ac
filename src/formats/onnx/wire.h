/* Walks the protobuf of an ONNX file in place, through a small window. A field's content is read
 * only on request, so passing over weights costs one seek. */
#ifndef FORMATS_ONNX_WIRE_H
#define FORMATS_ONNX_WIRE_H

#include "formats/reading.h"

#include <pb_decode.h>

enum { WIRE_WINDOW_BYTES = 16384 };

/* Offsets in the file. They are not nanopb's substreams, whose lengths have only 32 bits. */
struct wire_bytes {
    int64_t start;
    int64_t end;
};

/* Start from {.reading = ...}, and end with wire_finish. */
struct wire {
    struct reading *reading;
    struct arena scratch;   /* for what the model does not keep */
    uint64_t claimed;       /* bytes of memory that the file has asked for */
    int64_t position;       /* past the latest header */
    bool is_onnx;           /* enough was seen to call a fault damage, rather than another format */
    bool is_reading_layers; /* which may claim more than the interface */
    bool failed;            /* the cause is recorded, and no more is read */
    struct wire_bytes in_window;
    char window[WIRE_WINDOW_BYTES];
};

struct wire_field {
    int64_t offset; /* of the tag */
    uint32_t number;
    pb_wire_type_t type;
    uint64_t bits;             /* of a number */
    struct wire_bytes content; /* of PB_WT_STRING */
};

static inline int64_t wire_length(struct wire_bytes bytes) {
    return bytes.end - bytes.start;
}

/* The memory that lasts as long as the model. */
static inline struct arena *wire_kept(const struct wire *wire) {
    return &wire->reading->model->arena;
}

static inline bool wire_is_sound(const struct wire *wire) {
    return !wire->failed && !wire->scratch.failed && !wire_kept(wire)->failed;
}

void wire_finish(struct wire *wire);

/* These report the first fault only. wire_fault is for damage to the protobuf, and `cause` follows
 * "at byte N, ". wire_refuse is for what the writer got wrong, and returns whether it reported. */
void wire_fault(struct wire *wire, int64_t offset, const char *cause);
PRINTF_LIKE(3, 4) bool wire_refuse(struct wire *wire, enum rule rule, const char *format, ...);
void wire_refuse_type(struct wire *wire, const struct wire_field *field);

/* wire_next, for a field of any form and place. */
bool wire_decode_next(struct wire *wire, struct wire_bytes *message, struct wire_field *field);

/* Takes the first field off `message`. Returns false at its end or after any failure. Nearly every
 * field of a graph has a tag of one byte and a number or a length of one more, and needs no stream.
 */
static inline bool wire_next(struct wire *wire, struct wire_bytes *message,
                             struct wire_field *field) {
    const int64_t start = message->start;
    if (start == message->end || wire->failed) {
        return false;
    }
    if (start >= wire->in_window.start && start + 2 <= wire->in_window.end) {
        const char *header = wire->window + (start - wire->in_window.start);
        const uint32_t tag = (unsigned char)header[0];
        const uint32_t bits = (unsigned char)header[1];
        const pb_wire_type_t type = (pb_wire_type_t)(tag & 7);
        const int64_t end = start + 2 + (type == PB_WT_STRING ? bits : 0);
        if ((tag | bits) < 0x80 && tag >> 3 && (type == PB_WT_STRING || type == PB_WT_VARINT) &&
            end <= message->end) {
            *field = (struct wire_field){start, tag >> 3, type, bits, {start + 2, end}};
            wire->position = start + 2;
            message->start = end;
            return true;
        }
    }
    return wire_decode_next(wire, message, field);
}

/* Whether the field has this number. It is a fault if it then has another type. */
static inline bool wire_is(struct wire *wire, const struct wire_field *field, uint32_t number,
                           pb_wire_type_t type) {
    if (field->number == number && field->type != type) {
        wire_refuse_type(wire, field);
    }
    return field->number == number && !wire->failed;
}

/* The same for a string or a message. */
static inline bool wire_holds(struct wire *wire, const struct wire_field *field, uint32_t number) {
    return wire_is(wire, field, number, PB_WT_STRING);
}

/* Takes the first number off a repeated field, packed or not. Returns false when none is left. */
bool wire_next_number(struct wire *wire, struct wire_field *field, pb_wire_type_t type,
                      uint64_t *bits);

/* The content of the last string of this number, which is empty if the message has none. */
struct wire_bytes wire_find(struct wire *wire, struct wire_bytes message, uint32_t number);

/* The bytes, of which there are at most WIRE_WINDOW_BYTES, until the next read. NULL on failure. */
const char *wire_view(struct wire *wire, struct wire_bytes bytes);

/* Whether the bytes spell `word`. */
bool wire_equals(struct wire *wire, struct wire_bytes bytes, const char *word);

#endif
