#include "serde/read_spec.h"

#include "base/suggest.h"
#include "base/text.h"
#include "serde/read_tree.h"
#include "spec/constraint.h"
#include "json/foreign_config.h"

#include <inttypes.h>

#define DIM_EXAMPLE "{\"min\": 1, \"max\": 64, \"derived\": []}"
#define VALUES_HELP "write a list of sizes, such as [224, 384, 512]"

enum document_key {
    KEY_TREE,
    KEY_DIMS,
    KEY_SUMS,
    KEY_SCHEMA,
    KEY_CONSTRAINTS,
    KEY_OUTPUTS,
    DOCUMENT_KEYS
};
static const char *const document_keys[] = {TREE_KEY,        "dims",      "sums", "$schema",
                                            CONSTRAINTS_KEY, OUTPUTS_KEY, NULL};

enum dim_key { KEY_MIN, KEY_MAX, KEY_DERIVED, KEY_VALUES, KEY_OPT, DIM_KEYS };
static const char *const dim_keys[] = {"min", "max", "derived", "values", "opt", NULL};

struct reader {
    struct reporter *reporter;
    dynshape_spec *spec;
    struct outline *outline;
};

struct field {
    const json_value *value;
    bool is_repeated; /* so there is no telling which value was meant */
};

/* `dim` is the name of the dim that `value` is a field of, or NULL for a field of the document. */
static struct place at_field(struct reporter *reporter, const char *dim, const json_value *value) {
    if (dim) {
        point_to_dim(reporter, dim, json_key(value));
    } else {
        point_to_key(reporter, json_key(value));
    }
    return at_origin(json_origin(value));
}

static void report_unknown_key(struct reporter *reporter, const char *dim, const json_value *member,
                               const char *const *keys) {
    const char *nearest = suggest_among(json_key(member), keys);
    report(reporter, RULE_UNKNOWN_KEY, at_key(at_field(reporter, dim, member)),
           "%s is not a key of a %s", quote(json_key(member)).text, dim ? "dim" : "spec");
    if (nearest) {
        report_help(reporter, "did you mean \"%s\"?", nearest);
    } else if (dim) {
        report_help(reporter, "remove it; the keys are \"min\", \"max\" and \"derived\", and "
                              "optionally \"values\" and \"opt\"");
    } else {
        report_help(reporter, "remove it; the keys are \"" TREE_KEY "\" and \"dims\", and "
                              "optionally \"sums\", \"" CONSTRAINTS_KEY "\", \"" OUTPUTS_KEY
                              "\" and \"$schema\"");
    }
}

/* Fills `fields` in the order of `keys`. Returns whether every key was known. */
static bool read_fields(struct reporter *reporter, const char *dim, const json_value *object,
                        const char *const *keys, struct field *fields) {
    bool all_known = true;
    JSON_FOR_EACH (member, object) {
        const char *name = json_key(member);
        size_t key = 0;
        while (keys[key] && !equals(keys[key], name)) {
            key++;
        }
        if (!keys[key]) {
            report_unknown_key(reporter, dim, member, keys);
            all_known = false;
        } else if (fields[key].value) {
            fields[key].is_repeated = true;
        } else {
            fields[key].value = member;
        }
    }
    return all_known;
}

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

