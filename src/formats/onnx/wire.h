/* Walks the protobuf of an ONNX file in place. A field's content is read only on request, so
 * passing over weights costs one seek. */
#ifndef FORMATS_ONNX_WIRE_H
#define FORMATS_ONNX_WIRE_H

#include "import/importer.h"

#include <pb_decode.h>

struct wire {
    struct importer *importer;
    FILE *file;
    int64_t size;
    int64_t position; /* of `file` */
    size_t claimed;   /* bytes of memory that the file has asked for */
    bool is_onnx;     /* enough was seen to call a fault damage, rather than another format */
    bool failed;      /* the cause is recorded in the importer, and no more is read */
};

/* Offsets in the file. They are not nanopb's substreams, whose lengths have only 32 bits. */
struct wire_bytes {
    int64_t start;
    int64_t end;
};

struct wire_field {
    int64_t offset; /* of the tag */
    uint32_t number;
    pb_wire_type_t type;
    uint64_t integer;          /* of PB_WT_VARINT */
    struct wire_bytes content; /* of PB_WT_STRING */
};

/* Takes the first field off `message`. Returns false at its end or after any failure. */
bool wire_next(struct wire *wire, struct wire_bytes *message, struct wire_field *field);

/* Whether the field has this number. It is a fault if it then has another type. */
bool wire_is(struct wire *wire, const struct wire_field *field, uint32_t number,
             pb_wire_type_t type);

/* Reports the first fault only. `cause` is a clause that follows "at byte N, ". */
void wire_fault(struct wire *wire, int64_t offset, const char *cause);

/* As arena_grow, but within the limit on what a file may claim. */
void *wire_grow(struct wire *wire, void *items, size_t count, size_t item_size);

/* The text, in the importer's scratch memory, with UTF8_ENCODED_NUL for U+0000. NULL on failure,
 * which includes bytes that are not UTF-8. */
const char *wire_text(struct wire *wire, struct wire_bytes bytes);

/* The same for text that will be parsed. It claims more, for the symbols that it may hold. */
const char *wire_formula(struct wire *wire, struct wire_bytes bytes);

/* Whether the bytes spell `word`. It claims no memory. */
bool wire_equals(struct wire *wire, struct wire_bytes bytes, const char *word);

#endif
