/* A line of a log as it looks on a screen, and where its parts are. */
#ifndef ANALYSIS_REFINE_LOG_LINE_H
#define ANALYSIS_REFINE_LOG_LINE_H

#include "base/report.h"

#define ESCAPED_NEWLINE "\\n"

struct log_line {
    const char *log;
    size_t start;       /* in the log */
    bool is_escaped;    /* it is part of a string literal */
    struct buffer text; /* without colour, escapes or spaces at the end */
};

/* A prefix cannot be matched as text, since a timestamp changes. What stays the same from line to
 * line is how many words it has, and how often it holds the marks that we look for. */
struct prefix_form {
    size_t words;
    size_t signs;
    size_t comments;
};

/* Where an assignment or a comment is in a line's text. */
struct line_parts {
    size_t start;
    size_t left_length;
    size_t indent; /* the blanks before `start` */
};

enum line_kind { LINE_BLANK, LINE_COMMENT, LINE_ASSIGNMENT, LINE_OTHER };

/* Makes `line` the bytes from `start` to `end` of its log. */
void log_line_set(struct log_line *line, size_t start, size_t end, bool is_escaped);

/* The place in the log of `length` > 0 bytes of the text. */
struct place log_line_place(const struct log_line *line, size_t start, size_t length);

/* Of the prefix before the `word_count` words that end `text`. */
struct prefix_form measure_prefix(const char *text, size_t word_count);

enum line_kind classify_line(const char *text, struct prefix_form prefix, struct line_parts *parts);

/* Where the string literal that holds `offset` > 0 has its next line break, or ends. */
size_t end_of_escaped_line(const char *log, size_t offset, size_t end);

#endif
