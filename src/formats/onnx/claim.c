#include "formats/onnx/claim.h"

#include "base/checked.h"
#include "base/utf8.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_INTERFACE_MIB = 32,
    MAX_LAYERS_MIB = 4096, /* 2 KiB for each of MAX_NODES */
    ITEM_OVERHEAD = 64,    /* about what tables and the spec add to each name, input or axis */
    PARSED_BYTES_PER_BYTE = 16
};

static void refuse_claim(struct wire *wire, int64_t offset, int limit) {
    if (wire_refuse(wire, RULE_LIMIT_EXCEEDED,
                    "at byte %" PRId64 ", the model's %s need more than %d MiB", offset,
                    wire->is_reading_layers ? "layers" : "names, shapes and ranges", limit)) {
        report_help(wire->reading->reporter,
                    "weights do not count, so the file may be corrupt; export the model again");
    }
}

static inline bool claim(struct wire *wire, int64_t offset, uint64_t bytes) {
    const int limit = wire->is_reading_layers ? MAX_LAYERS_MIB : MAX_INTERFACE_MIB;
    const uint64_t left = ((uint64_t)limit << 20) - wire->claimed;
    if (bytes <= left && ITEM_OVERHEAD <= left - bytes) {
        wire->claimed += bytes + ITEM_OVERHEAD;
    } else {
        refuse_claim(wire, offset, limit);
    }
    return !wire->failed;
}

static void *allocated(struct wire *wire, void *memory) {
    wire->failed |= !memory;
    return memory;
}

void *claim_array(struct wire *wire, struct arena *arena, size_t count, size_t item_size) {
    uint64_t bytes = 0;
    if (!claim(wire, wire->position,
               multiply_uint64(count, item_size, &bytes) ? bytes : UINT64_MAX)) {
        return NULL;
    }
    return allocated(wire, arena_array(arena, count, item_size));
}

void *claim_item(struct wire *wire, struct arena *arena, void *items, size_t count,
                 size_t item_size) {
    if (!claim(wire, wire->position, item_size)) {
        return NULL;
    }
    return allocated(wire, arena_grow(arena, items, count, item_size));
}

static char *copy_bytes(struct wire *wire, struct arena *arena, struct wire_bytes bytes) {
    if (!claim(wire, bytes.start, (uint64_t)wire_length(bytes))) {
        return NULL;
    }
    if (wire_length(bytes) && wire_length(bytes) <= WIRE_WINDOW_BYTES) {
        const char *text = wire_view(wire, bytes);
        return text ? allocated(wire, arena_copy(arena, text, (size_t)wire_length(bytes))) : NULL;
    }
    char *copy = allocated(wire, ARENA_ARRAY(arena, char, (size_t)wire_length(bytes) + 1));
    for (int64_t at = bytes.start; copy && at < bytes.end; at += WIRE_WINDOW_BYTES) {
        const int64_t end = bytes.end - at < WIRE_WINDOW_BYTES ? bytes.end : at + WIRE_WINDOW_BYTES;
        const char *piece = wire_view(wire, (struct wire_bytes){at, end});
        if (!piece) {
            return NULL;
        }
        memcpy(copy + (at - bytes.start), piece, (size_t)(end - at));
    }
    return copy;
}

/* Whether each byte is from 1 to 127, tested eight at a time. */
static bool is_plain_ascii(const char *text, size_t length) {
    const uint64_t ones = UINT64_MAX / 0xFF;
    uint64_t word = ones;
    uint64_t seen = 0;
    if (length < sizeof word) {
        for (size_t i = 0; i < length; i++) {
            word = word << 8 | (unsigned char)text[i];
        }
    } else {
        for (size_t at = 0; at + sizeof word < length; at += sizeof word) {
            memcpy(&word, text + at, sizeof word);
            seen |= word | (word - ones);
        }
        memcpy(&word, text + length - sizeof word, sizeof word);
    }
    return !((seen | word | (word - ones)) & ones << 7);
}

static size_t utf8_prefix_length(const char *text, size_t length) {
    size_t valid = 0;
    while (valid < length) {
        if ((unsigned char)text[valid] < 0x80) {
            valid++;
            continue;
        }
        const struct code_point point = utf8_decode(text + valid, length - valid);
        if (!point.valid) {
            break;
        }
        valid += point.length;
    }
    return valid;
}

static const char *encode_nuls(struct wire *wire, struct arena *arena, const char *text,
                               size_t length) {
    if (strlen(text) == length) {
        return text;
    }
    char *encoded = allocated(wire, arena_array(arena, length + 1, strlen(UTF8_ENCODED_NUL)));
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

const char *claim_text(struct wire *wire, struct arena *arena, struct wire_bytes bytes) {
    const char *text = copy_bytes(wire, arena, bytes);
    const size_t length = (size_t)wire_length(bytes);
    if (!text || is_plain_ascii(text, length)) {
        return text;
    }
    const size_t valid = utf8_prefix_length(text, length);
    if (valid < length) {
        wire_fault(wire, bytes.start + (int64_t)valid, "text is not UTF-8");
        return NULL;
    }
    return encode_nuls(wire, arena, text, length);
}

const char *claim_text_if_any(struct wire *wire, struct wire_bytes bytes) {
    const char *text = copy_bytes(wire, wire_kept(wire), bytes);
    const size_t length = (size_t)wire_length(bytes);
    return text && utf8_prefix_length(text, length) == length
               ? encode_nuls(wire, wire_kept(wire), text, length)
               : NULL;
}

const char *claim_formula(struct wire *wire, struct wire_bytes bytes) {
    const char *text = claim_text(wire, wire_kept(wire), bytes);
    return text && claim(wire, bytes.start, (uint64_t)strlen(text) * PARSED_BYTES_PER_BYTE) ? text
                                                                                            : NULL;
}
