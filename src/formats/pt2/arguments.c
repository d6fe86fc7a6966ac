/* The names and nesting of the arguments, from "in_spec": a tree of {type, context, children_spec}
 * whose top is (args, kwargs). Leaves are matched by position, since 2.6 can swap their names. */
#include "base/text.h"
#include "formats/pt2/pt2.h"

#define IN_SPEC "\"in_spec\""

struct walk {
    struct importer *importer;
    struct pt2_leaves leaves;
    struct map fields; /* the name of a namedtuple's type to its field names */
    struct buffer path;
    const char *in_spec;
};

static const json_value *children_of(const json_value *node) {
    const json_value *children = json_get(node, "children_spec");
    return json_type_of(children) == JSON_ARRAY ? children : NULL;
}

static const char *decimal(struct walk *walk, int64_t number) {
    char text[sizeof "-9223372036854775808"];
    (void)snprintf(text, sizeof text, "%lld", (long long)number);
    return arena_string(&walk->importer->scratch, text);
}

static bool has_keys(const json_value *keys, size_t count) {
    JSON_FOR_EACH (key, keys) {
        if (json_is_container(key)) {
            return false;
        }
    }
    return json_type_of(keys) == JSON_ARRAY && json_count(keys) == count;
}

/* As Python's str() gives it. `source` is the JSON text that holds the key. */
static const char *key_text(struct walk *walk, const json_value *key, const char *source) {
    struct arena *scratch = &walk->importer->scratch;
    if (json_string(key)) {
        return arena_string(scratch, json_string(key));
    }
    const char *token = source + offset_of_origin(json_origin(key));
    return *token == 't'   ? "True"
           : *token == 'f' ? "False"
           : *token == 'n' ? "None"
                           : arena_copy(scratch, token, token_length(token));
}

/* A dict's context lists its keys, a dataclass's is [fields, fields that are None], and a
 * defaultdict's is an object. Returns NULL if the children go by position. */
static const json_value *keys_in(const json_value *context, size_t count) {
    if (json_type_of(context) == JSON_OBJECT) {
        context = json_get(context, "dict_context");
    } else if (json_count(context) == 2 && json_type_of(json_first(context)) == JSON_ARRAY) {
        context = json_first(context);
    }
    return has_keys(context, count) ? context : NULL;
}

/* A registered class may store any text, so what is not JSON is no fault. */
static json_value *parse_context(struct walk *walk, const json_value *node) {
    const char *text = json_string(json_get(node, "context"));
    if (!text || *text != '[') {
        return NULL;
    }
    struct reporter quiet;
    reporter_start(&quiet, NULL, (struct source){"", text, strlen(text)});
    json_value *context = json_parse(&quiet, MAX_NESTING);
    walk->importer->scratch.failed |= reporter_finish(&quiet) == DYNSHAPE_NO_MEMORY;
    return context;
}

static void adopt(struct walk *walk, struct pt2_argument *parent, const char *key,
                  const struct pt2_argument *child) {
    if (key) {
        map_add(&parent->children, &walk->importer->scratch, key, child);
    }
}

static struct pt2_argument *read_node(struct walk *walk, const json_value *node, const char *name,
                                      size_t depth);

static const struct pt2_argument *read_child(struct walk *walk, const json_value *node,
                                             struct pt2_argument *parent, const char *key,
                                             bool is_named, size_t depth) {
    if (!key) {
        return NULL;
    }
    if (map_get(&parent->children, key)) {
        report(walk->importer->reporter, RULE_BAD_MODEL, at_origin(0),
               "two of the model's arguments, or two items of one, are named %s", quote(key).text);
        report_help(walk->importer->reporter, "rename one of the two and export the model again");
        return NULL;
    }
    const size_t path_length = walk->path.length;
    if (path_length < QUOTE_BYTES) {
        buffer_format(&walk->path,
                      !is_named   ? "[%.*s]"
                      : depth > 1 ? ".%.*s"
                                  : "%.*s",
                      QUOTE_BYTES, key);
    }
    const struct pt2_argument *child = read_node(walk, node, is_named ? key : NULL, depth);
    buffer_truncate(&walk->path, path_length);
    adopt(walk, parent, child ? key : NULL, child);
    return child;
}

/* A namedtuple is a list in the spec, but guards name its fields. */
static const json_value *first_field(const struct walk *walk, const json_value *node) {
    const char *type = json_string(json_get(node, "context"));
    return type ? json_first(map_get(&walk->fields, type)) : NULL;
}

static bool is_dict(const json_value *node) {
    const char *type = json_string(json_get(node, "type"));
    return equals(type, "builtins.dict") || equals(type, "collections.OrderedDict") ||
           equals(type, "collections.defaultdict");
}

