/* Finds the part of a JSON document that describes inputs, and reads it into plain data. */
#include "json/document.h"
#include "base/suggest.h"
#include "base/text.h"
#include "formats/config/reader.h"
#include "json/foreign_config.h"

/* A misspelt table would otherwise give a static spec without a word. */
static void report_misspelt_keys(struct reporter *reporter, const json_value *holder) {
    static const char *const keys[] = {
        AXES_KEY,       SHAPES_KEY,      "input_names",  "input_shapes", "input_types",
        "output_names", "output_shapes", "output_types", "kv_cache",     "dims"};
    JSON_FOR_EACH (member, holder) {
        const char *key = json_key(member);
        struct suggestion suggestion = suggest_for(key, strlen(key));
        bool is_known = false;
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            is_known |= equals(key, keys[i]);
            suggest_consider(&suggestion, keys[i]);
        }
        if (!is_known && suggestion.best && !json_get(holder, suggestion.best)) {
            report(reporter, RULE_LOSSY_CONVERSION, at_key(at_json(member)),
                   "the key %s is not known, so it is left out", quote(key).text);
            report_help(reporter, "did you mean %s?", quote(suggestion.best).text);
        }
    }
}

/* The member if it is of that type and not empty. Olive writes null for one that is unset. */
static const json_value *member_of(struct reporter *reporter, const json_value *holder,
                                   const char *key, enum json_type type) {
    const json_value *value = json_get(holder, key);
    const bool is_empty = json_is_container(value) && !json_first(value);
    if (json_type_of(value) <= JSON_NULL || is_empty) {
        return NULL;
    }
    if (json_type_of(value) != type) {
        report(reporter, RULE_BAD_MODEL, at_json(value), "%s is %s, not %s", quote(key).text,
               json_type_name(value), type == JSON_ARRAY ? "an array" : "an object");
        return NULL;
    }
    return value;
}

/* Returns the copy that is kept, or NULL. */
static const char *add_name(const struct config_reader *reader, const json_value *item,
                            const char *role, struct map *names) {
    if (!json_string(item)) {
        report(reader->reporter, RULE_BAD_MODEL, at_json(item), "an %s name is %s, not a string",
               role, json_type_name(item));
        return NULL;
    }
    const char *name = arena_string(reader->arena, json_string(item));
    if (name) {
        map_add(names, reader->arena, name, name);
    }
    return name;
}

static void read_inputs(const struct config_reader *reader, const json_value *holder) {
    struct reporter *reporter = reader->reporter;
    struct config *config = reader->config;
    const json_value *names = member_of(reporter, holder, "input_names", JSON_ARRAY);
    const json_value *shapes = member_of(reporter, holder, "input_shapes", JSON_ARRAY);
    if (shapes && !reporter->errors && json_count(shapes) != json_count(names)) {
        report(reporter, RULE_BAD_MODEL, at_json(shapes),
               "\"input_shapes\" and \"input_names\" differ in length, %zu against %zu",
               json_count(shapes), json_count(names));
        report_help(reporter, "give one shape for each name, as in [[2, 16], [2]]");
        return;
    }
    config->inputs = ARENA_ARRAY(reader->arena, struct config_input, json_count(names));
    struct map seen = {0};
    const json_value *shape = json_first(shapes);
    JSON_FOR_EACH (item, names) {
        const char *name = add_name(reader, item, "input", &seen);
        if (!name || reader->arena->failed) {
            return;
        }
        if (seen.count == config->input_count) {
            report(reporter, RULE_DUPLICATE_KEY, at_json(item), "two inputs are named %s",
                   quote(name).text);
            report_help(reporter, "give each input a name of its own");
            return;
        }
        config->inputs[config->input_count++] =
            (struct config_input){.name = name, .shape = read_input_shape(reader, shape, name)};
        shape = json_next(shape);
    }
}

/* Olive's default exporter reads dynamic_axes alone, while dynamo prefers dynamic_shapes. */
static void read_tables(const struct config_reader *reader, const json_value *document,
                        const json_value *holder) {
    struct config *config = reader->config;
    const bool is_by_position = json_type_of(json_get(holder, SHAPES_KEY)) == JSON_ARRAY;
    const json_value *axes = member_of(reader->reporter, holder, AXES_KEY, JSON_OBJECT);
    const json_value *shapes =
        member_of(reader->reporter, holder, SHAPES_KEY, is_by_position ? JSON_ARRAY : JSON_OBJECT);
    const bool follows_axes =
        !shapes || (axes && find_olive_exporter(reader, document) == EXPORTER_LEGACY);
    if (axes || follows_axes) {
        read_axes_table(reader, axes, follows_axes ? &config->table : &config->other_table);
    }
    if (shapes) {
        read_shapes_table(reader, shapes, follows_axes ? &config->other_table : &config->table);
    }
}

