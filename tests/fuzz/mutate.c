/* Most changes to single bytes of JSON end at the scan. Half of all mutations therefore replace a
 * whole number, name or value, which keeps the syntax and reaches the rules behind it. */
#include "base/compiler.h"
#include "base/text.h"
#include "fuzz/properties.h"
#include "support/prng.h"

#include <stdio.h>
#include <string.h>

/* libFuzzer defines the first and calls the second. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum { MOST_PIECE_BYTES = 512 };

enum piece_kind { PIECE_NUMBER, PIECE_NAME, PIECE_VALUE, PIECE_KIND_COUNT };

/* A value is found by its punctuation alone, so that this serves escaped JSON and Python too. */
static size_t value_length(const char *start, const char *end) {
    size_t depth = 0;
    const char *at = start;
    for (; at < end && (depth || !strchr(",]})", *at)); at++) {
        depth += *at == '[' || *at == '{' || *at == '(';
        depth -= *at == ']' || *at == '}' || *at == ')';
    }
    return (size_t)(at - start);
}

/* 0 unless such a piece begins at `start`, which is not the first byte. */
static size_t piece_length(enum piece_kind kind, const char *start, const char *end) {
    if (kind == PIECE_VALUE) {
        return strchr(",:[{(", start[-1]) ? value_length(start, end) : 0;
    }
    if (is_word_byte(start[-1]) || is_digit(*start) != (kind == PIECE_NUMBER)) {
        return 0;
    }
    const char *at = start;
    while (at < end && is_word_byte(*at)) {
        at++;
    }
    return (size_t)(at - start);
}

/* Empty if the text has none. */
static struct bytes pick_piece(struct prng *prng, enum piece_kind kind, struct bytes text) {
    const size_t first = prng_below(prng, text.length);
    for (size_t i = 0; i < text.length; i++) {
        const size_t offset = (first + i) % text.length;
        const char *start = text.start + offset;
        const size_t length = offset ? piece_length(kind, start, text.start + text.length) : 0;
        if (length) {
            return (struct bytes){start, length};
        }
    }
    return (struct bytes){text.start, 0};
}

/* Small, near a power of two, or close to where a small multiple overflows. */
static unsigned long long pick_number(struct prng *prng) {
    if (prng_one_in(prng, 2)) {
        return prng_below(prng, 10);
    }
    if (prng_one_in(prng, 3)) {
        return (UINT64_C(1) << prng_below(prng, 63)) + prng_below(prng, 3) - 1;
    }
    return (uint64_t)INT64_MAX / (1 + prng_below(prng, 4)) + 1 - prng_below(prng, 5);
}

/* Returns the length that the replacement needs, which may be more than there is room for. */
static int write_replacement(struct prng *prng, enum piece_kind kind, struct bytes text,
                             struct bytes old, char out[MOST_PIECE_BYTES]) {
    static const char *const joints[] = {" + ", " - ", "*"};
    const char *joint = kind == PIECE_VALUE ? "," : joints[prng_below(prng, COUNT_OF(joints))];
    const struct bytes other = pick_piece(prng, kind, text);
    if (kind == PIECE_NUMBER) {
        return snprintf(out, MOST_PIECE_BYTES, "%s%llu", prng_one_in(prng, 6) ? "-" : "",
                        pick_number(prng));
    }
    if (prng_one_in(prng, 2)) {
        return snprintf(out, MOST_PIECE_BYTES, "%.*s", (int)other.length, other.start);
    }
    if (kind == PIECE_NAME && prng_one_in(prng, 2)) {
        return snprintf(out, MOST_PIECE_BYTES, "%.*s%s%llu", (int)old.length, old.start, joint,
                        pick_number(prng));
    }
    return snprintf(out, MOST_PIECE_BYTES, "%.*s%s%.*s", (int)old.length, old.start, joint,
                    (int)other.length, other.start);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    struct prng prng = {seed};
    if (!size || prng_one_in(&prng, 2)) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    const struct bytes text = {(const char *)data, size};
    const enum piece_kind kind = (enum piece_kind)prng_below(&prng, PIECE_KIND_COUNT);
    const struct bytes old = pick_piece(&prng, kind, text);
    char replacement[MOST_PIECE_BYTES];
    const size_t length = (size_t)write_replacement(&prng, kind, text, old, replacement);
    if (!old.length || !length || length >= MOST_PIECE_BYTES ||
        size - old.length + length > max_size) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    const size_t start = (size_t)(old.start - text.start);
    memmove(data + start + length, data + start + old.length, size - start - old.length);
    memcpy(data + start, replacement, length);
    return size - old.length + length;
}
