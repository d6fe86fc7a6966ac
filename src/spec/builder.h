/* What the library's own makers of specs need beyond the public builder. */
#ifndef SPEC_BUILDER_H
#define SPEC_BUILDER_H

#include "spec/spec.h"

#include <dynshape/builder.h>

/* Makes the builder fail with `status`, unless it has failed already. */
void builder_fail(dynshape_builder *builder, dynshape_status status);

/* DYNSHAPE_INVALID stands for nesting too deep. */
dynshape_status builder_status(const dynshape_builder *builder);

/* Adds what `text` holds as the next axis, and empties it. */
void builder_add_written_axis(dynshape_builder *builder, struct buffer *text);

/* The same for the `term_count` terms in `text` and a constant: a size if there are no terms. */
void builder_add_written_form(dynshape_builder *builder, struct buffer *text, size_t term_count,
                              int64_t constant);

/* The next axis is spelt as `axis` is. */
void builder_copy_axis(dynshape_builder *builder, const dynshape_axis *axis);

/* Begins an integer argument, which takes one axis, a hint, and then dynshape_end. */
void builder_begin_integer(dynshape_builder *builder, const char *name);

/* Begins a node of the same kind as `node`, which is no NULL node. */
void builder_begin_like(dynshape_builder *builder, const dynshape_node *node, const char *name);

/* Adds one axis to the builder in place of an axis of `node`. */
typedef void axis_rewriter(void *context, dynshape_builder *builder, const dynshape_node *node,
                           size_t axis);

void builder_copy_tree(dynshape_builder *builder, const dynshape_node *node, axis_rewriter *rewrite,
                       void *context);

/* Follows the arguments, and does nothing if the spec has no outputs. With `rewrite` NULL, the axes
 * stay as they are. */
void builder_copy_outputs(dynshape_builder *builder, const dynshape_spec *spec,
                          axis_rewriter *rewrite, void *context);

/* Declares a root with the name, range, values and opt of `dim`. */
void builder_copy_dim(dynshape_builder *builder, const struct dim *dim);

void builder_copy_constraints(dynshape_builder *builder, const dynshape_spec *spec);

/* Every root, and the constraints on them. */
void builder_copy_dims(dynshape_builder *builder, const dynshape_spec *spec);

/* `schema` may be NULL. */
void builder_set_schema(dynshape_builder *builder, const char *schema);

/* Finishes, and frees, a builder that the library filled from the file `name`: dims that no axis
 * names are dropped, and only errors are reported. */
dynshape_status builder_finish_derived(dynshape_builder *builder, const char *name,
                                       dynshape_findings *findings, dynshape_spec **spec);

#endif
