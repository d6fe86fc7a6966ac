#include "analysis/refine/log_line.h"

#include "analysis/refine/suggestion.h"
#include "base/log_text.h"
#include "base/text.h"
#include "json/source.h"

#define COMMENT "# "

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

/* The next byte of the log, from `offset` on, that has one in the text. */
static size_t next_shown(const struct log_line *line, size_t offset) {
    offset = skip_colour(line->log, offset);
    const char *here = line->log + offset;
    return offset + (starts_with(here, NO_BREAK_SPACE) ||
                     (line->is_escaped && (starts_with(here, "\\'") || starts_with(here, "\\\""))));
}

void log_line_set(struct log_line *line, size_t start, size_t end, bool is_escaped) {
    line->start = start;
    line->is_escaped = is_escaped;
    buffer_truncate(&line->text, 0);
    for (size_t i = next_shown(line, start); i < end; i = next_shown(line, i + 1)) {
        const char *here = line->log + i;
        const bool is_space = !*here || (i && starts_with(here - 1, NO_BREAK_SPACE));
        buffer_append(&line->text, is_space ? " " : here, 1);
    }
    size_t length = line->text.length;
    while (length && is_blank(line->text.bytes[length - 1])) {
        length--;
    }
    buffer_truncate(&line->text, length);
}

static size_t offset_in_log(const struct log_line *line, size_t index) {
    size_t offset = next_shown(line, line->start);
    for (size_t i = 0; i < index; i++) {
        offset = next_shown(line, offset + 1);
    }
    return offset;
}

struct place log_line_place(const struct log_line *line, size_t start, size_t length) {
    const size_t offset = offset_in_log(line, start);
    return at_bytes(offset, offset_in_log(line, start + length - 1) + 1 - offset);
}

static size_t count_marks(const char *text, const char *mark) {
    size_t count = 0;
    for (size_t i = 0; text[i]; i++) {
        count += starts_with(text + i, mark);
    }
    return count;
}

static const char *find_mark(const char *text, const char *mark, size_t skipped) {
    for (; *text; text++) {
        if (starts_with(text, mark) && skipped-- == 0) {
            return text;
        }
    }
    return NULL;
}

static size_t count_words(const char *text) {
    size_t count = 0;
    for (size_t i = 0; text[i]; i++) {
        count += !is_blank(text[i]) && (!i || is_blank(text[i - 1]));
    }
    return count;
}

struct prefix_form measure_prefix(const char *text, size_t word_count) {
    return (struct prefix_form){count_words(text) - word_count, count_marks(text, SUGGESTION_SIGN),
                                count_marks(text, COMMENT)};
}

static size_t word_start(const char *line, size_t end) {
    while (end && !is_blank(line[end - 1])) {
        end--;
    }
    return end;
}

/* The left side is the word before " = ", or several as in "2*k - 1". A minus before anything but
 * a number belongs to the prefix. */
static size_t left_side_start(const char *line, size_t end) {
    /* The keys in a source may hold anything. */
    for (size_t i = 0; end && line[end - 1] == ']' && i < end; i++) {
        if (starts_with(line + i, SOURCE_START) && (!i || is_blank(line[i - 1]))) {
            return i;
        }
    }
    size_t start = word_start(line, end);
    while (start > 3 && !is_blank(line[start - 4]) &&
           (starts_with(line + start - 3, " + ") || starts_with(line + start - 3, " * ") ||
            (starts_with(line + start - 3, " - ") && is_digit(line[start])))) {
        start = word_start(line, start - 3);
    }
    return start;
}

static size_t blanks_before(const char *text, size_t start) {
    size_t count = 0;
    while (count < start && is_blank(text[start - count - 1])) {
        count++;
    }
    return count;
}

enum line_kind classify_line(const char *text, struct prefix_form prefix,
                             struct line_parts *parts) {
    const char *comment = find_mark(text, COMMENT, prefix.comments);
    const char *sign = find_mark(text, SUGGESTION_SIGN, prefix.signs);
    if (!sign && ends_with(text, " =")) { /* a log that was cut here */
        sign = text + strlen(text) - 2;
    }
    if (!sign || (comment && comment < sign)) {
        if (comment) {
            const size_t start = (size_t)(comment - text);
            *parts = (struct line_parts){start, 0, blanks_before(text, start)};
            return LINE_COMMENT;
        }
        return count_words(text) <= prefix.words ? LINE_BLANK : LINE_OTHER;
    }
    const size_t left_end = (size_t)(sign - text);
    const size_t start = left_side_start(text, left_end);
    *parts = (struct line_parts){start, left_end - start, blanks_before(text, start)};
    return start == left_end ? LINE_OTHER : LINE_ASSIGNMENT;
}

/* The quotes that a suggestion has of its own come in pairs, which open after a bracket. */
size_t end_of_escaped_line(const char *log, size_t offset, size_t end) {
    bool is_in_name = false;
    for (; offset < end; offset++) {
        if (starts_with(log + offset, ESCAPED_NEWLINE) || log[offset] == '"') {
            break;
        }
        if (log[offset] == '\\' && offset + 1 < end) {
            offset++;
        } else if (log[offset] == '\'') {
            if (!is_in_name && log[offset - 1] != '(' && log[offset - 1] != '[') {
                break;
            }
            is_in_name = !is_in_name;
        }
    }
    return offset;
}
