/* Works out which inputs a config has, and which of its entries describes each. */
#include "interop/config.h"

#include "base/text.h"
#include "model/expression.h"
#include "serde/foreign.h"
#include "serde/load.h"

/* What a config says of one tensor, which may be an output. */
struct entry {
    const char *name; /* flat, as torch.onnx makes it */
    const json_value *axes;
    bool is_used;
};

struct config {
    struct importer *importer;
    const json_value *holder; /* NULL for a bare dynamic_axes object */
    bool lists_axis_numbers;
    struct entry **entries;
    size_t entry_count;
    struct map entries_by_name;
    struct map outputs;
};

static bool is_one_tensor(const json_value *value) {
    if (json_type_of(value) != JSON_ARRAY) {
        return !json_is_container(value) || is_json_axis_map(value);
    }
    JSON_FOR_EACH (axis, value) {
        if (json_is_container(axis) && !is_ranged_axis(axis)) {
            return false;
        }
    }
    return true;
}

static void add_entry(struct config *config, const char *name, const json_value *axes) {
    struct arena *scratch = &config->importer->scratch;
    struct entry *entry = ARENA_NEW(scratch, struct entry);
    struct entry **entries =
        arena_grow(scratch, config->entries, config->entry_count, sizeof(struct entry *));
    if (entry && entries && (entry->name = arena_string(scratch, name))) {
        entry->axes = axes;
        entries[config->entry_count++] = entry;
        config->entries = entries;
        map_add(&config->entries_by_name, scratch, entry->name, entry);
    }
}

/* Olive's dynamic_shapes nest as the model's arguments do, while its input names are flat. */
static void collect_entries(struct config *config, const json_value *container,
                            struct buffer *name) {
    const size_t length = name->length;
    int64_t index = 0;
    JSON_FOR_EACH (item, container) {
        buffer_string(name, length ? "_" : "");
        if (json_key(item)) {
            buffer_string(name, json_key(item));
        } else {
            buffer_integer(name, index++);
        }
        if (config->lists_axis_numbers || is_one_tensor(item) ||
            name->length > MAX_EXPRESSION_BYTES) {
            add_entry(config, buffer_text(name), item);
        } else {
            collect_entries(config, item, name);
        }
        buffer_truncate(name, length);
    }
}

static void add_input(struct config *config, const char *name, struct entry *entry,
                      const json_value *shape, const dynshape_node *example) {
    if (entry) {
        entry->is_used = true;
    }
    add_config_input(config->importer,
                     &(struct config_input){name, entry ? entry->axes : NULL,
                                            config->lists_axis_numbers, shape, example});
}

static bool entries_go_by_position(const struct config *config, const json_value *names) {
    bool all_found = true;
    JSON_FOR_EACH (name, names) {
        all_found =
            all_found && json_string(name) && map_get(&config->entries_by_name, json_string(name));
    }
    return !config->lists_axis_numbers && !all_found && config->entry_count == json_count(names);
}

static void add_named_inputs(struct config *config, const json_value *names) {
    struct importer *importer = config->importer;
    const bool by_position = entries_go_by_position(config, names);
    const bool example_by_position = importer->example_count == json_count(names) &&
                                     importer->options->example &&
                                     importer->options->example->tree->kind == DYNSHAPE_NODE_LIST;
    const json_value *shape = json_first(json_get(config->holder, "input_shapes"));
    size_t index = 0;
    JSON_FOR_EACH (item, names) {
        const char *name = json_string(item);
        if (!name) {
            report(importer->reporter, RULE_BAD_MODEL, at_origin(json_origin(item)),
                   "an input name is %s, not a string", json_type_name(item));
            return;
        }
        add_input(config, name,
                  by_position && index < config->entry_count
                      ? config->entries[index]
                      : map_get(&config->entries_by_name, name),
                  shape,
                  example_by_position ? importer->examples[index].tensor
                                      : importer_example(importer, name));
        shape = json_next(shape);
        index++;
    }
}

/* With no list of names, the example tells inputs from outputs, and adds those that are static. */
static void add_mentioned_inputs(struct config *config) {
    struct importer *importer = config->importer;
    for (size_t i = 0; i < config->entry_count; i++) {
        struct entry *entry = config->entries[i];
        const dynshape_node *example = importer_example(importer, entry->name);
        if (example || (!importer->example_count && !map_get(&config->outputs, entry->name))) {
            add_input(config, entry->name, entry, NULL, example);
        }
    }
    for (size_t i = 0; i < importer->example_count; i++) {
        const struct named_example *example = &importer->examples[i];
        if (!map_get(&config->entries_by_name, example->name)) {
            add_input(config, example->name, NULL, NULL, example->tensor);
        }
    }
}

