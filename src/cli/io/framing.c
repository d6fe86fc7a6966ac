#include "cli/io/framing.h"

#include "json/brackets.h"
#include "json/foreign_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* Deeper than any inputs may nest. It bounds how often a line of a log is looked at. */
enum { DEEPEST_NESTING = 256 };

/* How far to look for JSON in a stream that begins with other text. */
enum { SEARCHED_BYTES = 1 << 20 };

struct line {
    int64_t depth_change; /* how many more brackets it opens than it closes */
    char first;           /* its first and last bytes other than spaces, or 0 if it is blank */
    char last;
    bool is_blank;
    bool is_indented;
    bool only_opens; /* it holds nothing but opening brackets */
    bool ends_in_string;
};

/* The held lines from `start` on that a document takes up. */
struct extent {
    size_t length;
    size_t lines;
    int64_t depth;
};

static bool is_among(char byte, const char *bytes) {
    return byte && strchr(bytes, byte);
}

/* A string ends with its line. */
static struct line survey_line(const char *text, size_t length) {
    const size_t indent = strspn(text, " \t");
    struct line line = {.is_blank = indent >= length,
                        .is_indented = indent > 0,
                        .only_opens = strspn(text, "{[ \t") >= length};
    if (line.is_blank) {
        return line;
    }
    while (text[length - 1] == ' ' || text[length - 1] == '\t') {
        length--;
    }
    line.first = text[indent];
    line.last = text[length - 1];
    const struct bracket_count brackets = count_brackets(text + indent, length - indent);
    line.depth_change = brackets.depth_change;
    line.ends_in_string = brackets.ends_in_string;
    return line;
}

static bool is_whole_document(const struct line *line) {
    return !line->depth_change && !line->is_indented &&
           (line->first == '{' || line->first == '[') && (line->last == '}' || line->last == ']');
}

static bool is_too_long(struct extent extent) {
    return extent.length > DYNSHAPE_MAX_DOCUMENT_BYTES + 1;
}

/* Reads a line, or more of one that passed the limit for an earlier document. */
static void read_ahead(struct framer *framer, size_t line_start) {
    struct buffer *held = &framer->held;
    const size_t limit = framer->start + DYNSHAPE_MAX_DOCUMENT_BYTES;
    if (lines_must_read(&framer->lines) && !output_flush(framer->verdicts)) {
        return;
    }
    if ((lines_next(&framer->lines, held, limit) || held->length > line_start) &&
        held->length <= limit) {
        buffer_char(held, '\n');
    }
    framer->lines.error = held->failed ? ENOMEM : framer->lines.error;
}

/* Adds the next line to the extent. Returns false if there is none. */
static bool take_line(struct framer *framer, struct extent *extent, struct line *line) {
    const struct buffer *held = &framer->held;
    const size_t at = framer->start + extent->length;
    if (extent->length > DYNSHAPE_MAX_DOCUMENT_BYTES) {
        return false;
    }
    const char *end = memchr(buffer_text(held) + at, '\n', held->length - at);
    if (!end) {
        read_ahead(framer, at);
        if (at == held->length || framer->lines.error || framer->verdicts->error) {
            return false;
        }
        end = held->bytes + held->length - (held->bytes[held->length - 1] == '\n');
    }
    const size_t length = (size_t)(end - held->bytes) - at;
    *line = survey_line(held->bytes + at, length);
    extent->length += length + 1;
    extent->lines++;
    extent->depth += line->depth_change;
    return true;
}

/* Whether JSON allows a token that begins with `next` after one that ends with `last`. */
static bool may_follow(char last, char next) {
    if (last == '{') {
        return is_among(next, "\"}");
    }
    return is_among(last, "[,:") ? !is_among(next, ",:") : is_among(next, ",:]}");
}

/* Takes lines for as long as each can continue the last, and returns whether they close all
 * brackets. Valid JSON always does. In a log this stops at the second of two whole lines, since
 * no comma stands between them. */
static bool take_sound_lines(struct framer *framer, struct extent *extent, struct line last) {
    struct line line;
    while (extent->depth > 0 && extent->depth <= DEEPEST_NESTING && !last.ends_in_string &&
           take_line(framer, extent, &line)) {
        if (!line.is_blank && !may_follow(last.last, line.first)) {
            return false;
        }
        last = line.is_blank ? last : line;
    }
    return extent->depth <= 0;
}

/* A faulty document runs until its brackets close. A log whose first line was cut short looks the
 * same, until a line turns out to be a whole document of the same kind. */