static void read_holder(const struct config_reader *reader, const json_value *document,
                        const json_value *holder) {
    struct reporter *reporter = reader->reporter;
    struct config *config = reader->config;
    report_misspelt_keys(reporter, holder);
    read_inputs(reader, holder);
    JSON_FOR_EACH (item, member_of(reporter, holder, "output_names", JSON_ARRAY)) {
        add_name(reader, item, "output", &config->outputs);
    }
    read_tables(reader, document, holder);
    if (reporter->errors || reader->arena->failed) {
        return;
    }
    if (config->input_count) {
        pair_entries(reader, &config->table);
        pair_entries(reader, &config->other_table);
    } else if (config->other_table.key) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(config->other_table.root.origin),
               "%s is left out, and the spec follows %s", quote(config->other_table.key).text,
               quote(config->table.key).text);
        report_help(reporter, "add \"input_names\" to have the two compared");
    }
    check_olive_export(reader, document);
    check_olive_cache(reader, holder);
}

static bool is_list_of_integers(const json_value *value) {
    JSON_FOR_EACH (item, value) {
        if (json_type_of(item) != JSON_INTEGER) {
            return false;
        }
    }
    return json_type_of(value) == JSON_ARRAY;
}

enum bare_form { NOT_BARE, BARE_LISTS, BARE_MAPS };

/* How the document could be the value of dynamic_axes alone. */
static enum bare_form bare_form_of(const json_value *document) {
    bool has_map = false;
    bool has_numbers = false;
    bool has_other_list = false;
    JSON_FOR_EACH (member, document) {
        const enum json_type type = json_type_of(member);
        if (!json_key(member) ||
            (type != JSON_ARRAY && type != JSON_NULL && !is_json_axis_map(member))) {
            return NOT_BARE;
        }
        has_map |= type == JSON_OBJECT && json_first(member);
        has_numbers |= is_list_of_integers(member);
        has_other_list |= type == JSON_ARRAY && !is_list_of_integers(member);
    }
    if (has_map) {
        return BARE_MAPS;
    }
    return has_numbers && !has_other_list ? BARE_LISTS : NOT_BARE;
}

static bool describes_inputs(const json_value *holder) {
    return json_first(json_get(holder, SHAPES_KEY)) ||
           json_first(json_get(holder, "input_names")) ||
           json_type_of(json_get(holder, AXES_KEY)) > JSON_NULL;
}

static void report_no_config(struct reporter *reporter, const json_value *document,
                             struct place place) {
    if (report_olive_without_inputs(reporter, document)) {
        return;
    }
    if (bare_form_of(document) == BARE_LISTS) {
        report(reporter, RULE_BAD_MODEL, place,
               "this JSON has only lists of numbers, which may be shapes or dynamic axes");
        report_help(reporter, "if they are axes, give the inputs' shapes with --inputs FILE; if "
                              "they are shapes, this is the file for --inputs");
        return;
    }
    report(reporter, RULE_BAD_MODEL, place, "this JSON has no dynamic axes or inputs to import");
    report_help(reporter, "a config has \"dynamic_axes\", \"dynamic_shapes\" or \"input_names\"");
}

static void read_document(const struct config_reader *reader, const json_value *document,
                          bool has_shapes) {
    struct reporter *reporter = reader->reporter;
    const struct foreign_config found = find_foreign_config(document);
    const json_value *holder = found.holder ? found.holder : document;
    const enum bare_form bare = bare_form_of(document);
    if (json_get(document, SHAPES_KEY) && json_get(document, "dims")) {
        report(reporter, RULE_BAD_MODEL, at_json(holder), "this is a spec or a draft already");
        report_help(reporter,
                    "`dynshape lint` checks a spec, and `dynshape dump` completes a draft");
    } else if (found.kind == FOREIGN_PADDLE) {
        report(reporter, RULE_BAD_MODEL, at_json(holder), PADDLE_MESSAGE);
        report_help(reporter, PADDLE_HELP);
    } else if (found.rival) {
        report(reporter, RULE_BAD_MODEL, at_json(found.rival),
               "the config describes the inputs of a second model here");
        report_help(reporter, "a spec is for one model; put this object in a file of its own");
    } else if (describes_inputs(holder)) {
        read_holder(reader, document, holder);
    } else if (bare == BARE_MAPS || (bare == BARE_LISTS && has_shapes)) {
        read_axes_table(reader, document, &reader->config->table);
    } else {
        report_no_config(reporter, document, at_json(holder));
    }
}

bool parse_config(struct reporter *reporter, struct arena *arena, const char *bytes, size_t length,
                  bool has_shapes, struct config *config) {
    rule_set_add(&reporter->ignored, RULE_FILE_ENCODING); /* it is another tool's file */
    json_value *document = parse_document(reporter, arena, bytes, length);
    const bool is_json = document && !reporter->errors;
    if (is_json) {
        read_document(&(struct config_reader){reporter, arena, config}, document, has_shapes);
    }
    json_free(document);
    return is_json && !reporter->errors && !arena->failed;
}