static void report_what_is_left(const struct config *config) {
    struct reporter *reporter = config->importer->reporter;
    for (size_t i = 0; i < config->entry_count; i++) {
        const struct entry *entry = config->entries[i];
        if (!entry->is_used && !map_get(&config->outputs, entry->name)) {
            report(reporter, RULE_LOSSY_CONVERSION, at_origin(json_origin(entry->axes)),
                   "%s is not among the inputs, so its axes are left out", quote(entry->name).text);
            report_help(reporter, "that is right for an output; for an input, check the spelling");
        }
    }
    const json_value *cache = json_get(config->holder, "kv_cache");
    if (json_type_of(cache) > JSON_NULL &&
        reporter->source.text[offset_of_origin(json_origin(cache))] != 'f') {
        report(reporter, RULE_LOSSY_CONVERSION, at_key(at_origin(json_origin(cache))),
               "the inputs that Olive adds for \"kv_cache\" are left out");
        report_help(reporter, "import the exported model to have them");
    }
}

static void read_inputs(struct importer *importer, const json_value *holder,
                        const json_value *table, bool lists_axis_numbers) {
    struct config config = {importer, holder, lists_axis_numbers, NULL, 0, {0}, {0}};
    struct buffer name = {0};
    collect_entries(&config, table, &name);
    importer->scratch.failed |= name.failed;
    buffer_free(&name);
    JSON_FOR_EACH (output, json_get(holder, "output_names")) {
        if (json_string(output)) {
            map_add(&config.outputs, &importer->scratch, json_string(output), output);
        }
    }
    const json_value *names = json_get(holder, "input_names");
    dynshape_begin_dict(importer->source, NULL);
    if (json_first(names)) {
        add_named_inputs(&config, names);
    } else {
        add_mentioned_inputs(&config);
    }
    dynshape_end(importer->source);
    report_what_is_left(&config);
}

/* The value of dynamic_axes alone. Arrays by themselves are more likely to be shapes. */
static bool is_bare_dynamic_axes(const json_value *document) {
    bool has_map = false;
    JSON_FOR_EACH (member, document) {
        if (!json_key(member) ||
            (json_type_of(member) != JSON_ARRAY && !is_json_axis_map(member))) {
            return false;
        }
        has_map |= is_json_axis_map(member) && json_first(member);
    }
    return has_map;
}

static void read_document(struct importer *importer, const json_value *document) {
    struct reporter *reporter = importer->reporter;
    const struct foreign_config found = find_foreign_config(document);
    const json_value *axes = json_get(found.holder, "dynamic_axes");
    const json_value *shapes = json_get(found.holder, "dynamic_shapes");
    const struct place place = at_origin(json_origin(found.holder ? found.holder : document));
    if (json_get(document, TREE_KEY) && json_get(document, "dims")) {
        report(reporter, RULE_BAD_MODEL, place, "this is a spec or a draft already");
        report_help(reporter,
                    "`dynshape lint` checks a spec, and `dynshape dump` completes a draft");
    } else if (found.kind == FOREIGN_PADDLE) {
        report(reporter, RULE_BAD_MODEL, place, PADDLE_MESSAGE);
        report_help(reporter, PADDLE_HELP);
    } else if (found.rival) {
        report(reporter, RULE_BAD_MODEL, at_origin(json_origin(found.rival)),
               "the config describes the inputs of a second model here");
        report_help(reporter, "a spec is for one model; put this object in a file of its own");
    } else if (json_first(shapes)) {
        read_inputs(importer, found.holder, shapes, false);
    } else if (json_is_container(axes) || json_first(json_get(found.holder, "input_names"))) {
        read_inputs(importer, found.holder, axes, true);
    } else if (is_bare_dynamic_axes(document)) {
        read_inputs(importer, NULL, document, true);
    } else {
        report(reporter, RULE_BAD_MODEL, place,
               "this JSON has no dynamic axes or inputs to import");
        report_help(reporter,
                    "a config has \"dynamic_axes\", or an \"io_config\" with \"input_names\"");
    }
}

void read_config(struct importer *importer, const char *bytes, size_t length) {
    importer->reporter->ignored |= RULE_BIT(RULE_FILE_ENCODING); /* it is another tool's file */
    json_value *document = parse_document(importer->reporter, &importer->scratch, bytes, length);
    if (document) {
        read_document(importer, document);
    }
    json_free(document);
}
