#include "cli/framing.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* How many more brackets a line opens than it closes. A string ends with its line. */
static int64_t depth_change(const char *line, size_t length) {
    int64_t change = 0;
    bool in_string = false;
    for (size_t i = 0; i < length; i++) {
        const char byte = line[i];
        in_string ^= byte == '"';
        i += in_string && byte == '\\';
        change += !in_string && (byte == '{' || byte == '[');
        change -= !in_string && (byte == '}' || byte == ']');
    }
    return change;
}

static bool is_blank(const struct buffer *line) {
    return strspn(buffer_text(line), " \t") == line->length;
}

static bool is_whole_document(const char *line, size_t length) {
    while (length && line[length - 1] == ' ') {
        length--;
    }
    return length && (*line == '{' || *line == '[') &&
           (line[length - 1] == '}' || line[length - 1] == ']') && depth_change(line, length) == 0;
}

static bool read_first_line(struct framer *framer, struct buffer *text) {
    buffer_truncate(text, 0);
    buffer_append(text, framer->held.bytes, framer->held.length);
    buffer_truncate(&framer->held, 0);
    while (is_blank(text) && text->length <= DYNSHAPE_MAX_DOCUMENT_BYTES) {
        buffer_truncate(text, 0);
        if (!lines_next(&framer->lines, text, DYNSHAPE_MAX_DOCUMENT_BYTES)) {
            return false;
        }
    }
    return true;
}

/* A log whose first line was cut short looks like the start of a long document, until the next
 * line turns out to be a whole one of the same kind. */
static void read_further_lines(struct framer *framer, struct buffer *text) {
    const bool opens_bare = strspn(buffer_text(text), "{[ ") == text->length;
    int64_t depth = depth_change(text->bytes, text->length);
    while (depth > 0 && text->length <= DYNSHAPE_MAX_DOCUMENT_BYTES) {
        const size_t start = text->length + 1;
        buffer_char(text, '\n');
        if (text->failed || !lines_next(&framer->lines, text, DYNSHAPE_MAX_DOCUMENT_BYTES)) {
            return;
        }
        const char *line = text->bytes + start;
        const size_t length = text->length - start;
        if (!opens_bare && *line == text->bytes[0] && is_whole_document(line, length)) {
            buffer_append(&framer->held, line, length);
            buffer_truncate(text, start);
            return;
        }
        depth += depth_change(line, length);
    }
}

/* The line that passed the limit may never end, unless it is in a file or in a log. */
static bool recover_from_cut(struct framer *framer) {
    struct stat status;
    if (!framer->is_log &&
        (fstat(framer->lines.descriptor, &status) != 0 || !S_ISREG(status.st_mode))) {
        return false;
    }
    lines_skip_rest(&framer->lines);
    return true;
}

bool next_document(struct framer *framer, struct document *document) {
    struct buffer *text = &document->bytes;
    if ((framer->is_cut && !recover_from_cut(framer)) || !read_first_line(framer, text)) {
        framer->lines.error = text->failed ? ENOMEM : framer->lines.error;
        return false;
    }
    document->lines_before = framer->lines.number - 1;
    buffer_truncate(&document->decoded, 0);
    framer->is_log = framer->is_log || is_whole_document(text->bytes, text->length);
    if (!framer->is_log) {
        read_further_lines(framer, text);
    }
    framer->is_cut = text->length > DYNSHAPE_MAX_DOCUMENT_BYTES;
    if (framer->is_cut && framer->lines.number > document->lines_before + 1) {
        framer->lines.is_at_end = true; /* what follows is the rest of that same document */
        framer->lines.start = framer->lines.text.length;
    }
    if (text->failed || framer->held.failed) {
        framer->lines.error = ENOMEM;
    }
    return !framer->lines.error;
}

void framer_close(struct framer *framer) {
    lines_close(&framer->lines);
    buffer_free(&framer->held);
}
