/* A hash map from strings to pointers, kept in an arena. A zeroed struct is empty. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/arena.h"

#include <stdint.h>

struct map {
    struct map_slot *slots;
    size_t capacity; /* of slots: 0 or a power of two */
    uint64_t seed;
    struct map_pair *pairs;
    size_t room; /* for pairs */
    size_t count;
};

/* Makes room for `count` entries in all. A failure shows in `arena->failed` as well. */
bool map_reserve(struct map *map, struct arena *arena, size_t count);

/* The value, or NULL. map_find takes a key that need not be terminated and holds no NUL. */
void *map_get(const struct map *map, const char *key);
void *map_find(const struct map *map, const char *key, size_t length);

/* Adds the pair unless the key is present, and returns the earlier value if it is. Neither is
 * copied, and `value` is not NULL. A failure shows in `arena->failed`. */
void *map_add(struct map *map, struct arena *arena, const char *key, const void *value);

#endif
