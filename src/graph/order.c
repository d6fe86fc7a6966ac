/* A depth-first search with a stack of its own, since a chain may be millions of items long. */
#include "graph/order.h"

enum progress { UNSEEN, WAITING, PLACED };

struct visit {
    enum progress progress;
    size_t needs_met;
    size_t needed_by; /* the item to go back to */
};

void add_need(struct arena *arena, struct needs *needs, size_t item) {
    size_t *items = arena_grow(arena, needs->items, needs->count, sizeof *items);
    if (items) {
        items[needs->count++] = item;
        needs->items = items;
    }
}

struct order order_by_needs(struct arena *arena, const struct needs *needs, size_t count) {
    const size_t none = count;
    size_t *items = ARENA_ARRAY(arena, size_t, count);
    struct visit *visits = ARENA_ARRAY(arena, struct visit, count);
    if (!items || !visits) {
        return (struct order){0};
    }
    size_t placed = 0;
    for (size_t first = 0; first < count; first++) {
        if (visits[first].progress == PLACED) {
            continue;
        }
        visits[first] = (struct visit){.progress = WAITING, .needed_by = none};
        for (size_t item = first; item != none;) {
            struct visit *visit = &visits[item];
            if (visit->needs_met == needs[item].count) {
                visit->progress = PLACED;
                items[placed++] = item;
                item = visit->needed_by;
                continue;
            }
            const size_t needed = needs[item].items[visit->needs_met++];
            if (visits[needed].progress == WAITING) {
                return (struct order){.has_cycle = true, .on_cycle = needed};
            }
            if (visits[needed].progress == UNSEEN) {
                visits[needed] = (struct visit){.progress = WAITING, .needed_by = item};
                item = needed;
            }
        }
    }
    return (struct order){.items = items};
}
