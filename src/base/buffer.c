#include "base/buffer.h"

#include "base/checked.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256, INT64_CHARACTERS = 20 };

void buffer_free(struct buffer *buffer) {
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}

bool buffer_reserve(struct buffer *buffer, size_t extra) {
    if (buffer->failed) {
        return false;
    }
    if (extra < buffer->capacity - buffer->length) {
        return true;
    }
    size_t needed = 0;
    size_t capacity = 0;
    char *bytes = NULL;
    if (add_size(buffer->length + 1, extra, &needed) &&
        add_size(buffer->capacity, buffer->capacity / 2 + FIRST_CAPACITY, &capacity)) {
        capacity = capacity > needed ? capacity : needed;
        bytes = realloc(buffer->bytes, capacity);
    }
    if (!bytes) {
        buffer->failed = true;
        return false;
    }
    bytes[buffer->length] = '\0';
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void buffer_truncate(struct buffer *buffer, size_t length) {
    if (length < buffer->length) {
        buffer->length = length;
        buffer->bytes[length] = '\0';
    }
}

void buffer_append(struct buffer *buffer, const char *bytes, size_t length) {
    if (length && buffer_reserve(buffer, length)) {
        memcpy(buffer->bytes + buffer->length, bytes, length);
        buffer->length += length;
        buffer->bytes[buffer->length] = '\0';
    }
}

void buffer_string(struct buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_char(struct buffer *buffer, char byte) {
    buffer_append(buffer, &byte, 1);
}

void buffer_repeat(struct buffer *buffer, char byte, size_t count) {
    if (buffer_reserve(buffer, count)) {
        memset(buffer->bytes + buffer->length, byte, count);
        buffer->length += count;
        buffer->bytes[buffer->length] = '\0';
    }
}

void buffer_integer(struct buffer *buffer, int64_t value) {
    char digits[INT64_CHARACTERS];
    size_t start = sizeof digits;
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        digits[--start] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude);
    if (value < 0) {
        digits[--start] = '-';
    }
    buffer_append(buffer, digits + start, sizeof digits - start);
}

void buffer_vformat(struct buffer *buffer, const char *format, va_list arguments) {
    size_t wanted = 0;
    while (buffer_reserve(buffer, wanted)) {
        const size_t room = buffer->capacity - buffer->length;
        va_list attempt;
        va_copy(attempt, arguments);
        const int length = vsnprintf(buffer->bytes + buffer->length, room, format, attempt);
        va_end(attempt);
        if (length >= 0 && (size_t)length < room) {
            buffer->length += (size_t)length;
            return;
        }
        buffer->bytes[buffer->length] = '\0';
        buffer->failed = length < 0;
        wanted = (size_t)length;
    }
}

void buffer_format(struct buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_text(const struct buffer *buffer) {
    return buffer->bytes ? buffer->bytes : "";
}

dynshape_status buffer_release(struct buffer *buffer, char **text) {
    if (!buffer_reserve(buffer, 0)) {
        buffer_free(buffer);
        *text = NULL;
        return DYNSHAPE_NO_MEMORY;
    }
    *text = buffer->bytes;
    *buffer = (struct buffer){0};
    return DYNSHAPE_OK;
}
