/* The passes that make a view, in their order. A failure shows in the view's arena. */
#ifndef DRAW_BUILD_H
#define DRAW_BUILD_H

#include "analysis/verify/verification.h"
#include "draw/view.h"

/* layers.c: false if that failed, or if calls of functions multiply to more than MAX_NODES. */
bool unfold_layers(struct view *view, const struct model *model);

/* modules.c */
void place_in_modules(struct view *view);

/* shapes.c: gives tensors their shapes, and layers their states. */
void take_shapes(struct view *view, struct verification *verification);

/* weights.c: tells data from constants and shape arithmetic, and counts the weights. */
void classify_layers(struct view *view, const struct map *ops);

#endif
