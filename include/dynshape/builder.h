/* Making a spec in code.
 *
 * Describe the tree in document order, closing each begin with dynshape_end. The first node is
 * the top: a dict for arguments by name, a list for arguments by position, or none for "all
 * static". `name` is the node's key inside a dict, and NULL anywhere else. Strings are copied.
 *
 * A builder remembers its first failure and ignores later calls, so only dynshape_builder_finish
 * has a status to check.
 */
#ifndef DYNSHAPE_BUILDER_H
#define DYNSHAPE_BUILDER_H

#include <dynshape/spec.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dynshape_builder dynshape_builder;

DYNSHAPE_API dynshape_status dynshape_builder_new(dynshape_builder **builder);
DYNSHAPE_API void dynshape_builder_free(dynshape_builder *builder);

/* Validates the description as if it had been loaded. After this the builder can only be freed. */
DYNSHAPE_API dynshape_status dynshape_builder_finish(dynshape_builder *builder,
                                                     dynshape_findings *findings,
                                                     dynshape_spec **spec);

/* Declares a root dim, before or after its use. `max` may be DYNSHAPE_UNBOUNDED. Declaring a name
 * again is harmless with the same range, and a duplicate-key error with another. */
DYNSHAPE_API void dynshape_add_dim(dynshape_builder *builder, const char *name, int64_t min,
                                   int64_t max);

/* Of a root that has been declared: the only sizes that it takes, ascending from its min to its
 * max, and the size to tune for. A second call replaces the first. */
DYNSHAPE_API void dynshape_set_dim_values(dynshape_builder *builder, const char *name,
                                          const int64_t *values, size_t count);
DYNSHAPE_API void dynshape_set_dim_opt(dynshape_builder *builder, const char *name, int64_t opt);

/* Bounds a sum of products of roots, in any spelling: "batch*(past + seq) <= 8192". */
DYNSHAPE_API void dynshape_add_constraint(dynshape_builder *builder, const char *constraint);

DYNSHAPE_API void dynshape_begin_dict(dynshape_builder *builder, const char *name);
DYNSHAPE_API void dynshape_begin_list(dynshape_builder *builder, const char *name);
DYNSHAPE_API void dynshape_begin_tensor(dynshape_builder *builder, const char *name);
DYNSHAPE_API void dynshape_end(dynshape_builder *builder);

/* An argument about which the spec says nothing, or a null axis of the open tensor. */
DYNSHAPE_API void dynshape_add_null(dynshape_builder *builder, const char *name);

/* An integer argument. `hint`, `min` and `max` are as for dynshape_add_hint. */
DYNSHAPE_API void dynshape_add_integer(dynshape_builder *builder, const char *name,
                                       dynshape_axis_kind hint, int64_t min, int64_t max);

/* The next axis of the open tensor: a fixed size. */
DYNSHAPE_API void dynshape_add_size(dynshape_builder *builder, int64_t size);

/* The next axis: a root ("batch"), a derived dim ("2*h + 1") or a sum ("past + seq"), in any
 * spelling. The spec's `derived` and `sums` lists follow from these. */
DYNSHAPE_API void dynshape_add_axis(dynshape_builder *builder, const char *expression);

/* The next axis: DYNSHAPE_AXIS_STATIC, _AUTO or _DYNAMIC. For no bounds, pass 0 and
 * DYNSHAPE_UNBOUNDED. */
DYNSHAPE_API void dynshape_add_hint(dynshape_builder *builder, dynshape_axis_kind hint, int64_t min,
                                    int64_t max);

/* Goes on from the arguments, which must be closed, to what the model must return. The next node
 * is the top of that: a dict or a list. In it dynshape_add_axis also takes products of dims and
 * "//", a null is any shape or size, and there are no hints or integers. */
DYNSHAPE_API void dynshape_start_outputs(dynshape_builder *builder);

#ifdef __cplusplus
}
#endif

#endif
