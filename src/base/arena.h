/* Memory that is freed all at once. A zeroed struct is an empty arena. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

struct arena {
    struct arena_block *blocks;
    char *next;
    size_t room;
    bool failed; /* an allocation has failed; stays set */
};

void arena_free(struct arena *arena);

/* The bytes that it holds. */
size_t arena_size(const struct arena *arena);

/* Zeroed room for `count` items, or NULL. Never NULL merely because `count` is 0. */
void *arena_array(struct arena *arena, size_t count, size_t item_size);

#define ARENA_NEW(arena, type) ((type *)arena_array(arena, 1, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_array(arena, count, sizeof(type)))

/* Returns `items`, or a copy of it, with room for one more item; NULL on failure. The capacity
 * follows from `count`, so `items` must have grown from empty through this function alone. */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t item_size);

/* Terminated copies, or NULL. */
char *arena_copy(struct arena *arena, const char *text, size_t length);
char *arena_string(struct arena *arena, const char *text);

#endif
