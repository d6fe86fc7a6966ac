#include "json/value.h"

#include "base/checked.h"
#include "base/map.h"
#include "base/quote.h"
#include "base/text.h"
#include "json/scan.h"

#include <cJSON.h>

/* cJSON is shown no number, so its fields for one are reused: `valueint` holds the
 * origin of every value and `valuedouble` the bits of an int64_t. `type` holds these, above the
 * bits that cJSON looks at. */
enum { TYPE_SHIFT = 16 };

/* Up to this many keys, comparing all pairs is cheaper than a map. */
enum { FEW_KEYS = 8 };

struct annotator {
    struct reporter *reporter;
    const char *next_offset;
    struct arena scratch;
};

/* The way from the top of the document to a value. */
struct step {
    const struct step *parent;
    const cJSON *value;
    size_t index;
};

static void point_along(struct reporter *reporter, const struct step *step) {
    if (step->parent) {
        point_along(reporter, step->parent);
        if (step->value->string) {
            point_to_key(reporter, step->value->string);
        } else {
            point_to_index(reporter, step->index);
        }
    }
}

static bool repeats_key(struct annotator *annotator, const struct step *member, struct map *keys) {
    const char *key = member->value->string;
    const cJSON *earlier = member->parent->value->child;
    for (size_t i = 0; i < member->index && i < FEW_KEYS; i++, earlier = earlier->next) {
        if (earlier->string && equals(earlier->string, key)) {
            return true;
        }
    }
    if (member->index == FEW_KEYS) {
        map_reserve(keys, &annotator->scratch, json_count(member->parent->value));
    }
    return member->index >= FEW_KEYS && map_add(keys, &annotator->scratch, key, key);
}

static enum json_type read_number(cJSON *value, const char *token) {
    int64_t integer = 0;
    if (!take_integer(&token, &integer) || *token == '.' || *token == 'e' || *token == 'E') {
        return JSON_NUMBER;
    }
    memcpy(&value->valuedouble, &integer, sizeof integer);
    return JSON_INTEGER;
}

static enum json_type read_type(cJSON *value, const char *token) {
    switch (*token) {
    case '"':
        return JSON_STRING;
    case '[':
        return JSON_ARRAY;
    case '{':
        return JSON_OBJECT;
    case 'n':
        return JSON_NULL;
    case 't':
    case 'f':
        return JSON_BOOLEAN;
    default:
        return read_number(value, token);
    }
}

/* The scan and the tree list the values in the same order. */
static void annotate(struct annotator *annotator, cJSON *value, const struct step *step) {
    struct reporter *reporter = annotator->reporter;
    uint32_t offset = 0;
    memcpy(&offset, annotator->next_offset, sizeof offset);
    annotator->next_offset += sizeof offset;
    value->valueint = (int)origin_of_offset(offset);
    value->type |= (int)read_type(value, reporter->source.text + offset) << TYPE_SHIFT;

    struct map keys = {0};
    struct step inner = {.parent = step};
    for (cJSON *child = value->child; child; child = child->next, inner.index++) {
        inner.value = child;
        annotate(annotator, child, &inner);
        if (child->string && repeats_key(annotator, &inner, &keys)) {
            point_along(reporter, &inner);
            report(reporter, RULE_DUPLICATE_KEY, at_key(at_origin(json_origin(child))),
                   "the key %s is already in this object", quote(child->string).text);
            report_help(reporter, "remove or rename one of the two");
        }
    }
}

json_value *json_parse(struct reporter *reporter, size_t max_depth) {
    struct scan scan = {0};
    cJSON *root = NULL;
    if (json_scan(reporter, max_depth, &scan)) {
        root = cJSON_ParseWithLength(scan.patched.bytes, scan.patched.length + 1);
        /* The text is known to be well-formed, which leaves cJSON one reason to fail. */
        reporter->out_of_memory |= !root;
    }
    if (root) {
        struct annotator annotator = {.reporter = reporter, .next_offset = scan.offsets.bytes};
        annotate(&annotator, root, &(struct step){.value = root});
        reporter->out_of_memory |= annotator.scratch.failed;
        arena_free(&annotator.scratch);
    }
    buffer_free(&scan.offsets);
    buffer_free(&scan.patched);
    return root;
}

void json_free(json_value *value) {
    cJSON_Delete(value);
}

enum json_type json_type_of(const json_value *value) {
    return value ? (enum json_type)(value->type >> TYPE_SHIFT) : JSON_MISSING;
}

const json_value *json_first(const json_value *container) {
    return container ? container->child : NULL;
}

const json_value *json_next(const json_value *item) {
    return item ? item->next : NULL;
}

size_t json_count(const json_value *container) {
    size_t count = 0;
    JSON_FOR_EACH (item, container) {
        count++;
    }
    return count;
}

const json_value *json_get(const json_value *object, const char *key) {
    return json_type_of(object) == JSON_OBJECT ? cJSON_GetObjectItemCaseSensitive(object, key)
                                               : NULL;
}

const char *json_key(const json_value *member) {
    return member ? member->string : NULL;
}

const char *json_string(const json_value *value) {
    return value ? value->valuestring : NULL;
}

bool json_integer(const json_value *value, int64_t *integer) {
    if (json_type_of(value) != JSON_INTEGER) {
        return false;
    }
    memcpy(integer, &value->valuedouble, sizeof *integer);
    return true;
}

origin_t json_origin(const json_value *value) {
    return value ? (origin_t)value->valueint : 0;
}

/* Reads the digits of an unsigned JSON number one by one, knowing where its point falls. */
static bool read_whole_number(const char *token, int64_t *integer) {
    enum { LARGEST_EXPONENT = 400 };
    const char *end = token + strspn(token, "0123456789.");
    int64_t exponent = 0;
    if (*end == 'e' || *end == 'E') {
        const char *digits = end + 1 + (end[1] == '+');
        if (!take_integer(&digits, &exponent) || exponent > LARGEST_EXPONENT) {
            return false;
        }
    }
    int64_t before_point = (int64_t)strspn(token, "0123456789") + exponent;
    *integer = 0;
    while (token < end || before_point > 0) {
        token += *token == '.' && token < end;
        const int digit = token < end ? *token++ - '0' : 0;
        if (before_point > 0) {
            before_point--;
            if (!multiply_int64(*integer, 10, integer) || !add_int64(*integer, digit, integer)) {
                return false;
            }
        } else if (digit) {
            return false;
        }
    }
    return true;
}

bool json_loose_integer(const struct source *source, const json_value *value, int64_t *integer) {
    if (json_type_of(value) == JSON_NUMBER) {
        const char *token = source->text + offset_of_origin(json_origin(value));
        return *token != '-' && read_whole_number(token, integer);
    }
    return json_string(value) && parse_integer(json_string(value), integer) && *integer >= 0;
}

const char *json_type_name(const json_value *value) {
    static const char *const names[] = {
        [JSON_MISSING] = "nothing",  [JSON_NULL] = "null",       [JSON_BOOLEAN] = "a boolean",
        [JSON_INTEGER] = "a number", [JSON_NUMBER] = "a number", [JSON_STRING] = "a string",
        [JSON_ARRAY] = "an array",   [JSON_OBJECT] = "an object"};
    return names[json_type_of(value)];
}
