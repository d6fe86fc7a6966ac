#include "serde/read_dims.h"

#include "base/text.h"

#include <inttypes.h>

#define VALUES_HELP "write a list of sizes, such as [224, 384, 512]"

enum dim_key { KEY_MIN, KEY_MAX, KEY_DERIVED, KEY_VALUES, KEY_OPT, DIM_KEYS };
static const char *const dim_keys[] = {"min", "max", "derived", "values", "opt", NULL};

static void report_bad_bound(struct reporter *reporter, const char *dim, const json_value *value) {
    const char *token = reporter->source.text + offset_of_origin(json_origin(value));
    const size_t length = token_length(token);
    const struct place place = at_field(reporter, dim, value);
    const bool is_number = json_type_of(value) == JSON_NUMBER;
    const bool is_max = equals(json_key(value), "max");
    const bool is_opt = equals(json_key(value), "opt");
    if (is_number && strspn(token, "-0123456789") == length) {
        report(reporter, RULE_BAD_RANGE, place, "the %s of %s does not fit in 64 bits",
               json_key(value), quote(dim).text);
        report_help(reporter, is_opt
                                  ? "write a size that the dim takes"
                                  : "bounds are from 0 to 2^63-1; for no upper bound, write null");
        return;
    }
    report(reporter, RULE_WRONG_TYPE, place, "the %s of %s is %s, not an integer", json_key(value),
           quote(dim).text, is_number ? escaped_span(token, length).text : json_type_name(value));
    int64_t meant = 0;
    if (json_loose_integer(&reporter->source, value, &meant)) {
        report_help(reporter, "write %" PRId64, meant);
        report_edit_with(reporter, EDIT_REPLACE, json_origin(value), "%" PRId64, meant);
    } else {
        report_help(reporter, is_max   ? "write an integer, or null for no upper bound"
                              : is_opt ? "write an integer, or remove the key"
                                       : "write an integer; 0 sets no lower bound");
    }
}

static bool read_bound(struct reporter *reporter, const char *dim, struct field field,
                       int64_t *bound) {
    if (!json_integer(field.value, bound)) {
        report_bad_bound(reporter, dim, field.value);
        return false;
    }
    return !field.is_repeated;
}

static void report_bad_value(struct reporter *reporter, const char *dim, const json_value *entry,
                             size_t index) {
    const char *token = reporter->source.text + offset_of_origin(json_origin(entry));
    const size_t length = token_length(token);
    const bool is_number = json_type_of(entry) == JSON_NUMBER;
    const bool is_huge = is_number && strspn(token, "-0123456789") == length;
    int64_t meant = 0;
    point_to_dim(reporter, dim, "values");
    point_to_index(reporter, index);
    report(reporter, is_huge ? RULE_BAD_RANGE : RULE_WRONG_TYPE, at_origin(json_origin(entry)),
           "a value of %s is %s, not a%s integer", quote(dim).text,
           is_number ? escaped_span(token, length).text : json_type_name(entry),
           is_huge ? " 64-bit" : "n");
    if (json_loose_integer(&reporter->source, entry, &meant)) {
        report_help(reporter, "write %" PRId64, meant);
        report_edit_with(reporter, EDIT_REPLACE, json_origin(entry), "%" PRId64, meant);
    } else {
        report_help(reporter, VALUES_HELP);
    }
}

static bool read_values(struct reader *reader, struct field field, struct declared_dim *declared) {
    struct reporter *reporter = reader->reporter;
    const char *name = declared->dim.name;
    if (json_type_of(field.value) != JSON_ARRAY) {
        report(reporter, RULE_WRONG_TYPE, at_field(reporter, name, field.value),
               "\"values\" is %s, not an array", json_type_name(field.value));
        report_help(reporter, VALUES_HELP);
        return false;
    }
    int64_t *values = ARENA_ARRAY(&reader->spec->arena, int64_t, json_count(field.value));
    size_t count = 0;
    bool is_readable = values && !field.is_repeated;
    JSON_FOR_EACH (entry, values ? field.value : NULL) {
        if (!json_integer(entry, &values[count])) {
            report_bad_value(reporter, name, entry, count);
            is_readable = false;
        }
        count++;
    }
    if (is_readable) {
        declared->has_values = true;
        declared->values_origin = json_origin(field.value);
        declared->dim.values = values;
        declared->dim.value_count = count;
    }
    return is_readable;
}

