/* Carries a spec's values, opt sizes and constraints over to the roots that the fixes leave. */
#ifndef ANALYSIS_REFINE_LIMITS_H
#define ANALYSIS_REFINE_LIMITS_H

#include "analysis/refine/refinement.h"
#include "spec/builder.h"

/* Confines each root to the listed values of the dims that follow from it. It comes after the
 * ranges are applied, and before a root of one size is fixed. */
void carry_values(struct refinement *refinement);

/* Declares each root, with its values and opt. */
void add_refined_dims(const struct refinement *refinement, dynshape_builder *builder);

void add_refined_constraints(const struct refinement *refinement, dynshape_builder *builder);

/* A line for each opt size that has moved. */
void describe_moved_opts(struct buffer *out, const struct refinement *refinement,
                         const dynshape_spec *refined);

/* A name_writer, whose context is the refinement: what now stands for a dim of the spec. */
void write_refined_dim(void *context, struct buffer *out, const char *name, size_t length);

#endif