static void read_list(struct reader *reader, const char *dim, struct field field,
                      struct declared_list *list) {
    struct reporter *reporter = reader->reporter;
    const char *example = dim                              ? "2*d + 1"
                          : list == &reader->outline->sums ? "past + seq"
                                                           : "batch*seq <= 8192";
    list->is_unreadable = field.is_repeated;
    if (json_type_of(field.value) != JSON_ARRAY) {
        report(reporter, RULE_WRONG_TYPE, at_field(reporter, dim, field.value),
               "\"%s\" is %s, not an array", json_key(field.value), json_type_name(field.value));
        report_help(reporter, "write a list of expressions, such as [%s], or []",
                    quote(json_string(field.value) ? json_string(field.value) : example).text);
        list->is_unreadable = true;
        return;
    }
    list->origin = json_origin(field.value);
    if (!json_first(field.value)) {
        return;
    }
    list->entries =
        ARENA_ARRAY(&reader->outline->scratch, struct declared_text, json_count(field.value));
    JSON_FOR_EACH (entry, list->entries ? field.value : NULL) {
        const char *text = json_string(entry);
        if (!text) {
            at_field(reporter, dim, field.value);
            point_to_index(reporter, list->count);
            report(reporter, RULE_WRONG_TYPE, at_origin(json_origin(entry)),
                   "an entry of \"%s\" is %s, not a string", json_key(field.value),
                   json_type_name(entry));
            report_help(reporter, "write an expression, such as \"%s\"", example);
            list->is_unreadable = true;
        }
        list->entries[list->count++] = (struct declared_text){
            text ? arena_string(&reader->outline->scratch, text) : NULL, json_origin(entry)};
    }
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

static void read_dims(struct reader *reader, struct field field) {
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

static void read_schema(struct reader *reader, const json_value *value) {
    if (json_string(value)) {
        reader->spec->schema = arena_string(&reader->spec->arena, json_string(value));
        reader->outline->schema_origin = json_origin(value);
    } else if (value) {
        report(reader->reporter, RULE_WRONG_TYPE, at_field(reader->reporter, NULL, value),
               "\"$schema\" is %s, not a string", json_type_name(value));
        report_help(reader->reporter, "write the path or the URL of dynshape.schema.json");
    }
}

static bool has_any_spec_key(const json_value *document) {
    JSON_FOR_EACH (member, document) {
        const char *nearest = suggest_among(json_key(member), document_keys);
        if (nearest == document_keys[KEY_TREE] || nearest == document_keys[KEY_DIMS]) {
            return true;
        }
    }
    return false;
}

/* Another tool's file is one mistake, however many keys it has. */
static bool report_other_format(struct reporter *reporter, const json_value *document) {
    const struct place place = at_origin(json_origin(document));
    const enum foreign_kind kind = find_foreign_config(document).kind;
    if (kind == FOREIGN_PADDLE) {
        report(reporter, RULE_MISSING_KEY, place, PADDLE_MESSAGE ", and it has no \"dims\"");
        report_help(reporter, PADDLE_HELP);
    } else if (kind != FOREIGN_NONE) {
        report(reporter, RULE_MISSING_KEY, place, "this is %s, not a spec: it has no \"dims\"",
               kind == FOREIGN_OLIVE ? "an Olive config" : "a dynamic_axes config");
        report_help(reporter, "`dynshape import` makes a spec from it");
    } else if (!has_any_spec_key(document)) {
        report(reporter, RULE_MISSING_KEY, place,
               "this is %s: it has neither \"" TREE_KEY "\" nor \"dims\"",
               describe_non_spec(document));
        report_help(reporter, "a spec is {\"" TREE_KEY "\": {\"x\": [\"batch\", 3]}, \"dims\": "
                              "{\"batch\": " DIM_EXAMPLE "}}");
    } else {
        return false;
    }
    return true;
}

static void read_document(struct reader *reader, const json_value *document) {
    struct reporter *reporter = reader->reporter;
    struct outline *outline = reader->outline;
    struct field fields[DOCUMENT_KEYS] = {0};
    read_fields(reporter, NULL, document, document_keys, fields);
    for (size_t key = KEY_TREE; key <= KEY_DIMS; key++) {
        if (!fields[key].value) {
            report(reporter, RULE_MISSING_KEY, at_origin(outline->origin),
                   "the document has no \"%s\"", document_keys[key]);
            report_help(reporter,
                        key == KEY_DIMS
                            ? "add it, with the range of each dim, or as {} if there is none"
                            : "add it, with the shape of each argument");
        }
    }
    read_schema(reader, fields[KEY_SCHEMA].value);
    read_dims(reader, fields[KEY_DIMS]);
    if (fields[KEY_SUMS].value) {
        read_list(reader, NULL, fields[KEY_SUMS], &outline->sums);
    }
    if (fields[KEY_CONSTRAINTS].value) {
        read_list(reader, NULL, fields[KEY_CONSTRAINTS], &outline->constraints);
    }
    outline->has_unreadable_tree = !fields[KEY_TREE].value || fields[KEY_TREE].is_repeated;
    const struct tree_reader tree_reader = {TREE_OF_SPEC, &reporter->source, &reader->spec->arena,
                                            &outline->scratch};
    if (fields[KEY_TREE].value) {
        reader->spec->tree = read_tree(&tree_reader, fields[KEY_TREE].value);
    }
    if (fields[KEY_OUTPUTS].value) {
        reader->spec->outputs = read_tree(&tree_reader, fields[KEY_OUTPUTS].value);
    }
}

bool read_outline(const json_value *document, struct reporter *reporter, dynshape_spec *spec,
                  struct outline *outline) {
    if (json_type_of(document) != JSON_OBJECT) {
        report(reporter, RULE_WRONG_TYPE, at_origin(json_origin(document)),
               "the document is %s, not an object", json_type_name(document));
        report_help(reporter, json_string(document)
                                  ? "JSON that was encoded twice looks like this; dump it once"
                                  : "a spec is {\"" TREE_KEY "\": ..., \"dims\": {...}}");
        return false;
    }
    if (!json_get(document, "dims") && report_other_format(reporter, document)) {
        return false;
    }
    outline->origin = json_origin(document);
    read_document(&(struct reader){reporter, spec, outline}, document);
    return true;
}
