/* Random samples. */
#ifndef ANALYSIS_SAMPLE_DRAW_H
#define ANALYSIS_SAMPLE_DRAW_H

#include "analysis/sample/space.h"

struct drawer {
    uint64_t state;
    size_t *order; /* of the varying variables */
};

/* A failure shows in `arena`. */
void drawer_start(struct drawer *drawer, const struct sample_space *space, uint64_t seed,
                  struct arena *arena);

/* The values start lowest. Every allowed point can come up, and none is drawn to be thrown away. */
void draw_values(struct drawer *drawer, struct sample_space *space, int64_t *values);

#endif
