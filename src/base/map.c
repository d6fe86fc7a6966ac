#include "base/map.h"

#include <stdint.h>
#include <string.h>

enum { FIRST_CAPACITY = 8 };

struct map_entry {
    const char *key;
    const void *value;
};

/* The table's address seeds the hash, so that no file can be written to collide in it. */
static size_t hash(const struct map *map, const char *key, size_t length) {
    uint64_t state = (uint64_t)(uintptr_t)map->entries;
    for (size_t i = 0; i < length; i++) {
        state = (state ^ (unsigned char)key[i]) * UINT64_C(0x9E3779B97F4A7C15);
        state ^= state >> 32;
    }
    return (size_t)state;
}

static bool is_key(const char *stored, const char *key, size_t length) {
    size_t same = 0;
    while (same < length && stored[same] == key[same]) {
        same++;
    }
    return same == length && stored[length] == '\0';
}

/* The key's entry, or the empty one where it belongs. */
static struct map_entry *probe(const struct map *map, const char *key, size_t length) {
    for (size_t index = hash(map, key, length);; index++) {
        struct map_entry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->key || is_key(entry->key, key, length)) {
            return entry;
        }
    }
}

bool map_reserve(struct map *map, struct arena *arena, size_t count) {
    if (count <= map->capacity / 4 * 3) {
        return true;
    }
    struct map larger = {.capacity = FIRST_CAPACITY, .count = map->count};
    while (count > larger.capacity / 4 * 3 && larger.capacity <= SIZE_MAX / 2) {
        larger.capacity *= 2;
    }
    larger.entries = ARENA_ARRAY(arena, struct map_entry, larger.capacity);
    if (!larger.entries) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        const struct map_entry *entry = &map->entries[i];
        if (entry->key) {
            *probe(&larger, entry->key, strlen(entry->key)) = *entry;
        }
    }
    *map = larger;
    return true;
}

void *map_find(const struct map *map, const char *key, size_t length) {
    return map->count ? (void *)probe(map, key, length)->value : NULL;
}

void *map_get(const struct map *map, const char *key) {
    return map_find(map, key, strlen(key));
}

void *map_add(struct map *map, struct arena *arena, const char *key, const void *value) {
    if (!map_reserve(map, arena, map->count + 1)) {
        return NULL;
    }
    struct map_entry *entry = probe(map, key, strlen(key));
    if (entry->key) {
        return (void *)entry->value;
    }
    *entry = (struct map_entry){key, value};
    map->count++;
    return NULL;
}
