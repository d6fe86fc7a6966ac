#ifndef OPS_DAMAGE_H
#define OPS_DAMAGE_H

/* A run reports this many damaged layers, and applies no rule after them. */
enum { MAX_DAMAGED_LAYERS = 50 };

#endif
