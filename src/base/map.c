/* The pairs lie in order of insertion, and a table of small slots leads to them. A lookup then
 * touches one place at random, which is what counts once a map outgrows the cache. */
#include "base/map.h"

#include "base/text.h"

enum { FIRST_CAPACITY = 8 };

struct map_pair {
    const char *key;
    const void *value;
};

struct map_slot {
    uint32_t hash;
    uint32_t pair; /* counted from 1; 0 in an empty slot */
};

static size_t pairs_for(size_t capacity) {
    return capacity / 4 * 3;
}

/* After one round, a change of the word's top bit would be known whatever the seed, and the next
 * word could undo it. */
static uint64_t mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    state = (state ^ state >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return state ^ state >> 29;
}

static uint32_t hash_of(const struct map *map, const char *key, size_t length) {
    uint64_t state = map->seed + length;
    uint64_t word = 0;
    if (length < sizeof word) {
        for (size_t i = 0; i < length; i++) {
            word = word << 8 | (unsigned char)key[i];
        }
        return (uint32_t)mix(state, word << 8);
    }
    for (size_t at = 0; at + sizeof word < length; at += sizeof word) {
        memcpy(&word, key + at, sizeof word);
        state = mix(state, word);
    }
    memcpy(&word, key + length - sizeof word, sizeof word); /* which may overlap the one before */
    return (uint32_t)mix(state, word);
}

/* The key's slot, or the empty one where it belongs. A NULL key matches nothing. */
static inline struct map_slot *probe(const struct map *map, uint32_t hash, const char *key,
                                     size_t length) {
    for (size_t index = hash;; index++) {
        struct map_slot *slot = &map->slots[index & (map->capacity - 1)];
        if (!slot->pair || (key && slot->hash == hash &&
                            span_equals(key, length, map->pairs[slot->pair - 1].key))) {
            return slot;
        }
    }
}

bool map_reserve(struct map *map, struct arena *arena, size_t count) {
    if (count <= map->room) {
        return true;
    }
    struct map larger = *map;
    const size_t least = map->room ? 2 * map->room : pairs_for(FIRST_CAPACITY);
    larger.room = count > least ? count : least;
    larger.capacity = FIRST_CAPACITY;
    while (larger.room > pairs_for(larger.capacity) && larger.capacity <= UINT32_MAX / 2) {
        larger.capacity *= 2;
    }
    const bool is_addressable = larger.room <= pairs_for(larger.capacity);
    larger.slots = ARENA_ARRAY(arena, struct map_slot, is_addressable ? larger.capacity : SIZE_MAX);
    larger.pairs = ARENA_ARRAY(arena, struct map_pair, larger.room);
    if (!larger.slots || !larger.pairs) {
        return false;
    }
    if (map->count) {
        memcpy(larger.pairs, map->pairs, map->count * sizeof *map->pairs);
    } else {
        /* An address is the seed, so that no file can be written to collide. */
        larger.seed = (uintptr_t)larger.slots;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].pair) {
            *probe(&larger, map->slots[i].hash, NULL, 0) = map->slots[i];
        }
    }
    *map = larger;
    return true;
}

void *map_find(const struct map *map, const char *key, size_t length) {
    const uint32_t pair = map->count ? probe(map, hash_of(map, key, length), key, length)->pair : 0;
    return pair ? (void *)map->pairs[pair - 1].value : NULL;
}

void *map_get(const struct map *map, const char *key) {
    return map_find(map, key, strlen(key));
}

void *map_add(struct map *map, struct arena *arena, const char *key, const void *value) {
    if (!map_reserve(map, arena, map->count + 1)) {
        return NULL;
    }
    const size_t length = strlen(key);
    const uint32_t hash = hash_of(map, key, length);
    struct map_slot *slot = probe(map, hash, key, length);
    if (slot->pair) {
        return (void *)map->pairs[slot->pair - 1].value;
    }
    map->pairs[map->count++] = (struct map_pair){key, value};
    *slot = (struct map_slot){hash, (uint32_t)map->count};
    return NULL;
}