static void take_faulty_lines(struct framer *framer, struct extent *extent,
                              const struct line *first) {
    struct extent longer = *extent;
    struct line line;
    while (longer.depth > 0 && take_line(framer, &longer, &line) &&
           (first->only_opens || first->is_indented || line.first != first->first ||
            !is_whole_document(&line))) {
        *extent = longer;
    }
}

/* Of the held line at `offset` from `start`. "[rank0]: ..." and "[INFO] ..." do not. */
static bool may_begin_document(const struct framer *framer, size_t offset) {
    const char *text = framer->held.bytes + framer->start + offset;
    text += strspn(text, " \t");
    return *text == '{' ||
           (*text == '[' && is_among(text[1 + strspn(text + 1, " \t")], "[]{\"-0123456789ntf\n") &&
            !identify_text(text, strcspn(text, "\n")));
}

/* Another kind of text is one mistake, and not one for each line. Takes all of it, or enough to
 * name it by, unless a document follows: then it was a bad line of a log. */
static bool take_foreign_text(struct framer *framer, struct extent *extent) {
    struct extent longer = *extent;
    struct line line;
    for (struct extent before = longer;
         longer.length < SEARCHED_BYTES && take_line(framer, &longer, &line); before = longer) {
        if (is_too_long(longer) || ((before.depth <= 0 || is_whole_document(&line)) &&
                                    may_begin_document(framer, before.length))) {
            return false;
        }
    }
    *extent = longer;
    return true;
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

static void pass_over(struct framer *framer, struct extent extent) {
    struct buffer *held = &framer->held;
    framer->lines_before += extent.lines;
    framer->start += extent.length;
    if (framer->start >= held->length / 2) {
        const size_t left = framer->start < held->length ? held->length - framer->start : 0;
        if (left) {
            memmove(held->bytes, held->bytes + framer->start, left);
        }
        buffer_truncate(held, left);
        framer->start = 0;
    }
}

static void hand_out(struct framer *framer, struct extent extent, struct document *document) {
    struct buffer *text = &document->bytes;
    document->lines_before = framer->lines_before;
    buffer_truncate(&document->decoded, 0);
    buffer_truncate(text, 0);
    if (!framer->start && extent.length >= framer->held.length) {
        const struct buffer empty = *text; /* a swap spares a copy of what may be large */
        *text = framer->held;
        framer->held = empty;
        buffer_truncate(text, extent.length - 1);
    } else {
        buffer_append(text, framer->held.bytes + framer->start, extent.length - 1);
    }
    framer->lines.error = text->failed ? ENOMEM : framer->lines.error;
    pass_over(framer, extent);
}

bool next_document(struct framer *framer, struct document *document) {
    struct extent extent = {0};
    struct line first;
    if (framer->lines.head.length) {
        return false; /* it was handed out by the first call */
    }
    if (framer->is_cut && !recover_from_cut(framer)) {
        return false;
    }
    do {
        pass_over(framer, extent);
        extent = (struct extent){0};
        if (!take_line(framer, &extent, &first)) {
            return false;
        }
    } while (!is_too_long(extent) &&
             (first.is_blank || (framer->is_in_foreign_text && !may_begin_document(framer, 0))));

    /* A model or an archive is one mistake, and not one for each LF among its bytes. */
    if (framer->lines.head.length) {
        buffer_append(&document->bytes, framer->lines.head.bytes, framer->lines.head.length);
        framer->lines.error = document->bytes.failed ? ENOMEM : 0;
        return !framer->lines.error;
    }
    framer->is_in_foreign_text = !framer->has_begun && !is_too_long(extent) &&
                                 !may_begin_document(framer, 0) &&
                                 take_foreign_text(framer, &extent);
    framer->has_begun = true;
    if (framer->is_in_foreign_text) {
        hand_out(framer, extent, document);
        return !framer->lines.error && !framer->verdicts->error;
    }
    framer->is_log = framer->is_log || is_whole_document(&first);
    struct extent sound = extent;
    if (take_sound_lines(framer, &sound, first)) {
        extent = sound;
    } else if (!framer->is_log) {
        take_faulty_lines(framer, &extent, &first);
    }
    /* Lines that fill the limit exactly and leave a bracket open pass it with their last LF. */
    extent.length +=
        extent.lines > 1 && extent.depth > 0 && extent.length == DYNSHAPE_MAX_DOCUMENT_BYTES + 1;
    framer->is_cut = is_too_long(extent);
    hand_out(framer, extent, document);
    if (framer->is_cut && extent.lines > 1) {
        framer->lines.is_at_end = true; /* what follows is the rest of that same document */
        framer->lines.start = framer->lines.text.length;
    }
    return !framer->lines.error && !framer->verdicts->error;
}

void framer_close(struct framer *framer) {
    lines_close(&framer->lines);
    buffer_free(&framer->held);
}
