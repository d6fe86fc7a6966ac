#include "serde/read_spec.h"

#include "base/suggest.h"
#include "serde/read_dims.h"
#include "serde/read_tree.h"
#include "spec/constraint.h"
#include "json/foreign_config.h"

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
