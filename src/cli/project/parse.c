/* Reads the project file, and reports each of its faults. */
#include "base/quote.h"
#include "base/suggest.h"
#include "base/text.h"
#include "cli/io/paths.h"
#include "cli/project/project.h"
#include "cli/selection.h"
#include "json/document.h"

/* Where a value stands. The document has no `up`, and an array's item no key. */
struct spot {
    const json_value *value;
    const struct spot *up;
    size_t index;
};

struct parser {
    struct reporter reporter;
    struct project *project;
    struct arena *arena;
};

typedef bool string_check(struct parser *parser, const struct spot *spot, const char *text);

static void point_to(struct reporter *reporter, const struct spot *spot) {
    if (!spot->up) {
        return;
    }
    point_to(reporter, spot->up);
    if (json_type_of(spot->up->value) == JSON_OBJECT) {
        point_to_key(reporter, json_key(spot->value));
    } else {
        point_to_index(reporter, spot->index);
    }
}

/* Also sets the pointer of the next finding. */
static struct place at(struct parser *parser, const struct spot *spot) {
    point_to(&parser->reporter, spot);
    return at_origin(json_origin(spot->value));
}

static bool expect(struct parser *parser, const struct spot *spot, enum json_type type,
                   const char *wanted) {
    if (json_type_of(spot->value) != type) {
        report(&parser->reporter, RULE_WRONG_TYPE, at(parser, spot), "expected %s, found %s",
               wanted, json_type_name(spot->value));
    }
    return json_type_of(spot->value) == type;
}

/* Returns the key of `keys` that was meant, or NULL. */
static const char *report_key(struct parser *parser, const struct spot *spot,
                              const char *const *keys, const char *listing) {
    const char *meant = suggest_among(json_key(spot->value), keys);
    report(&parser->reporter, RULE_UNKNOWN_KEY, at_key(at(parser, spot)), "unknown key %s",
           quote(json_key(spot->value)).text);
    if (meant) {
        report_help(&parser->reporter, "did you mean \"%s\"?", meant);
    } else {
        report_help(&parser->reporter, "%s", listing);
    }
    return meant;
}

static bool check_warning(struct parser *parser, const struct spot *spot, const char *prefix) {
    struct reporter *reporter = &parser->reporter;
    if (*prefix && begins_a_rule(prefix, DYNSHAPE_WARNING)) {
        return true;
    }
    if (*prefix && begins_a_rule(prefix, DYNSHAPE_ERROR)) {
        report(reporter, RULE_BAD_OPTION, at(parser, spot),
               "%s is an error, which is always reported", quote(prefix).text);
        report_help(reporter, "list only warnings");
        return false;
    }
    report(reporter, RULE_BAD_OPTION, at(parser, spot), "%s names no warning", quote(prefix).text);
    if (nearest_rule(prefix)) {
        report_help(reporter, "did you mean \"%s\"?", nearest_rule(prefix));
    } else {
        report_help(reporter,
                    "give each name or prefix as a string; `dynshape explain` lists them");
    }
    return false;
}

static bool check_glob_at(struct parser *parser, const struct spot *spot, const char *glob,
                          bool is_key) {
    const char *fault = NULL;
    if (!*glob) {
        fault = "is empty";
    } else if (*glob == '!') {
        fault = "is negated, which is not supported";
    } else if (strchr(glob, '\\')) {
        fault = "has a backslash";
    } else if (equals(glob, "..") || starts_with(glob, "../") || strstr(glob, "/../")) {
        fault = "has \"..\", which matches nothing";
    } else {
        return true;
    }
    const struct place place = at(parser, spot);
    report(&parser->reporter, RULE_BAD_OPTION, is_key ? at_key(place) : place, "the glob %s %s",
           quote(glob).text, fault);
    report_help(&parser->reporter, "write a path below this file's folder, as in \"old/*.json\"");
    return false;
}

static bool check_glob(struct parser *parser, const struct spot *spot, const char *glob) {
    return check_glob_at(parser, spot, glob, false);
}

static const char **read_strings(struct parser *parser, const struct spot *spot,
                                 string_check *check) {
    if (!expect(parser, spot, JSON_ARRAY, "an array of strings")) {
        if (json_string(spot->value)) {
            report_help(&parser->reporter, "write [%s]", quote(json_string(spot->value)).text);
        }
        return NULL;
    }
    const char **strings = ARENA_ARRAY(parser->arena, const char *, json_count(spot->value) + 1);
    struct spot item = {json_first(spot->value), spot, 0};
    for (size_t count = 0; strings && item.value;
         item.value = json_next(item.value), item.index++) {
        const char *text = json_string(item.value);
        if (expect(parser, &item, JSON_STRING, "a string") && check(parser, &item, text)) {
            strings[count++] = arena_string(parser->arena, text);
        }
    }
    return strings;
}

