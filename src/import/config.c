/* Works out which arguments a config's model has, and which example goes with each. */
#include "import/config.h"

#include "serde/load.h"

static struct slot top_slot(const struct config_import *import, const char *key) {
    return (struct slot){&import->importer->model->arguments, key};
}

/* NULL if there is none. A list of as many tensors as there are names pairs with them in order. */
static const struct named_example *example_of_input(const struct config_import *import,
                                                    size_t index) {
    const struct importer *importer = import->importer;
    const struct examples *examples = &importer->examples;
    if (examples->count == import->config->input_count &&
        importer->options->example->tree->kind == DYNSHAPE_NODE_LIST) {
        return &examples->items[index];
    }
    return find_by_flat_name(&examples->by_name, importer->arena,
                             import->config->inputs[index].name);
}

static void add_listed_inputs(struct config_import *import) {
    struct importer *importer = import->importer;
    const struct config *config = import->config;
    struct map used = {0};
    for (size_t i = 0; i < config->input_count; i++) {
        const struct config_input *input = &config->inputs[i];
        const struct named_example *example = example_of_input(import, i);
        if (example) {
            map_add(&used, importer->arena, example->name, example);
        }
        add_config_input(import, top_slot(import, input->name), input,
                         example ? example->tensor : NULL);
    }
    for (size_t i = 0; i < importer->examples.count; i++) {
        const char *name = importer->examples.items[i].name;
        if (!map_get(&used, name)) {
            report(importer->reporter, RULE_LOSSY_CONVERSION, at_origin(0),
                   "the example's %s is not in \"input_names\", so it is left out",
                   quote(name).text);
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
        const dynshape_node *example = find_example(&importer->examples, entry->name);
        map_add(&mentioned, importer->arena, entry->name, entry);
        if (example || (!importer->examples.count && !map_get(&config->outputs, entry->name))) {
            add_config_input(import, top_slot(import, entry->name),
                             &(struct config_input){.name = entry->name, .axes = entry}, example);
        } else {
            report_unused_entry(importer->reporter, config, &config->table, entry);
        }
    }
    for (size_t i = 0; i < importer->examples.count; i++) {
        const struct named_example *example = &importer->examples.items[i];
        if (!map_get(&mentioned, example->name)) {
            add_config_input(import, top_slot(import, example->name),
                             &(struct config_input){.name = example->name}, example->tensor);
        }
    }
}

/* A slot with no parent is the top, which is there already. NULL if memory runs out. */
static struct argument *add_container(struct model *model, struct slot slot, bool is_list) {
    const enum argument_kind kind = is_list ? ARGUMENT_LIST : ARGUMENT_DICT;
    if (slot.parent) {
        return add_argument(model, slot.parent, kind, slot.key);
    }
    model->arguments.kind = kind;
    return &model->arguments;
}

/* Without input names, dynamic_shapes is about the arguments, whose nesting the spec keeps. */
static void add_nested_argument(struct config_import *import, struct argument *parent,
                                const struct config_entry *entry) {
    const struct config *config = import->config;
    const struct slot slot = {parent, entry->key};
    if (entry->is_tensor) {
        add_config_input(import, slot, &(struct config_input){.name = entry->name, .axes = entry},
                         NULL);
        return;
    }
    struct argument *container = add_container(import->importer->model, slot, entry->is_list);
    for (size_t i = 0; container && i < entry->child_count; i++) {
        const struct config_entry *child = &entry->children[i];
        if (map_get(&config->outputs, child->name)) {
            report_unused_entry(import->importer->reporter, config, &config->table, child);
        } else {
            add_nested_argument(import, container, child);
        }
    }
}

static void add_example_argument(struct config_import *import, const struct config_entry *entry,
                                 const dynshape_node *example, struct slot slot);

/* The tensor that a flat example has for an entry, under any of its spellings, or NULL. */
static const dynshape_node *flat_example(struct config_import *import,
                                         const struct config_entry *entry) {
    return find_respelt_example(&import->importer->examples, import->importer->arena, entry->name);
}

/* Whether an example that lacks an argument has each of its tensors by a flat name. */
static bool is_given_flat(struct config_import *import, const struct config_entry *entry) {
    if (entry->is_tensor && flat_example(import, entry)) {
        return true;
    }
    for (size_t i = 0; i < entry->child_count; i++) {
        if (!is_given_flat(import, &entry->children[i])) {
            return false;
        }
    }
    return entry->child_count > 0;
}

static void report_ambiguous_example(struct config_import *import, const dynshape_node *tensor,
                                     const struct config_entry *first,
                                     const struct config_entry *second) {
    report(import->importer->reporter, RULE_STRUCTURE_MISMATCH, at_origin(second->origin),
           "the example's %s is ambiguous: it names a tensor of %s and one of %s",
           node_name(tensor).text, quote(first->name).text, quote(second->name).text);
    report_help(import->importer->reporter, "nest the example as the arguments are nested");
}

/* Marks in `owners` the top-level tensors of the example that belong to `argument`. */
static void claim_flat(struct config_import *import, const struct config_entry *argument,
                       const struct config_entry *entry, const struct config_entry **owners) {
    const dynshape_node *tensor = entry->is_tensor ? flat_example(import, entry) : NULL;
    if (tensor && owners[tensor->index]) {
        report_ambiguous_example(import, tensor, owners[tensor->index], argument);
    } else if (tensor) {
        owners[tensor->index] = argument;
    }
    for (size_t i = 0; !tensor && i < entry->child_count; i++) {
        claim_flat(import, argument, &entry->children[i], owners);
    }
}

static void add_flat_argument(struct config_import *import, const struct config_entry *entry,
                              struct argument *parent) {
    const struct slot slot = {parent, entry->key};
    const dynshape_node *tensor = entry->is_tensor ? flat_example(import, entry) : NULL;
    if (tensor) {
        add_example_argument(import, entry, tensor, slot);
        return;
    }
    struct argument *container = add_container(import->importer->model, slot, entry->is_list);
    for (size_t i = 0; container && i < entry->child_count; i++) {
        add_flat_argument(import, &entry->children[i], container);
    }
}

static void add_example_children(struct config_import *import, const struct config_entry *entry,
                                 const dynshape_node *example, struct slot slot) {
    struct importer *importer = import->importer;
    const size_t count = entry ? entry->child_count : 0;
    const bool has_keys = count && !entry->is_list;
    const bool is_by_name = has_keys && example->kind == DYNSHAPE_NODE_DICT;
    const bool lends_keys = has_keys && !is_by_name && !example->parent && count == example->count;
    const struct config_entry **paired =
        ARENA_ARRAY(importer->arena, const struct config_entry *, example->count);
    const struct config_entry **owners =
        ARENA_ARRAY(importer->arena, const struct config_entry *, example->count);
    bool *is_added = ARENA_ARRAY(importer->arena, bool, count);
    if (!paired || !owners || !is_added) {
        return;
    }
    struct child_finder finder = {example, importer->arena, {0}};
    for (size_t i = 0; i < count; i++) {
        const struct config_entry *child = &entry->children[i];
        const dynshape_node *match =
            is_by_name ? find_child(&finder, child->key, i) : dynshape_node_child(example, i);
        if (match) {
            paired[match->index] = child;
        } else if (is_by_name && !example->parent && is_given_flat(import, child)) {
            claim_flat(import, child, child, owners);
        } else {
            report_unused_entry(importer->reporter, import->config, &import->config->table, child);
        }
    }
    struct argument *container =
        add_container(importer->model, slot, example->kind == DYNSHAPE_NODE_LIST && !lends_keys);
    for (size_t i = 0; container && i < example->count; i++) {
        const dynshape_node *child = example->children[i];
        const char *key = lends_keys ? entry->children[i].key : child->name;
        if (!owners[i]) {
            add_example_argument(import, paired[i], child, (struct slot){container, key});
        } else if (paired[i]) {
            report_ambiguous_example(import, child, paired[i], owners[i]);
        } else if (count && !is_added[owners[i] - entry->children]) {
            is_added[owners[i] - entry->children] = true;
            add_flat_argument(import, owners[i], container);
        }
    }
}

/* The same with an example, which gives the nesting. `entry` may be NULL. */
static void add_example_argument(struct config_import *import, const struct config_entry *entry,
                                 const dynshape_node *example, struct slot slot) {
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
        add_config_input(import, slot,
                         &(struct config_input){.name = entry ? entry->name : "", .axes = entry},
                         example);
    } else if (node_is_container(example)) {
        add_example_children(import, entry, example, slot);
    } else {
        add_argument(importer->model, slot.parent, ARGUMENT_CONSTANT, slot.key);
    }
}

void model_from_config(struct importer *importer, const struct buffer *text,
                       struct shape_list *shapes) {
    const dynshape_inputs *example = importer->options->example;
    struct config config = {0};
    if (!parse_config(importer->reporter, importer->arena, text->bytes, text->length, example,
                      &config)) {
        return;
    }
    struct config_import import = {.importer = importer, .config = &config, .shapes = shapes};
    if (config.input_count) {
        add_listed_inputs(&import);
    } else if (!config.table.is_nested) {
        add_mentioned_inputs(&import);
    } else if (example) {
        add_example_children(&import, &config.table.root, example->tree, (struct slot){0});
    } else {
        add_nested_argument(&import, NULL, &config.table.root);
    }
    report_repeated_faults(&import);
}
