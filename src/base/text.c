#define _GNU_SOURCE /* for memmem */

#include "base/text.h"

#include "base/checked.h"

bool ends_with(const char *text, const char *suffix) {
    const size_t length = strlen(text);
    const size_t suffix_length = strlen(suffix);
    return length >= suffix_length && equals(text + length - suffix_length, suffix);
}

const char *find_word(const char *text, size_t length, const char *word) {
    return memmem(text, length, word, strlen(word));
}

bool take_integer(const char **cursor, int64_t *value) {
    const char *text = *cursor;
    const int64_t sign = take(&text, "-") ? -1 : 1;
    if (!is_digit(*text)) {
        return false;
    }
    int64_t total = 0;
    for (; is_digit(*text); text++) {
        if (!multiply_int64(total, 10, &total) || !add_int64(total, sign * (*text - '0'), &total)) {
            return false;
        }
    }
    *cursor = text;
    *value = total;
    return true;
}

void skip_spaces(const char **cursor) {
    while (**cursor == ' ') {
        (*cursor)++;
    }
}

bool parse_integer(const char *text, int64_t *value) {
    return take_integer(&text, value) && *text == '\0';
}

int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
