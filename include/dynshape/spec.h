/* Loading, dumping and walking a spec. */
#ifndef DYNSHAPE_SPEC_H
#define DYNSHAPE_SPEC_H

#include <dynshape/findings.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A sound spec. It never changes, so threads may share it. */
typedef struct dynshape_spec dynshape_spec;

/* Parts of a spec, lent for its life. Getters take no NULL for these or for the spec. */
typedef struct dynshape_node dynshape_node;
typedef struct dynshape_axis dynshape_axis;

typedef enum dynshape_node_kind {
    DYNSHAPE_NODE_NULL = 0,    /* anything; at the top, "all static" */
    DYNSHAPE_NODE_INTEGER = 1, /* an integer argument; its one axis is a hint */
    DYNSHAPE_NODE_TENSOR = 2,  /* one with only hints and nulls also fits a list of that length */
    DYNSHAPE_NODE_LIST = 3,
    DYNSHAPE_NODE_DICT = 4
} dynshape_node_kind;

typedef enum dynshape_axis_kind {
    DYNSHAPE_AXIS_SIZE = 0,       /* a constant and no terms */
    DYNSHAPE_AXIS_EXPRESSION = 1, /* a root dim, a derived dim or a sum: terms and a constant */
    DYNSHAPE_AXIS_STATIC = 2,     /* this and the next two are the hints */
    DYNSHAPE_AXIS_AUTO = 3,
    DYNSHAPE_AXIS_DYNAMIC = 4,
    DYNSHAPE_AXIS_NULL = 5,   /* means STATIC, or in an output any size; is written as null */
    DYNSHAPE_AXIS_FORMULA = 6 /* only in an output: has a text, no terms, and the range 0.. */
} dynshape_axis_kind;

/* `coefficient` times the dim of index `dim`. */
typedef struct dynshape_term {
    int64_t coefficient;
    size_t dim;
} dynshape_term;

/* Loads `length` bytes of JSON: UTF-8, or UTF-16 with a warning. `name`, which may be NULL, is
 * the file name for findings. The spec keeps no pointer to `text` or `name`. */
DYNSHAPE_API dynshape_status dynshape_spec_load(const char *text, size_t length, const char *name,
                                                dynshape_findings *findings, dynshape_spec **spec);

DYNSHAPE_API dynshape_status dynshape_spec_load_file(const char *path, dynshape_findings *findings,
                                                     dynshape_spec **spec);

DYNSHAPE_API void dynshape_spec_free(dynshape_spec *spec);

/* Writes the canonical JSON. DYNSHAPE_INVALID if that would be too large to load again. */
DYNSHAPE_API dynshape_status dynshape_spec_dump(const dynshape_spec *spec, char **json);

/* Mends each fault of a spec's JSON that has one right answer, and keeps the rest of the text as
 * it is. No fix changes which shapes the spec accepts. `findings` receives what remains, placed in
 * the mended text, and warnings that it ignores are not mended. `*fixed` is NULL if there was
 * nothing to mend; unlike other results it is also set with DYNSHAPE_INVALID, which says that
 * errors remain. `fix_count` may be NULL. */
DYNSHAPE_API dynshape_status dynshape_fix(const char *text, size_t length, const char *name,
                                          dynshape_findings *findings, char **fixed,
                                          size_t *fix_count);

/* Proves that `expression` is `a*root + b` with a > 0. Findings are placed in `expression`. */
DYNSHAPE_API dynshape_status dynshape_parse_derived(const char *expression, const char *root,
                                                    dynshape_findings *findings, int64_t *a,
                                                    int64_t *b);

/* Root dims are indexed from 0 in order of name. Past the last, the name is NULL and the range
 * is 0..0. */
DYNSHAPE_API size_t dynshape_dim_count(const dynshape_spec *spec);
DYNSHAPE_API const char *dynshape_dim_name(const dynshape_spec *spec, size_t dim);
DYNSHAPE_API dynshape_range dynshape_dim_range(const dynshape_spec *spec, size_t dim);
DYNSHAPE_API bool dynshape_dim_find(const dynshape_spec *spec, const char *name, size_t *dim);

/* The range, less the sizes that the constraints refuse whatever the other dims are. */
DYNSHAPE_API dynshape_range dynshape_dim_effective_range(const dynshape_spec *spec, size_t dim);

/* The only sizes that a root takes, ascending and lent for the life of the spec; NULL and a count
 * of 0 if it takes its whole range. */
DYNSHAPE_API const int64_t *dynshape_dim_values(const dynshape_spec *spec, size_t dim,
                                                size_t *count);

/* Whether a root states a size to tune for. `opt` may be NULL. */
DYNSHAPE_API bool dynshape_dim_opt(const dynshape_spec *spec, size_t dim, int64_t *opt);

/* The canonical spelling of a constraint, such as "batch*seq <= 8192"; NULL past the last. */
DYNSHAPE_API const char *dynshape_constraint_text(const dynshape_spec *spec, size_t index);

/* The arguments: a list, a dict or a null node. */
DYNSHAPE_API const dynshape_node *dynshape_spec_tree(const dynshape_spec *spec);

/* What the model must return: a list or a dict, or NULL if the spec does not say. Its leaves are
 * tensors and nulls, and take no slots. */
DYNSHAPE_API const dynshape_node *dynshape_spec_outputs(const dynshape_spec *spec);

DYNSHAPE_API dynshape_node_kind dynshape_node_kind_of(const dynshape_node *node);

/* The node's key, or NULL if its parent is no dict. */
DYNSHAPE_API const char *dynshape_node_name(const dynshape_node *node);

/* The way to a node as messages give it: "kv[0]", "cache.key", or "args[1]" by position. */
DYNSHAPE_API dynshape_status dynshape_node_path(const dynshape_node *node, char **path);

/* Containers have children, tensors and integers have axes. NULL past the last. */
DYNSHAPE_API size_t dynshape_node_child_count(const dynshape_node *node);
DYNSHAPE_API const dynshape_node *dynshape_node_child(const dynshape_node *node, size_t index);
DYNSHAPE_API size_t dynshape_node_axis_count(const dynshape_node *node);
DYNSHAPE_API const dynshape_axis *dynshape_node_axis(const dynshape_node *node, size_t index);

DYNSHAPE_API dynshape_axis_kind dynshape_axis_kind_of(const dynshape_axis *axis);

/* The canonical spelling of an expression, a formula or a hint, "null" for null, and NULL for a
 * size. */
DYNSHAPE_API const char *dynshape_axis_text(const dynshape_axis *axis);

/* The least and the greatest size that the axis takes, the constraints aside. */
DYNSHAPE_API dynshape_range dynshape_axis_range(const dynshape_spec *spec,
                                                const dynshape_axis *axis);

/* The same within the constraints. No input goes past the max; that of a sum may be out of reach.
 */
DYNSHAPE_API dynshape_range dynshape_axis_effective_range(const dynshape_spec *spec,
                                                          const dynshape_axis *axis);

/* A size or an expression is its constant plus its terms, which come in order of dim and are NULL
 * past the last. A hint has the constant 0 and no terms. */
DYNSHAPE_API int64_t dynshape_axis_constant(const dynshape_axis *axis);
DYNSHAPE_API const dynshape_term *dynshape_axis_term(const dynshape_axis *axis, size_t index);

#ifdef __cplusplus
}
#endif

#endif
