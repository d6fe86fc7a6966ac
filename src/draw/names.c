#include "draw/names.h"

const char *claim_name(struct map *taken, struct arena *arena, struct buffer *wanted) {
    const size_t length = wanted->length;
    size_t *uses = map_get(taken, buffer_text(wanted));
    while (!wanted->failed && map_get(taken, buffer_text(wanted))) {
        buffer_truncate(wanted, length);
        buffer_format(wanted, "#%zu", ++*uses);
    }
    const char *name = arena_string(arena, buffer_text(wanted));
    size_t *own_uses = ARENA_NEW(arena, size_t);
    arena->failed |= wanted->failed;
    buffer_truncate(wanted, 0);
    if (arena->failed) {
        return "";
    }
    *own_uses = 1;
    map_add(taken, arena, name, own_uses);
    return name;
}
