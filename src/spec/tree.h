/* The tree of arguments, which specs, drafts and inputs share. */
#ifndef SPEC_TREE_H
#define SPEC_TREE_H

#include "base/interval.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/quote.h"
#include "base/report.h"
#include "spec/affine.h"

#define OUTPUTS_KEY "outputs"

/* How an axis was written, until validation settles what it is. */
enum axis_state {
    AXIS_SETTLED,
    AXIS_TEXT,   /* a string, in `text` */
    AXIS_LITERAL /* another scalar that is no int64_t, in `text`; the integer that it stands for
                    exactly is in `form.constant`, or -1 is */
};

struct dynshape_axis {
    uint8_t kind;  /* a dynshape_axis_kind */
    uint8_t state; /* an axis_state */
    bool has_max;  /* of a hint: as for a dim */
    origin_t origin;
    const char *text; /* as dynshape_axis_text, once settled */
    union {
        struct affine form;     /* of a size or an expression */
        struct interval bounds; /* of a hint, a null or a formula */
    };
};

/* Any scalar but null in the place of an argument is an INTEGER node with one axis. In inputs that
 * axis is the integer's value, and other non-tensors are NULL nodes. In a draft, an axis map is a
 * DICT of such nodes. */
struct dynshape_node {
    uint8_t kind; /* a dynshape_node_kind */
    bool is_axis_map;
    origin_t origin;
    const char *name; /* at the top of a spec, the document's key for the tree */
    const dynshape_node *parent;
    size_t index; /* among its parent's children */
    size_t count; /* of children or of axes */
    union {
        dynshape_node **children;
        dynshape_axis *axes;
    };
    size_t slot; /* of a leaf of a finished spec */
};

static inline bool node_is_container(const dynshape_node *node) {
    return node->kind == DYNSHAPE_NODE_LIST || node->kind == DYNSHAPE_NODE_DICT;
}

static inline bool node_is_scalar(const dynshape_node *node) {
    return node->kind == DYNSHAPE_NODE_NULL || node->kind == DYNSHAPE_NODE_INTEGER;
}

static inline bool axis_has_form(const dynshape_axis *axis) {
    return axis->kind == DYNSHAPE_AXIS_SIZE || axis->kind == DYNSHAPE_AXIS_EXPRESSION;
}

static inline bool axis_is_sum(const dynshape_axis *axis) {
    return axis_has_form(axis) && axis->form.count > 1;
}

static inline bool axis_is_static(const dynshape_axis *axis) {
    return axis->kind == DYNSHAPE_AXIS_STATIC || axis->kind == DYNSHAPE_AXIS_NULL;
}

static inline bool axis_is_open_hint(const dynshape_axis *axis) {
    return axis->kind == DYNSHAPE_AXIS_AUTO || axis->kind == DYNSHAPE_AXIS_DYNAMIC;
}

static inline bool hint_has_bounds(const dynshape_axis *hint) {
    return hint->bounds.low > 0 || hint->has_max;
}

static inline dynshape_axis null_axis(origin_t origin) {
    return (dynshape_axis){
        .kind = DYNSHAPE_AXIS_NULL, .origin = origin, .text = "null", .bounds = EVERY_SIZE};
}

/* Whether a tensor has only null axes, or none: the same JSON is a list of non-tensors. */
bool tensor_is_all_null(const dynshape_node *tensor);

/* Whether a tensor has only hints and nulls: the same JSON is a list with integer arguments. */
bool tensor_is_all_hints(const dynshape_node *tensor);

bool holds_only_scalars(const dynshape_node *container);

/* Whether a key is an axis number, such as "0" or "-1". */
bool is_axis_key(const char *key);

/* These set the pointer of the next finding, and return its place. */
struct place at_node(struct reporter *reporter, const dynshape_node *node);
struct place at_axis(struct reporter *reporter, const dynshape_node *node, size_t axis);

/* As people say them: "kv[0]", "cache.key", "args[1]"; "mask axis 1". */
void node_write_path(struct buffer *out, const dynshape_node *node);
struct quoted node_path(const dynshape_node *node);
struct quoted axis_path(const dynshape_node *node, size_t axis);

/* The path in quotes, for where it stands by itself in a sentence and could be read as a word. An
 * integer's axis_path is this too. */
struct quoted node_name(const dynshape_node *node);

/* "a tensor of rank 2", "a list of 3" and so on. */
struct quoted node_description(const dynshape_node *node);

/* Finds the children of a dict by name, in constant time each. */
struct child_finder {
    const dynshape_node *dict;
    struct arena *scratch; /* a failure shows here */
    struct map names;      /* filled only once a guess has been wrong */
};

const dynshape_node *find_child(struct child_finder *finder, const char *name, size_t likely_index);

#endif
