/* Holds the settings against the spec's dims. */
#ifndef ANALYSIS_RANGES_SETTINGS_H
#define ANALYSIS_RANGES_SETTINGS_H

#include "spec/spec.h"

#include <dynshape/ranges.h>

/* Returns the spec's dims as the settings leave them, or NULL if memory runs out. Reports each
 * setting that does not fit. */
struct dim *apply_settings(const dynshape_spec *spec, const dynshape_range_setting *settings,
                           size_t count, struct reporter *reporter, struct arena *arena);

static inline bool dim_is_pinned(const struct dim *dim) {
    return dim->has_max && dim->range.low == dim->range.high;
}

#endif
