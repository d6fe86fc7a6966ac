/* Giving a spec's dims other ranges. */
#ifndef DYNSHAPE_RANGES_H
#define DYNSHAPE_RANGES_H

#include <dynshape/spec.h>

#ifdef __cplusplus
extern "C" {
#endif

/* With `min` equal to `max` the dim is pinned: that size takes its place wherever it stands. */
typedef struct dynshape_range_setting {
    const char *dim;
    dynshape_range range;
} dynshape_range_setting;

/* Makes a copy of `spec` in which the named roots have these ranges, wider or narrower. Later
 * findings on the copy point into the file of `spec`, which need not stay alive.
 *
 * An unknown or repeated name, and a range that is empty or makes the spec unsound, are bad-option
 * errors. A lossy-conversion warning tells of `values` or an `opt` that a range leaves out. */
DYNSHAPE_API dynshape_status dynshape_spec_with_ranges(const dynshape_spec *spec,
                                                       const dynshape_range_setting *settings,
                                                       size_t count, dynshape_findings *findings,
                                                       dynshape_spec **result);

#ifdef __cplusplus
}
#endif

#endif
