/* Counts the brackets in a piece of JSON, faulty or not, without parsing it. */
#ifndef JSON_BRACKETS_H
#define JSON_BRACKETS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bracket_count {
    int64_t depth_change; /* how many more it opens than it closes, outside strings */
    bool ends_in_string;
};

/* The text begins outside a string. */
struct bracket_count count_brackets(const char *text, size_t length);

#endif