static bool read_container(struct walk *walk, const json_value *node, const char *name,
                           struct pt2_argument *container, size_t depth) {
    const json_value *children = children_of(node);
    json_value *context = parse_context(walk, node);
    const json_value *keys =
        keys_in(context ? context : json_get(node, "context"), json_count(children));
    const char *source = context ? json_string(json_get(node, "context")) : walk->in_spec;
    if (!keys && is_dict(node)) {
        report(walk->importer->reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the dict %s becomes a list, because its keys are neither strings nor numbers",
               quote(buffer_text(&walk->path)).text);
        report_help(walk->importer->reporter, "key it by strings, and export the model again");
    }
    const json_value *key = json_first(keys);
    const json_value *field = first_field(walk, node);
    (keys ? dynshape_begin_dict : dynshape_begin_list)(walk->importer->source, name);
    const json_value *item = json_first(children);
    for (int64_t index = 0; item; item = json_next(item), index++) {
        const char *text = key ? key_text(walk, key, source) : decimal(walk, index);
        const struct pt2_argument *child = read_child(walk, item, container, text, key, depth + 1);
        if (!child) {
            break;
        }
        /* One name may serve many tuples, so only those that a guard can spell are hashed. */
        const char *alias = json_string(field);
        adopt(walk, container,
              alias && strnlen(alias, PT2_MAX_KEY_BYTES) < PT2_MAX_KEY_BYTES ? alias : NULL, child);
        key = json_next(key);
        field = json_next(field);
    }
    dynshape_end(walk->importer->source);
    json_free(context);
    return !item;
}

/* Returns NULL after a fault. */
static struct pt2_argument *read_node(struct walk *walk, const json_value *node, const char *name,
                                      size_t depth) {
    struct importer *importer = walk->importer;
    struct pt2_argument *argument = ARENA_NEW(&importer->scratch, struct pt2_argument);
    if (!argument) {
        return NULL;
    }
    if (json_type_of(json_get(node, "type")) == JSON_NULL) {
        struct pt2_argument *leaves = &walk->leaves.graph->leaves;
        adopt(walk, leaves, decimal(walk, (int64_t)leaves->children.count), argument);
        return pt2_read_leaf(&walk->leaves, name, buffer_text(&walk->path), argument) ? argument
                                                                                      : NULL;
    }
    if (!json_string(json_get(node, "type")) || !children_of(node)) {
        pt2_malformed(importer, IN_SPEC);
        return NULL;
    }
    return read_container(walk, node, name, argument, depth) ? argument : NULL;
}

/* "forward_arg_names" lists the positional arguments and then the keywords. It is optional: the
 * fallback is PyTorch's own, arg_0 and so on. */
static const char *positional_name(struct walk *walk, const json_value *name, size_t index) {
    char fallback[sizeof "arg_18446744073709551615"];
    (void)snprintf(fallback, sizeof fallback, "arg_%zu", index);
    return arena_string(&walk->importer->scratch, json_string(name) ? json_string(name) : fallback);
}

static bool read_call(struct walk *walk, const json_value *call, const json_value *names) {
    const json_value *args = json_first(children_of(call));
    const json_value *kwargs = json_next(args);
    json_value *keywords = parse_context(walk, kwargs);
    struct pt2_argument *top = &walk->leaves.graph->arguments;
    bool is_sound = (json_count(children_of(call)) == 2 && children_of(args) &&
                     has_keys(keywords, json_count(children_of(kwargs)))) ||
                    pt2_malformed(walk->importer, IN_SPEC);

    dynshape_begin_dict(walk->importer->source, NULL);
    const json_value *name = json_first(names);
    JSON_FOR_EACH (node, children_of(args)) {
        const char *text = positional_name(walk, name, top->children.count);
        is_sound = is_sound && read_child(walk, node, top, text, true, 1);
        name = json_next(name);
    }
    name = json_first(keywords);
    JSON_FOR_EACH (node, children_of(kwargs)) {
        is_sound =
            is_sound &&
            read_child(walk, node, top,
                       key_text(walk, name, json_string(json_get(kwargs, "context"))), true, 1);
        name = json_next(name);
    }
    dynshape_end(walk->importer->source);
    json_free(keywords);
    return is_sound;
}

bool pt2_read_arguments(struct pt2_graph *graph, const json_value *module) {
    struct importer *importer = graph->importer;
    const json_value *signature =
        json_get(json_first(json_get(module, "module_call_graph")), "signature");
    const char *text = json_string(json_get(signature, "in_spec"));
    if (!text) {
        return pt2_malformed(importer, IN_SPEC);
    }
    json_value *in_spec = pt2_parse_json(importer, text, strlen(text), "the graph's " IN_SPEC);
    if (!in_spec) {
        return false;
    }
    struct walk walk = {.importer = importer, .in_spec = text};
    pt2_leaves_start(&walk.leaves, graph, module);
    JSON_FOR_EACH (entry, json_get(module, "treespec_namedtuple_fields")) {
        const json_value *fields = json_get(entry, "field_names");
        if (json_key(entry) && fields) {
            map_add(&walk.fields, &importer->scratch, json_key(entry), fields);
        }
    }
    /* The tree follows the number of its format. */
    const bool is_sound = read_call(&walk, json_next(json_first(in_spec)),
                                    json_get(signature, "forward_arg_names")) &&
                          pt2_leaves_finish(&walk.leaves);
    importer->scratch.failed |= walk.path.failed;
    buffer_free(&walk.path);
    json_free(in_spec);
    return is_sound;
}
