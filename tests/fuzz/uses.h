/* What must hold when a sound spec is put to use. */
#ifndef FUZZ_USES_H
#define FUZZ_USES_H

#include "fuzz/properties.h"

/* Samples fit, near misses do not, and each target of emit gives a verdict. `example` may be NULL.
 * `length` is that of the longer of the documents that the spec and the example came from. */
void expect_usable(const dynshape_spec *spec, const dynshape_inputs *example, size_t length);

#endif
