/* "in_spec" gives the names and the nesting, with (args, kwargs) at its top, and "input_specs" the
 * leaves. The two are matched by position, since 2.6 can swap the leaves' names. */
#include "formats/pt2/arguments.h"

#include "base/quote.h"
#include "base/text.h"
#include "formats/pt2/pytree.h"

#define IN_SPEC "\"in_spec\""
#define INPUT_COUNT "the number of \"input_specs\""

struct walk {
    struct pt2_reader *reader;
    struct pt2_scope *scope;
    struct pt2_references *references;
    struct pt2_pytree tree;
    const json_value *next_input;
};

/* One argument, as the model has it and as guards refer to it. */
struct twins {
    struct argument *argument;
    struct pt2_referent *referent;
};

/* Passes over weights, buffers and the like. */
static const json_value *take_input(struct walk *walk) {
    while (walk->next_input) {
        const json_value *input = walk->next_input;
        walk->next_input = json_next(input);
        if (json_get(input, "user_input") || json_get(input, "constant_input")) {
            return input;
        }
    }
    return NULL;
}

static void add_referent(struct walk *walk, struct pt2_referent *parent, const char *key,
                         const struct pt2_referent *child) {
    if (key) {
        map_add(&parent->children, &walk->reader->scratch, key, child);
    }
}

static bool is_dynamic(const struct value *value) {
    return value->kind == VALUE_TENSOR ||
           (value->type == ELEMENT_INT64 && !expr_is_integer(value->axes[0].size, NULL));
}

static bool read_leaf(struct walk *walk, struct twins leaf) {
    struct pt2_referent *leaves = &walk->references->by_position;
    add_referent(walk, leaves, pt2_position_name(walk->reader, "", leaves->children.count),
                 leaf.referent);
    const json_value *input = take_input(walk);
    if (!input) {
        return pt2_malformed(walk->reader, INPUT_COUNT);
    }
    const struct pt2_mention mention =
        pt2_mention_in(json_get(json_get(input, "user_input"), "arg"));
    if (!mention.is_named) {
        return true;
    }
    const struct value *value = pt2_define(walk->scope, mention.sort, mention.name);
    if (value && is_dynamic(value)) {
        leaf.argument->kind = ARGUMENT_LEAF;
        leaf.argument->value = value;
        leaf.referent->value = value;
    }
    return value != NULL;
}

static bool read_container(struct walk *walk, const json_value *node, struct twins container);

/* `key` is NULL if memory has run out. */
static bool read_child(struct walk *walk, const json_value *node, struct twins parent,
                       const char *key) {
    struct pt2_reader *reader = walk->reader;
    const struct twins child = {add_argument(reader->model, parent.argument, ARGUMENT_CONSTANT,
                                             parent.argument->kind == ARGUMENT_DICT ? key : NULL),
                                ARENA_NEW(&reader->scratch, struct pt2_referent)};
    if (!key || !child.argument || !child.referent) {
        return false;
    }
    if (map_add(&parent.referent->children, &reader->scratch, key, child.referent)) {
        report(reader->reporter, RULE_BAD_MODEL, at_origin(0),
               "two of the model's arguments, or two items of one, are named %s", quote(key).text);
        report_help(reader->reporter, "rename one of the two and export the model again");
        return false;
    }
    return pt2_is_leaf(node)        ? read_leaf(walk, child)
           : pt2_is_container(node) ? read_container(walk, node, child)
                                    : pt2_malformed(reader, IN_SPEC);
}

static bool read_items(struct walk *walk, struct pt2_items *items, struct twins parent) {
    for (; items->node; pt2_items_advance(items)) {
        const char *key = pt2_item_key(items);
        if (!read_child(walk, items->node, parent, key)) {
            return false;
        }
        /* A namedtuple is a list, but guards name its fields. One name may serve many tuples, so
         * only those that a guard can spell are hashed. */
        const char *field = pt2_item_field(items);
        if (field && strnlen(field, PT2_MAX_KEY_BYTES) < PT2_MAX_KEY_BYTES) {
            add_referent(walk, parent.referent, field, map_get(&parent.referent->children, key));
        }
    }
    return true;
}

static bool read_container(struct walk *walk, const json_value *node, struct twins container) {
    struct pt2_items items = pt2_items_of(&walk->tree, node);
    if (!items.has_keys && pt2_is_dict(node)) {
        report(walk->reader->reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the dict %s becomes a list, because its keys are neither strings nor numbers",
               argument_name(container.argument).text);
        report_help(walk->reader->reporter, "key it by strings, and export the model again");
    }
    container.argument->kind = items.has_keys ? ARGUMENT_DICT : ARGUMENT_LIST;
    const bool is_sound = read_items(walk, &items, container);
    pt2_items_close(&items);
    return is_sound;
}

/* "forward_arg_names" lists the positional arguments and then the keywords. It is optional: the
 * fallback is PyTorch's own, arg_0 and so on. */
static bool read_positionals(struct walk *walk, const json_value *args, const json_value *names,
                             struct twins top) {
    const json_value *name = json_first(names);
    JSON_FOR_EACH (node, pt2_children(args)) {
        const char *key = json_string(name)
                              ? pt2_keep(walk->reader, json_string(name))
                              : pt2_position_name(walk->reader, "arg_", top.argument->child_count);
        if (!read_child(walk, node, top, key)) {
            return false;
        }
        name = json_next(name);
    }
    return true;
}

static bool read_call(struct walk *walk, const json_value *names) {
    const json_value *halves = pt2_children(walk->tree.root);
    const json_value *args = json_first(halves);
    const struct twins top = {&walk->reader->model->arguments, &walk->references->by_name};
    struct pt2_items keywords = pt2_items_of(&walk->tree, json_next(args));
    const bool is_sound =
        json_count(halves) == 2 && pt2_children(args) && keywords.has_keys
            ? read_positionals(walk, args, names, top) && read_items(walk, &keywords, top)
            : pt2_malformed(walk->reader, IN_SPEC);
    pt2_items_close(&keywords);
    return is_sound;
}

bool pt2_read_arguments(struct pt2_scope *scope, const json_value *module,
                        struct pt2_references *references) {
    struct pt2_reader *reader = scope->reader;
    const json_value *inputs = json_get(json_get(module, "signature"), "input_specs");
    struct walk walk = {.reader = reader,
                        .scope = scope,
                        .references = references,
                        .next_input = json_first(inputs)};
    if (!pt2_pytree_open(&walk.tree, reader, module, "in_spec")) {
        return false;
    }
    const bool is_sound =
        read_call(&walk, json_get(pt2_call_signature(module), "forward_arg_names")) &&
        (!take_input(&walk) || pt2_malformed(reader, INPUT_COUNT));
    pt2_pytree_close(&walk.tree);
    return is_sound;
}
