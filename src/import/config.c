/* Works out which inputs the spec of a config has, and which example goes with each. */
#include "import/config.h"

#include "serde/load.h"

static void add_listed_inputs(struct config_import *import) {
    struct importer *importer = import->importer;
    const struct config *config = import->config;
    const bool is_by_position = importer->example_count == config->input_count &&
                                importer->options->example->tree->kind == DYNSHAPE_NODE_LIST;
    struct map examples = {0};
    struct map used = {0};
    for (size_t i = 0; i < importer->example_count; i++) {
        map_add(&examples, &importer->scratch, importer->examples[i].name, &importer->examples[i]);
    }
    for (size_t i = 0; i < config->input_count; i++) {
        const struct config_input *input = &config->inputs[i];
        const struct named_example *example =
            is_by_position ? &importer->examples[i]
                           : find_by_flat_name(&examples, &importer->scratch, input->name);
        if (example) {
            map_add(&used, &importer->scratch, example->name, example);
        }
        add_config_input(import, input->name, input, example ? example->tensor : NULL);
    }
    for (size_t i = 0; i < importer->example_count; i++) {
        if (!map_get(&used, importer->examples[i].name)) {
            report(importer->reporter, RULE_LOSSY_CONVERSION, at_origin(0),
                   "the example's %s is not in \"input_names\", so it is left out",
                   quote(importer->examples[i].name).text);
            report_help(importer->reporter, "name the example's tensors as the config does");
        }
    }
}

/* With no list of names, the example tells inputs from outputs, and adds those that are static. */
static void add_mentioned_inputs(struct config_import *import) {
    struct importer *importer = import->importer;
    const struct config *config = import->config;
    struct map mentioned = {0};
    for (size_t i = 0; i < config->table.root.child_count; i++) {
        const struct config_entry *entry = &config->table.root.children[i];
        const dynshape_node *example = importer_example(importer, entry->name);
        map_add(&mentioned, &importer->scratch, entry->name, entry);
        if (example || (!importer->example_count && !map_get(&config->outputs, entry->name))) {
            add_config_input(import, entry->name,
                             &(struct config_input){.name = entry->name, .axes = entry}, example);
        } else {
            report_unused_entry(importer->reporter, config, &config->table, entry);
        }
    }
    for (size_t i = 0; i < importer->example_count; i++) {
        const struct named_example *example = &importer->examples[i];
        if (!map_get(&mentioned, example->name)) {
            add_config_input(import, example->name, &(struct config_input){.name = example->name},
                             example->tensor);
        }
    }
}

static void begin_container(dynshape_builder *builder, bool is_list, const char *key) {
    if (is_list) {
        dynshape_begin_list(builder, key);
    } else {
        dynshape_begin_dict(builder, key);
    }
}

/* Without input names, dynamic_shapes is about the arguments, whose nesting the spec keeps. */
static void add_argument(struct config_import *import, const struct config_entry *entry) {
    if (entry->is_tensor) {
        add_config_input(import, entry->key,
                         &(struct config_input){.name = entry->name, .axes = entry}, NULL);
        return;
    }
    const struct config *config = import->config;
    begin_container(import->importer->source, entry->is_list, entry->key);
    for (size_t i = 0; i < entry->child_count; i++) {
        const struct config_entry *child = &entry->children[i];
        if (map_get(&config->outputs, child->name)) {
            report_unused_entry(import->importer->reporter, config, &config->table, child);
        } else {
            add_argument(import, child);
        }
    }
    dynshape_end(import->importer->source);
}

static void add_example_argument(struct config_import *import, const struct config_entry *entry,
                                 const dynshape_node *example, const char *key);

static void add_example_children(struct config_import *import, const struct config_entry *entry,
                                 const dynshape_node *example, const char *key) {
    struct importer *importer = import->importer;
    const size_t count = entry ? entry->child_count : 0;
    const bool has_keys = count && !entry->is_list;
    const bool is_by_name = has_keys && example->kind == DYNSHAPE_NODE_DICT;
    const bool lends_keys = has_keys && !is_by_name && !example->parent && count == example->count;
    const struct config_entry **paired =
        ARENA_ARRAY(&importer->scratch, const struct config_entry *, example->count);
    struct child_finder finder = {example, &importer->scratch, {0}};
    for (size_t i = 0; paired && i < count; i++) {
        const struct config_entry *child = &entry->children[i];
        const dynshape_node *match =
            is_by_name ? find_child(&finder, child->key, i) : dynshape_node_child(example, i);
        if (match) {
            paired[match->index] = child;
        } else {
            report_unused_entry(importer->reporter, import->config, &import->config->table, child);
        }
    }
    begin_container(importer->source, example->kind == DYNSHAPE_NODE_LIST && !lends_keys, key);
    for (size_t i = 0; paired && i < example->count; i++) {
        const dynshape_node *child = example->children[i];
        add_example_argument(import, paired[i], child,
                             lends_keys ? entry->children[i].key : child->name);
    }
    dynshape_end(importer->source);
}

/* The same with an example, which gives the nesting. `entry` may be NULL. */
static void add_example_argument(struct config_import *import, const struct config_entry *entry,
                                 const dynshape_node *example, const char *key) {
    struct importer *importer = import->importer;
    const bool is_tensor = example->kind == DYNSHAPE_NODE_TENSOR;
    entry = entry_states_axes(entry) ? entry : NULL;
    if (entry &&
        !(is_tensor ? entry->is_tensor : node_is_container(example) && entry->child_count)) {
        report(importer->reporter, RULE_BAD_MODEL, at_origin(entry->origin),
               "this describes %s, but in the example %s is %s",
               entry->is_tensor ? "one tensor" : "a list or dict of tensors",
               quote(entry->name).text, node_description(example).text);
        report_help(importer->reporter, "nest \"dynamic_shapes\" as the arguments are nested");
    } else if (is_tensor) {
        add_config_input(import, key,
                         &(struct config_input){.name = entry ? entry->name : "", .axes = entry},
                         example);
    } else if (node_is_container(example)) {
        add_example_children(import, entry, example, key);
    } else {
        dynshape_add_null(importer->source, key);
    }
}

void read_config(struct importer *importer, const char *bytes, size_t length) {
    const dynshape_inputs *example = importer->options->example;
    struct config config = {0};
    if (!parse_config(importer->reporter, &importer->scratch, bytes, length, example, &config)) {
        return;
    }
    struct config_import import = {.importer = importer, .config = &config};
    if (config.input_count || !config.table.is_nested) {
        dynshape_begin_dict(importer->source, NULL);
        (config.input_count ? add_listed_inputs : add_mentioned_inputs)(&import);
        dynshape_end(importer->source);
    } else if (example) {
        add_example_children(&import, &config.table.root, example->tree, NULL);
    } else {
        add_argument(&import, &config.table.root);
    }
    report_repeated_faults(&import);
}
