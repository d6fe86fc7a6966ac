/* "in_spec" and "out_spec": JSON inside a string, with the number of its format and then a tree of
 * {type, context, children_spec}. */
#ifndef FORMATS_PT2_PYTREE_H
#define FORMATS_PT2_PYTREE_H

#include "formats/pt2/reader.h"

struct pt2_pytree {
    struct pt2_reader *reader;
    const char *text;
    json_value *document;
    const json_value *root;
    struct map fields; /* the name of a namedtuple's type to its field names */
};

/* The children of a container, one at a time. */
struct pt2_items {
    const json_value *node; /* of the current child; NULL after the last */
    size_t index;
    bool has_keys; /* as a dict or a dataclass has; otherwise they go by position */

    struct pt2_reader *reader;
    const json_value *key;
    const json_value *field;
    json_value *context;
    const char *source; /* the JSON that holds the keys */
};

/* The "signature" of the call of the whole module. */
const json_value *pt2_call_signature(const json_value *module);

/* `key` is "in_spec" or "out_spec". On success, end with pt2_pytree_close. */
bool pt2_pytree_open(struct pt2_pytree *tree, struct pt2_reader *reader, const json_value *module,
                     const char *key);
void pt2_pytree_close(struct pt2_pytree *tree);

/* A node that is neither a leaf nor a container is malformed. */
bool pt2_is_leaf(const json_value *node);
bool pt2_is_container(const json_value *node);
bool pt2_is_dict(const json_value *node);

/* The array of a node's children, or NULL. */
const json_value *pt2_children(const json_value *node);

/* End with pt2_items_close. */
struct pt2_items pt2_items_of(const struct pt2_pytree *tree, const json_value *container);
void pt2_items_advance(struct pt2_items *items);
void pt2_items_close(struct pt2_items *items);

/* The current child's key as Python's str() gives it, or its position. The model keeps it. */
const char *pt2_item_key(const struct pt2_items *items);

/* The current child's name in a namedtuple, else NULL. */
static inline const char *pt2_item_field(const struct pt2_items *items) {
    return json_string(items->field);
}

#endif