static void read_values_and_opt(struct reader *reader, const struct field *fields,
                                struct declared_dim *declared) {
    struct dim *dim = &declared->dim;
    if (fields[KEY_VALUES].value && !read_values(reader, fields[KEY_VALUES], declared)) {
        declared->has_unreadable_range = true;
    }
    /* The values give the bounds that a draft leaves out. */
    if (dim->value_count && !fields[KEY_MIN].value) {
        dim->range.low = dim->values[0];
        declared->min_origin = declared->values_origin;
    }
    if (dim->value_count && !fields[KEY_MAX].value) {
        dim->range.high = dim->values[dim->value_count - 1];
        dim->has_max = true;
    }
    declared->opt_origin = json_origin(fields[KEY_OPT].value);
    dim->has_opt = fields[KEY_OPT].value &&
                   read_bound(reader->reporter, dim->name, fields[KEY_OPT], &dim->opt);
}

static void report_missing_fields(struct reporter *reporter, struct declared_dim *declared,
                                  const struct field *fields, bool all_known) {
    static const char *const values[] = {"0", "null", "[]"};
    for (size_t key = 0; key <= KEY_DERIVED; key++) {
        if (fields[key].value) {
            continue;
        }
        report(reporter, RULE_MISSING_KEY, at_dim(reporter, &declared->dim), "%s has no \"%s\"",
               quote(declared->dim.name).text, dim_keys[key]);
        report_help(reporter,
                    "add \"%s\": %s, or if this is a draft, complete it with `dynshape dump`",
                    dim_keys[key], values[key]);
        declared->has_unreadable_range |= key != KEY_DERIVED;
        declared->derived.is_unreadable |= key == KEY_DERIVED;
        /* An unknown key may be the missing one, misspelt. */
        if (key == KEY_DERIVED && all_known) {
            report_edit_with(reporter, EDIT_APPEND, declared->dim.origin, "\"derived\": []");
        }
    }
}

static void read_dim(struct reader *reader, const json_value *value,
                     struct declared_dim *declared) {
    struct reporter *reporter = reader->reporter;
    struct dim *dim = &declared->dim;
    if (json_type_of(value) != JSON_OBJECT) {
        point_to_dim(reporter, dim->name, NULL);
        report(reporter, RULE_WRONG_TYPE, at_origin(dim->origin), "the dim %s is %s, not an object",
               quote(dim->name).text, json_type_name(value));
        report_help(reporter, "write it as in " DIM_EXAMPLE);
        declared->has_unreadable_range = true;
        declared->derived.is_unreadable = true;
        return;
    }
    struct field fields[DIM_KEYS] = {0};
    const bool all_known = read_fields(reporter, dim->name, value, dim_keys, fields);
    declared->min_origin = json_origin(fields[KEY_MIN].value);
    dim->max_origin = json_origin(fields[KEY_MAX].value);
    dim->has_max = json_type_of(fields[KEY_MAX].value) > JSON_NULL;

    if (fields[KEY_MIN].value &&
        !read_bound(reporter, dim->name, fields[KEY_MIN], &dim->range.low)) {
        declared->has_unreadable_range = true;
    }
    if (dim->has_max && !read_bound(reporter, dim->name, fields[KEY_MAX], &dim->range.high)) {
        declared->has_unreadable_range = true;
    }
    if (fields[KEY_DERIVED].value) {
        read_list(reader, dim->name, fields[KEY_DERIVED], &declared->derived);
    }
    read_values_and_opt(reader, fields, declared);
    if (reader->outline->kind != OUTLINE_DRAFT) {
        report_missing_fields(reporter, declared, fields, all_known);
    }
}

void read_dims(struct reader *reader, struct field field) {
    struct outline *outline = reader->outline;
    outline->has_unreadable_dims = field.is_repeated || json_type_of(field.value) != JSON_OBJECT;
    if (field.value && json_type_of(field.value) != JSON_OBJECT) {
        report(reader->reporter, RULE_WRONG_TYPE, at_field(reader->reporter, NULL, field.value),
               "\"dims\" is %s, not an object", json_type_name(field.value));
        report_help(reader->reporter, "write it as in {\"batch\": " DIM_EXAMPLE "}, or {}");
        return;
    }
    const size_t count = json_count(field.value);
    struct declared_dim *declared = ARENA_ARRAY(&outline->scratch, struct declared_dim, count);
    outline->dims = ARENA_ARRAY(&outline->scratch, struct declared_dim *, count);
    JSON_FOR_EACH (value, declared && outline->dims ? field.value : NULL) {
        declared->dim = (struct dim){.name = arena_string(&reader->spec->arena, json_key(value)),
                                     .range = EVERY_SIZE,
                                     .origin = json_origin(value)};
        if (!declared->dim.name) {
            return;
        }
        read_dim(reader, value, declared);
        outline->dims[outline->dim_count++] = declared++;
    }
}
