#include "formats/onnx/wire.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_HEADER_BYTES = 32, LEAD_BYTES = 512 };

void wire_finish(struct wire *wire) {
    wire->reading->reporter->out_of_memory |= wire->scratch.failed || wire_kept(wire)->failed;
    arena_free(&wire->scratch);
}

bool wire_refuse(struct wire *wire, enum rule rule, const char *format, ...) {
    const bool is_first = wire_is_sound(wire);
    wire->failed = true;
    if (is_first) {
        struct buffer message = {0};
        va_list arguments;
        va_start(arguments, format);
        buffer_vformat(&message, format, arguments);
        va_end(arguments);
        report(wire->reading->reporter, rule, at_origin(0), "%s", buffer_text(&message));
        wire->reading->reporter->out_of_memory |= message.failed;
        buffer_free(&message);
    }
    return is_first;
}

void wire_fault(struct wire *wire, int64_t offset, const char *cause) {
    if (wire_refuse(wire, RULE_BAD_MODEL, "%s: at byte %" PRId64 ", %s",
                    wire->is_onnx ? "the ONNX model is truncated or corrupt"
                                  : "this is not an ONNX model",
                    offset, cause)) {
        report_help(wire->reading->reporter, "%s",
                    wire->is_onnx
                        ? "copy or export the model again"
                        : "import reads a .pt2, an .onnx, or an Olive or dynamic_axes config");
    }
}

void wire_refuse_type(struct wire *wire, const struct wire_field *field) {
    char cause[64];
    (void)snprintf(cause, sizeof cause, "protobuf field %" PRIu32 " has another type than in ONNX",
                   field->number);
    wire_fault(wire, field->offset, cause);
}

static void move_window(struct wire *wire, struct wire_bytes wanted) {
    FILE *file = wire->reading->file;
    errno = 0;
    /* A field's reader goes back over it, so the window starts a little before what is wanted. */
    const bool may_lead =
        wanted.start >= LEAD_BYTES && wire_length(wanted) <= WIRE_WINDOW_BYTES - LEAD_BYTES;
    const int64_t start = wanted.start - (may_lead ? LEAD_BYTES : 0);
    const bool is_placed = fseeko(file, start, SEEK_SET) == 0;
    const size_t count = is_placed ? fread(wire->window, 1, sizeof wire->window, file) : 0;
    wire->in_window = (struct wire_bytes){start, start + (int64_t)count};
    if (!is_placed || ferror(file)) {
        wire->reading->io_error = errno ? errno : EIO;
        wire->failed = true;
    } else if (wire->in_window.end < wanted.end) {
        wire_fault(wire, wire->in_window.end, "the file shrank while it was being read");
    }
}

const char *wire_view(struct wire *wire, struct wire_bytes bytes) {
    if (!wire->failed && (bytes.start < wire->in_window.start || bytes.end > wire->in_window.end)) {
        move_window(wire, bytes);
    }
    return wire->failed ? NULL : wire->window + (bytes.start - wire->in_window.start);
}

bool wire_equals(struct wire *wire, struct wire_bytes bytes, const char *word) {
    const size_t length = strlen(word);
    const char *text = wire_length(bytes) == (int64_t)length ? wire_view(wire, bytes) : NULL;
    return text && memcmp(text, word, length) == 0;
}

/* Opens a stream on as much of `bytes` as a header can take, and moves `position` past that. */
static bool open_stream(struct wire *wire, struct wire_bytes bytes, pb_istream_t *stream) {
    bytes.end = wire_length(bytes) < MAX_HEADER_BYTES ? bytes.end : bytes.start + MAX_HEADER_BYTES;
    const char *start = wire_length(bytes) ? wire_view(wire, bytes) : NULL;
    if (start) {
        *stream = pb_istream_from_buffer((const pb_byte_t *)start, (size_t)wire_length(bytes));
        wire->position = bytes.end;
    }
    return start != NULL;
}

/* Reads a number, or the length of a string. */
static bool decode_bits(pb_istream_t *stream, pb_wire_type_t type, uint64_t *bits) {
    if (type == PB_WT_32BIT) {
        uint32_t narrow = 0;
        const bool is_whole = pb_decode_fixed32(stream, &narrow);
        *bits = narrow;
        return is_whole;
    }
    if (type == PB_WT_64BIT) {
        return pb_decode_fixed64(stream, bits);
    }
    return (type == PB_WT_VARINT || type == PB_WT_STRING) && pb_decode_varint(stream, bits);
}

static void report_overrun(struct wire *wire, const struct wire_field *field, int64_t end) {
    char cause[128];
    (void)snprintf(cause, sizeof cause,
                   "a field needs %" PRIu64 " bytes, but %s has only %" PRId64 " more", field->bits,
                   end == wire->reading->size ? "the file" : "the message that holds it",
                   end - wire->position);
    wire_fault(wire, field->offset, cause);
}

bool wire_decode_next(struct wire *wire, struct wire_bytes *message, struct wire_field *field) {
    pb_istream_t stream;
    if (!open_stream(wire, *message, &stream)) {
        return false;
    }
    *field = (struct wire_field){.offset = message->start};
    bool at_end = false;
    const bool is_valid = pb_decode_tag(&stream, &field->type, &field->number, &at_end) &&
                          field->number != 0 && decode_bits(&stream, field->type, &field->bits);
    wire->position -= (int64_t)stream.bytes_left;
    if (!is_valid) {
        wire_fault(wire, field->offset,
                   wire->position == wire->reading->size
                       ? "the file ends without a whole protobuf field"
                       : "there is no valid protobuf field");
        return false;
    }
    const uint64_t length = field->type == PB_WT_STRING ? field->bits : 0;
    if (length > (uint64_t)(message->end - wire->position)) {
        report_overrun(wire, field, message->end);
        return false;
    }
    field->content = (struct wire_bytes){wire->position, wire->position + (int64_t)length};
    message->start = field->content.end;
    return true;
}

bool wire_next_number(struct wire *wire, struct wire_field *field, pb_wire_type_t type,
                      uint64_t *bits) {
    if (field->type == type) {
        *bits = field->bits;
        field->type = PB_WT_STRING; /* what is left is an empty packed list */
        return true;
    }
    pb_istream_t stream;
    if (!wire_holds(wire, field, field->number) || !open_stream(wire, field->content, &stream)) {
        return false;
    }
    if (!decode_bits(&stream, type, bits)) {
        wire_fault(wire, field->content.start, "a list ends without a whole number");
        return false;
    }
    wire->position -= (int64_t)stream.bytes_left;
    field->content.start = wire->position;
    return true;
}

struct wire_bytes wire_find(struct wire *wire, struct wire_bytes message, uint32_t number) {
    struct wire_bytes found = {message.start, message.start};
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (wire_holds(wire, &field, number)) {
            found = field.content;
        }
    }
    return found;
}
