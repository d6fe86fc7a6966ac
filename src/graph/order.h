/* Puts numbered items in an order in which each follows those that it needs. */
#ifndef GRAPH_ORDER_H
#define GRAPH_ORDER_H

#include "base/arena.h"

/* What one item needs. A zeroed struct is nothing. */
struct needs {
    size_t *items;
    size_t count;
};

struct order {
    size_t *items; /* NULL if there is a cycle, or if memory ran out */
    bool has_cycle;
    size_t on_cycle; /* an item that needs itself, directly or through others */
};

/* A failure of either shows in the arena. */
void add_need(struct arena *arena, struct needs *needs, size_t item);

/* An item is moved only forward, to just before the first that needs it. */
struct order order_by_needs(struct arena *arena, const struct needs *needs, size_t count);

#endif
