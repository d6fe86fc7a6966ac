#include "formats/pt2/pytree.h"

#include "base/text.h"

#include <stdio.h>

const json_value *pt2_call_signature(const json_value *module) {
    return json_get(json_first(json_get(module, "module_call_graph")), "signature");
}

bool pt2_pytree_open(struct pt2_pytree *tree, struct pt2_reader *reader, const json_value *module,
                     const char *key) {
    const char *text = json_string(json_get(pt2_call_signature(module), key));
    *tree = (struct pt2_pytree){.reader = reader, .text = text};
    if (!text) {
        return pt2_malformed(reader, "\"%s\"", key);
    }
    char what[sizeof "the graph's \"out_spec\""];
    (void)snprintf(what, sizeof what, "the graph's \"%s\"", key);
    tree->document = pt2_parse_json(reader, text, strlen(text), what);
    tree->root = json_next(json_first(tree->document));
    JSON_FOR_EACH (entry, json_get(module, "treespec_namedtuple_fields")) {
        const json_value *fields = json_get(entry, "field_names");
        if (json_key(entry) && fields) {
            map_add(&tree->fields, &reader->scratch, json_key(entry), fields);
        }
    }
    return tree->document != NULL;
}

void pt2_pytree_close(struct pt2_pytree *tree) {
    json_free(tree->document);
}

const json_value *pt2_children(const json_value *node) {
    const json_value *children = json_get(node, "children_spec");
    return json_type_of(children) == JSON_ARRAY ? children : NULL;
}

bool pt2_is_leaf(const json_value *node) {
    return json_type_of(json_get(node, "type")) == JSON_NULL;
}

bool pt2_is_container(const json_value *node) {
    return json_string(json_get(node, "type")) && pt2_children(node);
}

bool pt2_is_dict(const json_value *node) {
    const char *type = json_string(json_get(node, "type"));
    return type && (equals(type, "builtins.dict") || equals(type, "collections.OrderedDict") ||
                    equals(type, "collections.defaultdict"));
}

/* A registered class may store any text, so what is not JSON is no fault. */
static json_value *parse_context(struct pt2_reader *reader, const char *text) {
    if (!text || *text != '[') {
        return NULL;
    }
    struct reporter quiet;
    reporter_start(&quiet, NULL, (struct source){"", text, strlen(text)});
    json_value *context = json_parse(&quiet, PT2_MAX_TREE_DEPTH);
    reader->scratch.failed |= reporter_finish(&quiet) == DYNSHAPE_NO_MEMORY;
    return context;
}

/* A dict's context lists its keys, a dataclass's is [fields, fields that are None], and a
 * defaultdict's is an object. Returns NULL if the children go by position. */
static const json_value *keys_in(const json_value *context, size_t count) {
    if (json_type_of(context) == JSON_OBJECT) {
        context = json_get(context, "dict_context");
    } else if (json_count(context) == 2 && json_type_of(json_first(context)) == JSON_ARRAY) {
        context = json_first(context);
    }
    JSON_FOR_EACH (key, context) {
        if (json_is_container(key)) {
            return NULL;
        }
    }
    return json_type_of(context) == JSON_ARRAY && json_count(context) == count ? context : NULL;
}

struct pt2_items pt2_items_of(const struct pt2_pytree *tree, const json_value *container) {
    const json_value *children = pt2_children(container);
    const json_value *stored = json_get(container, "context");
    const char *text = json_string(stored);
    json_value *context = parse_context(tree->reader, text);
    const json_value *keys = keys_in(context ? context : stored, json_count(children));
    return (struct pt2_items){.node = json_first(children),
                              .has_keys = keys != NULL,
                              .reader = tree->reader,
                              .key = json_first(keys),
                              .field = text ? json_first(map_get(&tree->fields, text)) : NULL,
                              .context = context,
                              .source = context ? text : tree->text};
}

void pt2_items_advance(struct pt2_items *items) {
    items->node = json_next(items->node);
    items->index++;
    items->key = json_next(items->key);
    items->field = json_next(items->field);
}

void pt2_items_close(struct pt2_items *items) {
    json_free(items->context);
}

const char *pt2_item_key(const struct pt2_items *items) {
    if (!items->key) {
        return pt2_position_name(items->reader, "", items->index);
    }
    if (json_string(items->key)) {
        return pt2_keep(items->reader, json_string(items->key));
    }
    const char *token = items->source + offset_of_origin(json_origin(items->key));
    return *token == 't'   ? "True"
           : *token == 'f' ? "False"
           : *token == 'n' ? "None"
                           : arena_copy(&items->reader->model->arena, token, token_length(token));
}
