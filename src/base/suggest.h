/* "Did you mean": picks the candidate nearest to a word, if any is near. */
#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include <stdbool.h>
#include <stddef.h>

struct suggestion {
    const char *word;
    size_t length;
    const char *best; /* NULL until a candidate is near enough */
    size_t best_distance;
};

struct suggestion suggest_for(const char *word, size_t length);

/* Returns whether `candidate` is the best so far. Takes constant time. */
bool suggest_consider(struct suggestion *suggestion, const char *candidate);

/* The nearest of a list that ends in NULL, or NULL. */
const char *suggest_among(const char *word, const char *const *candidates);

#endif
