/* Carries a spec's constraints over to a copy in which dims may be pinned. */
#ifndef ANALYSIS_RANGES_CONSTRAINTS_H
#define ANALYSIS_RANGES_CONSTRAINTS_H

#include "spec/builder.h"

/* `dims` is in the spec's order. Reports each constraint that the pinned sizes break. */
void rewrite_constraints(dynshape_builder *builder, const dynshape_spec *spec,
                         const struct dim *dims, struct reporter *reporter);

/* Gives each constraint of the copy the place of the one that it came from. */
void place_constraints(dynshape_spec *copy, const dynshape_spec *spec);

#endif
