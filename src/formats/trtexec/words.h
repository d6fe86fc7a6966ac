/* Splits a pasted command line into words. Nothing is expanded, and nothing is run. */
#ifndef FORMATS_TRTEXEC_WORDS_H
#define FORMATS_TRTEXEC_WORDS_H

#include "base/arena.h"
#include "base/report.h"

/* What trtexec begins a log with, before its own command line. */
#define TRTEXEC_LOG_MARK "&&&& RUNNING"

struct word {
    const char *text;        /* without quotes and line continuations */
    const uint32_t *offsets; /* in the source, of each byte and of the end */
    size_t length;
    bool has_open_quote;
};

struct word_reader {
    const char *text;
    size_t at;
    bool is_log; /* so only the lines with the mark count */
    bool is_on_marked_line;
    char *bytes; /* these two have room for all the words */
    uint32_t *offsets;
};

/* `source` has text. Returns false if memory runs out. */
bool start_words(struct word_reader *reader, struct arena *arena, struct source source);

/* Returns false at the end. */
bool next_word(struct word_reader *reader, struct word *word);

/* The place in the source of the bytes from `start` up to `end`. */
struct place in_word(const struct word *word, size_t start, size_t end);

#endif
