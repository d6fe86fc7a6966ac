#include "base/suggest.h"

#include "base/text.h"

enum { LONGEST_WORD = 40, MOST_EDITS = 3, SHORTEST_PREFIX = 3 };

static size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_WORD + 1];
    for (size_t j = 0; j <= b_length; j++) {
        rows[0][j] = j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const size_t replaced = above[j - 1] + (lower_case(a[i - 1]) != lower_case(b[j - 1]));
            row[j] = min_size(replaced, min_size(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = min_size(row[j], rows[(i - 2) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

struct suggestion suggest_for(const char *word, size_t length) {
    return (struct suggestion){word, length, NULL, SIZE_MAX};
}

bool suggest_consider(struct suggestion *suggestion, const char *candidate) {
    const size_t length = strnlen(candidate, LONGEST_WORD + 1);
    if (length > LONGEST_WORD || suggestion->length > LONGEST_WORD) {
        return false;
    }
    const size_t shorter = min_size(length, suggestion->length);
    const size_t longer = length + suggestion->length - shorter;
    const size_t allowed = min_size(longer / 3, MOST_EDITS);

    size_t distance = SIZE_MAX;
    if (longer - shorter <= allowed) {
        distance = edit_distance(suggestion->word, suggestion->length, candidate, length);
    }
    if (distance > allowed) {
        /* "batch" for "batch_size" is a fair guess, though a poorer one than any typo. */
        if (shorter < SHORTEST_PREFIX || memcmp(suggestion->word, candidate, shorter) != 0) {
            return false;
        }
        distance = MOST_EDITS + 1 + longer - shorter;
    }
    if (distance >= suggestion->best_distance) {
        return false;
    }
    suggestion->best = candidate;
    suggestion->best_distance = distance;
    return true;
}

const char *suggest_among(const char *word, const char *const *candidates) {
    struct suggestion suggestion = suggest_for(word, strlen(word));
    for (; *candidates; candidates++) {
        suggest_consider(&suggestion, *candidates);
    }
    return suggestion.best;
}
