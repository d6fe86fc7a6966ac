/* JSON values: cJSON's tree, with exact integers and an origin for each value. */
#ifndef JSON_VALUE_H
#define JSON_VALUE_H

#include "json/source.h"

typedef struct cJSON json_value;

enum json_type {
    JSON_MISSING, /* of a NULL value */
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_INTEGER, /* digits alone, within int64_t */
    JSON_NUMBER,  /* any other number */
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
};

/* Parses the reporter's source, or returns NULL having reported why not. Duplicate keys are
 * reported, and stay in the tree. */
json_value *json_parse(struct reporter *reporter, size_t max_depth);
void json_free(json_value *value);

/* Every getter takes NULL, and answers for it as for a value of the wrong type, so that lookups
 * can be chained. */
enum json_type json_type_of(const json_value *value);
const json_value *json_first(const json_value *container);
const json_value *json_next(const json_value *item);
size_t json_count(const json_value *container);
const json_value *json_get(const json_value *object, const char *key); /* takes linear time */
const char *json_key(const json_value *member);
const char *json_string(const json_value *value);
bool json_integer(const json_value *value, int64_t *integer);
origin_t json_origin(const json_value *value);

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared. */
#define JSON_FOR_EACH(item, container)                                                             \
    for (const json_value *item = json_first(container); (item); (item) = json_next(item))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool json_is_container(const json_value *value) {
    return json_type_of(value) >= JSON_ARRAY;
}

/* The integer that a value such as 4.0, 1e3 or "4" stands for exactly, if there is one. */
bool json_loose_integer(const struct source *source, const json_value *value, int64_t *integer);

/* "an array", "a string" and so on. */
const char *json_type_name(const json_value *value);

#endif
