#include "formats/onnx/wire.h"

#include "base/utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum {
    MAX_CLAIMED_MIB = 32,
    ITEM_OVERHEAD = 64, /* about what tables and the spec add to each name, input or axis */
    PARSED_BYTES_PER_BYTE = 16,
    MAX_HEADER_BYTES = 32
};

void wire_fault(struct wire *wire, int64_t offset, const char *cause) {
    if (wire->failed) {
        return;
    }
    wire->failed = true;
    struct reporter *reporter = wire->importer->reporter;
    report(reporter, RULE_BAD_MODEL, at_origin(0), "%s: at byte %" PRId64 ", %s",
           wire->is_onnx ? "the ONNX model is truncated or corrupt" : "this is not an ONNX model",
           offset, cause);
    report_help(reporter, "%s",
                wire->is_onnx
                    ? "copy or export the model again"
                    : "import reads a .pt2, an .onnx, or an Olive or dynamic_axes config");
}

static bool read_bytes(struct wire *wire, void *bytes, size_t count) {
    errno = 0;
    if (fread(bytes, 1, count, wire->file) == count) {
        wire->position += (int64_t)count;
        return true;
    }
    if (ferror(wire->file)) {
        wire->importer->io_error = errno ? errno : EIO;
        wire->failed = true;
    }
    wire_fault(wire, wire->position, "the file shrank while it was being read");
    return false;
}

static bool read_for_nanopb(pb_istream_t *stream, pb_byte_t *bytes, size_t count) {
    return read_bytes(stream->state, bytes, count);
}

static bool seek(struct wire *wire, int64_t offset) {
    if (!wire->failed && wire->position != offset && fseeko(wire->file, offset, SEEK_SET) != 0) {
        wire->importer->io_error = errno;
        wire->failed = true;
    }
    wire->position = offset;
    return !wire->failed;
}

/* Reads the tag, and the value or the length that follows it. */
static bool decode_header(pb_istream_t *stream, struct wire_field *field) {
    bool at_end = false;
    if (!pb_decode_tag(stream, &field->type, &field->number, &at_end) || field->number == 0) {
        return false;
    }
    const bool has_varint = field->type == PB_WT_VARINT || field->type == PB_WT_STRING;
    return has_varint ? pb_decode_varint(stream, &field->integer)
                      : pb_skip_field(stream, field->type);
}

static void report_overrun(struct wire *wire, const struct wire_field *field, int64_t end) {
    char cause[128];
    (void)snprintf(cause, sizeof cause,
                   "a field needs %" PRIu64 " bytes, but %s has only %" PRId64 " more",
                   field->integer, end == wire->size ? "the file" : "the message that holds it",
                   end - wire->position);
    wire_fault(wire, field->offset, cause);
}

bool wire_next(struct wire *wire, struct wire_bytes *message, struct wire_field *field) {
    const int64_t left = message->end - message->start;
    if (left == 0 || !seek(wire, message->start)) {
        return false;
    }
    *field = (struct wire_field){.offset = message->start};
    pb_istream_t stream = {.callback = read_for_nanopb,
                           .state = wire,
                           .bytes_left = left < MAX_HEADER_BYTES ? (size_t)left : MAX_HEADER_BYTES};
    if (!decode_header(&stream, field)) {
        wire_fault(wire, field->offset,
                   wire->position == wire->size ? "the file ends without a whole protobuf field"
                                                : "there is no valid protobuf field");
        return false;
    }
    const uint64_t length = field->type == PB_WT_STRING ? field->integer : 0;
    if (length > (uint64_t)(message->end - wire->position)) {
        report_overrun(wire, field, message->end);
        return false;
    }
    field->content = (struct wire_bytes){wire->position, wire->position + (int64_t)length};
    message->start = field->content.end;
    return true;
}

bool wire_is(struct wire *wire, const struct wire_field *field, uint32_t number,
             pb_wire_type_t type) {
    if (field->number == number && field->type != type) {
        char cause[64];
        (void)snprintf(cause, sizeof cause,
                       "protobuf field %" PRIu32 " has another type than in ONNX", number);
        wire_fault(wire, field->offset, cause);
    }
    return field->number == number && !wire->failed;
}

static bool claim(struct wire *wire, int64_t offset, uint64_t bytes) {
    if (wire->failed) {
        return false;
    }
    if (bytes + ITEM_OVERHEAD > ((size_t)MAX_CLAIMED_MIB << 20) - wire->claimed) {
        report(wire->importer->reporter, RULE_LIMIT_EXCEEDED, at_origin(0),
               "at byte %" PRId64 ", the model's names, shapes and ranges need more than %d MiB",
               offset, MAX_CLAIMED_MIB);
        report_help(wire->importer->reporter,
                    "weights do not count, so the file may be corrupt; export the model again");
        wire->failed = true;
        return false;
    }
    wire->claimed += (size_t)bytes + ITEM_OVERHEAD;
    return true;
}

static void *allocated(struct wire *wire, void *memory) {
    wire->failed |= !memory;
    return memory;
}

void *wire_grow(struct wire *wire, void *items, size_t count, size_t item_size) {
    if (!claim(wire, wire->position, item_size)) {
        return NULL;
    }
    return allocated(wire, arena_grow(&wire->importer->scratch, items, count, item_size));
}

static const char *encode_nuls(struct wire *wire, const char *text, size_t length, size_t nuls) {
    char *encoded = allocated(wire, ARENA_ARRAY(&wire->importer->scratch, char, length + nuls + 1));
    for (size_t from = 0, to = 0; encoded && from < length; from++) {
        if (text[from]) {
            encoded[to++] = text[from];
        } else {
            encoded[to++] = UTF8_ENCODED_NUL[0];
            encoded[to++] = UTF8_ENCODED_NUL[1];
        }
    }
    return encoded;
}

const char *wire_text(struct wire *wire, struct wire_bytes bytes) {
    if (!claim(wire, bytes.start, (uint64_t)(bytes.end - bytes.start))) {
        return NULL;
    }
    const size_t length = (size_t)(bytes.end - bytes.start);
    char *text = allocated(wire, ARENA_ARRAY(&wire->importer->scratch, char, length + 1));
    if (!text || !seek(wire, bytes.start) || !read_bytes(wire, text, length)) {
        return NULL;
    }
    size_t nuls = 0;
    for (size_t i = 0; i < length;) {
        const struct code_point point = utf8_decode(text + i, length - i);
        if (!point.valid) {
            wire_fault(wire, bytes.start + (int64_t)i, "text is not UTF-8");
            return NULL;
        }
        nuls += point.value == 0;
        i += point.length;
    }
    return nuls ? encode_nuls(wire, text, length, nuls) : text;
}

const char *wire_formula(struct wire *wire, struct wire_bytes bytes) {
    const char *text = wire_text(wire, bytes);
    return text && claim(wire, bytes.start, strlen(text) * PARSED_BYTES_PER_BYTE) ? text : NULL;
}

bool wire_equals(struct wire *wire, struct wire_bytes bytes, const char *word) {
    if (bytes.end - bytes.start != (int64_t)strlen(word) || !seek(wire, bytes.start)) {
        return false;
    }
    for (char byte = 0; *word; word++) {
        if (!read_bytes(wire, &byte, 1) || byte != *word) {
            return false;
        }
    }
    return true;
}
