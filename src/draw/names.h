/* Names that must differ from each other. */
#ifndef DRAW_NAMES_H
#define DRAW_NAMES_H

#include "base/buffer.h"
#include "base/map.h"

/* Keeps `wanted`, with "#2", "#3"... if that is taken, and empties it. Returns "" on a failure,
 * which shows in the arena. */
const char *claim_name(struct map *taken, struct arena *arena, struct buffer *wanted);

#endif
