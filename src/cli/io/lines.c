#include "cli/io/lines.h"

#include "base/file.h"
#include "base/text.h"
#include "json/foreign_file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16 };

int lines_open(struct line_reader *reader, const char *path) {
    *reader = (struct line_reader){
        .descriptor = equals(path, "-") ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC)};
    return reader->descriptor < 0 ? errno : 0;
}

void lines_close(struct line_reader *reader) {
    if (reader->descriptor > STDIN_FILENO) {
        close_quietly(reader->descriptor);
    }
    buffer_free(&reader->head);
    buffer_free(&reader->raw);
    buffer_free(&reader->text);
}

static void decode(struct line_reader *reader) {
    struct buffer *raw = &reader->raw;
    size_t used = 0;
    if (!reader->knows_encoding) {
        if (raw->length < ENCODING_PROBE_BYTES && !reader->is_at_end) {
            return;
        }
        const struct foreign_file *foreign = identify_binary(raw->bytes, raw->length);
        if (foreign && foreign != &unknown_binary) {
            buffer_append(&reader->head, raw->bytes, raw->length);
        }
        const struct detected_encoding detected = detect_encoding(raw->bytes, raw->length);
        reader->encoding = detected.encoding;
        reader->knows_encoding = true;
        used = detected.encoding == ENCODING_UTF32 ? 0 : detected.mark_length;
    }
    used += transcode(reader->encoding, raw->bytes + used, raw->length - used, reader->is_at_end,
                      &reader->text);
    memmove(raw->bytes, raw->bytes + used, raw->length - used);
    buffer_truncate(raw, raw->length - used);
}

/* Returns whether there is text left, reading more if need be. */
static bool fill(struct line_reader *reader) {
    while (reader->start == reader->text.length && !reader->is_at_end && !reader->error) {
        buffer_truncate(&reader->text, 0);
        reader->start = 0;
        struct buffer *raw = &reader->raw;
        if (!buffer_reserve(raw, CHUNK_BYTES)) {
            reader->error = ENOMEM;
            break;
        }
        const ssize_t count = read(reader->descriptor, raw->bytes + raw->length, CHUNK_BYTES);
        if (count < 0) {
            reader->error = errno == EINTR ? 0 : errno;
            continue;
        }
        raw->length += (size_t)count;
        reader->is_at_end = count == 0;
        decode(reader);
        reader->error = reader->text.failed || reader->head.failed ? ENOMEM : 0;
    }
    return reader->start < reader->text.length && !reader->error;
}

/* `line` is NULL to keep nothing. */
static void read_to_line_end(struct line_reader *reader, struct buffer *line, size_t limit) {
    while ((!line || line->length <= limit) && fill(reader)) {
        const char *text = reader->text.bytes + reader->start;
        const size_t left = reader->text.length - reader->start;
        size_t length = strcspn(text, "\r\n");
        while (length < left && !text[length]) { /* a NUL within the text */
            length += 1 + strcspn(text + length + 1, "\r\n");
        }
        if (line) {
            buffer_append(line, text, length);
            reader->error = line->failed ? ENOMEM : 0;
        }
        reader->start += length;
        if (length < left && (!line || line->length <= limit)) {
            reader->follows_return = text[length] == '\r';
            reader->start++;
            return;
        }
    }
}

bool lines_next(struct line_reader *reader, struct buffer *line, size_t limit) {
    if (reader->follows_return && fill(reader) && reader->text.bytes[reader->start] == '\n') {
        reader->start++;
    }
    reader->follows_return = false;
    if (!fill(reader)) {
        return false;
    }
    reader->number++;
    read_to_line_end(reader, line, limit);
    return !reader->error;
}

void lines_skip_rest(struct line_reader *reader) {
    read_to_line_end(reader, NULL, 0);
}

bool lines_must_read(const struct line_reader *reader) {
    return reader->text.length - reader->start <= (size_t)reader->follows_return;
}
