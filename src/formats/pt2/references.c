#include "formats/pt2/references.h"

#include "base/text.h"

#include <stdio.h>

/* step: "[" (string | integer) "]" | "." name */
static bool take_step(const char **cursor, char key[PT2_MAX_KEY_BYTES]) {
    const char *at = *cursor;
    size_t length = 0;
    if (take(&at, ".")) {
        while ((is_word_byte(*at) || (unsigned char)*at >= 0x80) &&
               length + 1 < PT2_MAX_KEY_BYTES) {
            key[length++] = *at++;
        }
        if (*at == '(') {
            return false;
        }
    } else if (take(&at, "[")) {
        const bool is_string = *at == '\'' || *at == '"';
        const char *end = !is_string ? "]" : *at++ == '"' ? "\"]" : "']";
        while (*at && *at != *end && length + 1 < PT2_MAX_KEY_BYTES) {
            if (take(&at, "\\") && *at != '\\' && *at != *end) {
                return false;
            }
            key[length++] = *at++;
        }
        if (!take(&at, end)) {
            return false;
        }
    } else {
        return false;
    }
    key[length] = '\0';
    *cursor = at;
    return true;
}

/* Guards go by the parameters of forward(), but the arguments list the items of *args as args_0
 * and so on, and those of **kwargs by their own names. */
static const struct pt2_referent *take_parameter(const struct pt2_references *references,
                                                 const char **cursor) {
    const struct map *arguments = &references->by_name.children;
    char name[PT2_MAX_KEY_BYTES];
    char item[PT2_MAX_KEY_BYTES];
    if (!take_step(cursor, name)) {
        return NULL;
    }
    const struct pt2_referent *argument = map_get(arguments, name);
    if (argument || !take_step(cursor, item)) {
        return argument;
    }
    if (!is_digit(item[0])) {
        return map_get(arguments, item);
    }
    char joined[2 * PT2_MAX_KEY_BYTES];
    (void)snprintf(joined, sizeof joined, "%s_%s", name, item);
    argument = map_get(arguments, joined);
    return !argument && equals(name, "flat_args") ? map_get(&references->by_position.children, item)
                                                  : argument;
}

/* reference: "L" step+ (".size()[" integer "]")? */
const struct expr *pt2_take_reference(const struct pt2_references *references,
                                      const char **cursor) {
    const struct pt2_referent *referent =
        take(cursor, "L") ? take_parameter(references, cursor) : NULL;
    char key[PT2_MAX_KEY_BYTES];
    while (referent && take_step(cursor, key)) {
        referent = map_get(&referent->children, key);
    }
    const struct value *value = referent ? referent->value : NULL;
    if (!value) {
        return NULL;
    }
    int64_t axis = 0;
    const bool is_number =
        value->kind == VALUE_SCALAR || (take(cursor, ".size()[") && take_integer(cursor, &axis) &&
                                        take(cursor, "]") && (uint64_t)axis < value->rank);
    return is_number ? value->axes[axis].size : NULL;
}
