#include "serde/read_fields.h"

#include "base/suggest.h"
#include "base/text.h"
#include "spec/constraint.h"

struct place at_field(struct reporter *reporter, const char *dim, const json_value *value) {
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

bool read_fields(struct reporter *reporter, const char *dim, const json_value *object,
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

void read_list(struct reader *reader, const char *dim, struct field field,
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
