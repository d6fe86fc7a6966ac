/* Reading plain text, independent of the locale. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool is_letter(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

static inline bool is_word_byte(char byte) {
    return is_letter(byte) || is_digit(byte) || byte == '_';
}

static inline int lower_case(char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

static inline bool equals(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Whether `length` bytes spell exactly `word`. */
static inline bool span_equals(const char *text, size_t length, const char *word) {
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

/* The ending of a noun that is counted. */
static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

bool ends_with(const char *text, const char *suffix);

/* The first occurrence of `word` in `length` bytes that may hold NULs, or NULL. */
const char *find_word(const char *text, size_t length, const char *word);

/* These move `*cursor` past what they name and return true, or leave it and return false. */
static inline bool take(const char **cursor, const char *word) {
    const char *text = *cursor;
    while (*word && *text == *word) {
        text++;
        word++;
    }
    if (*word) {
        return false;
    }
    *cursor = text;
    return true;
}

bool take_integer(const char **cursor, int64_t *value); /* an optional "-", then digits */

void skip_spaces(const char **cursor);

/* As take, after any spaces, which are passed over either way. */
static inline bool take_token(const char **cursor, const char *token) {
    skip_spaces(cursor);
    return take(cursor, token);
}

/* Whether all of `text` is an integer that fits. */
bool parse_integer(const char *text, int64_t *value);

/* qsort's order for an array of strings: by code point. */
int compare_strings(const void *a, const void *b);

#endif