static void read_file_ignores(struct parser *parser, const struct spot *spot) {
    struct project *project = parser->project;
    if (!expect(parser, spot, JSON_OBJECT, "an object of globs and their warnings")) {
        return;
    }
    project->file_ignores_count = 0;
    project->file_ignores =
        ARENA_ARRAY(parser->arena, struct file_ignores, json_count(spot->value));
    JSON_FOR_EACH (member, project->file_ignores ? spot->value : NULL) {
        const struct spot entry = {member, spot, 0};
        const bool is_sound = check_glob_at(parser, &entry, json_key(member), true);
        const char **prefixes = read_strings(parser, &entry, check_warning);
        if (is_sound && prefixes) {
            project->file_ignores[project->file_ignores_count++] =
                (struct file_ignores){arena_string(parser->arena, json_key(member)), prefixes};
        }
    }
}

static const char *read_path(struct parser *parser, const struct spot *spot) {
    const char *path = json_string(spot->value);
    if (!expect(parser, spot, JSON_STRING, "a path")) {
        return NULL;
    }
    if (!*path || strchr(path, '\\')) {
        report(&parser->reporter, RULE_BAD_OPTION, at(parser, spot), "the path %s %s",
               quote(path).text, *path ? "has a backslash" : "is empty");
        report_help(&parser->reporter, "write it from this file's folder, as in \"models/a.onnx\"");
        return NULL;
    }
    const char *own = parser->project->path;
    struct buffer joined = {0};
    buffer_append(&joined, own, *path == '/' ? 0 : folder_length(own));
    buffer_string(&joined, equals(path, "-") ? "./-" : path); /* never standard input */
    path = arena_string(parser->arena, buffer_text(&joined));
    parser->reporter.out_of_memory |= joined.failed;
    buffer_free(&joined);
    return path;
}

static void read_model(struct parser *parser, const struct spot *spot,
                       struct project_model *model) {
    static const char *const keys[] = {"model", "spec", "ops", NULL};
    static const char example[] = "write {\"model\": \"a.onnx\", \"spec\": \"a.json\"}";
    if (!expect(parser, spot, JSON_OBJECT, "an object")) {
        report_help(&parser->reporter, "%s", example);
        return;
    }
    bool has_model = json_get(spot->value, "model") != NULL;
    JSON_FOR_EACH (member, spot->value) {
        const struct spot field = {member, spot, 0};
        if (equals(json_key(member), "model")) {
            model->model = read_path(parser, &field);
        } else if (equals(json_key(member), "spec")) {
            model->spec = read_path(parser, &field);
        } else if (equals(json_key(member), "ops")) {
            model->ops = read_path(parser, &field);
        } else {
            has_model |= report_key(parser, &field, keys,
                                    "the keys are \"model\", \"spec\" and \"ops\"") == keys[0];
        }
    }
    if (!has_model) {
        report(&parser->reporter, RULE_MISSING_KEY, at(parser, spot),
               "this entry has no \"model\"");
        report_help(&parser->reporter, "%s", example);
    }
}

static void read_models(struct parser *parser, const struct spot *spot) {
    struct project *project = parser->project;
    if (!expect(parser, spot, JSON_ARRAY, "an array of models")) {
        return;
    }
    project->models = ARENA_ARRAY(parser->arena, struct project_model, json_count(spot->value));
    struct spot item = {json_first(spot->value), spot, 0};
    for (; project->models && item.value; item.value = json_next(item.value), item.index++) {
        read_model(parser, &item, &project->models[item.index]);
    }
    project->model_count = item.index;
}

static void read_member(struct parser *parser, const struct spot *spot) {
    static const char *const keys[] = {"$schema",          "select", "ignore", "exclude",
                                       "per-file-ignores", "models", NULL};
    struct project *project = parser->project;
    const char *key = json_key(spot->value);
    if (equals(key, "$schema")) {
        expect(parser, spot, JSON_STRING, "a string");
    } else if (equals(key, "select")) {
        project->select = read_strings(parser, spot, check_warning);
    } else if (equals(key, "ignore")) {
        project->ignore = read_strings(parser, spot, check_warning);
    } else if (equals(key, "exclude")) {
        project->exclude = read_strings(parser, spot, check_glob);
    } else if (equals(key, "per-file-ignores")) {
        read_file_ignores(parser, spot);
    } else if (equals(key, "models")) {
        read_models(parser, spot);
    } else {
        report_key(parser, spot, keys,
                   "the keys are \"select\", \"ignore\", \"exclude\", \"per-file-ignores\" and "
                   "\"models\"");
    }
}

dynshape_status project_parse(struct project *project, struct arena *arena,
                              dynshape_findings *findings) {
    struct parser parser = {.project = project, .arena = arena};
    const struct buffer *bytes = &project->document.bytes;
    reporter_start(&parser.reporter, findings, (struct source){.name = project->path});
    /* That warning is about PyTorch's loader, which never reads this file. */
    rule_set_add(&parser.reporter.ignored, RULE_FILE_ENCODING);
    json_value *document = parse_document(&parser.reporter, arena, bytes->bytes, bytes->length);
    const struct spot top = {.value = document};
    if (document && expect(&parser, &top, JSON_OBJECT, "an object of settings")) {
        JSON_FOR_EACH (member, document) {
            read_member(&parser, &(struct spot){member, &top, 0});
        }
    }
    json_free(document);
    parser.reporter.out_of_memory |= arena->failed;
    return source_finish(&parser.reporter);
}
