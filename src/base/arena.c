#define _DEFAULT_SOURCE /* NOLINT: the C library's switch for madvise */
#include "base/arena.h"

#include "base/checked.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* A test sets this to 1, so that each allocation is a block of its own and can be made to fail. */
#ifndef LARGEST_BLOCK_BYTES
#define LARGEST_BLOCK_BYTES ((size_t)16 << 20)
#endif

enum {
    ALIGNMENT = 8, /* nothing here is wider than a pointer or an int64_t */
    SMALL_BLOCK_BYTES = 976,
    SMALL_ARENA_BYTES = 8192,
    LARGE_ARENA_BYTES = 256 << 10,
    HUGE_PAGE_BYTES = 2 << 20,
    FIRST_CAPACITY = 4
};

struct arena_block {
    struct arena_block *previous;
    size_t held; /* by this block and all before it */
    _Alignas(ALIGNMENT) char bytes[];
};

void arena_free(struct arena *arena) {
    while (arena->blocks) {
        struct arena_block *previous = arena->blocks->previous;
        free(arena->blocks);
        arena->blocks = previous;
    }
    *arena = (struct arena){0};
}

size_t arena_size(const struct arena *arena) {
    return arena->blocks ? arena->blocks->held : 0;
}

static void *fail(struct arena *arena) {
    arena->failed = true;
    return NULL;
}

/* glibc answers a request of 1 KiB or more by merging all its small free chunks, which slows every
 * later node of cJSON's. A spec of everyday size therefore makes do with small blocks. */
static size_t usual_block_size(size_t held) {
    const size_t size = held < SMALL_ARENA_BYTES   ? SMALL_BLOCK_BYTES
                        : held < LARGE_ARENA_BYTES ? held
                                                   : (held / HUGE_PAGE_BYTES + 1) * HUGE_PAGE_BYTES;
    return size < LARGEST_BLOCK_BYTES ? size : LARGEST_BLOCK_BYTES;
}

/* Faulting in small pages one by one takes a third of the time on a large model. The block has a
 * huge page to spare, so that its use can start where one does. */
static char *start_on_huge_page(char *bytes, size_t capacity) {
    char *start = bytes + (HUGE_PAGE_BYTES - (uintptr_t)bytes % HUGE_PAGE_BYTES) % HUGE_PAGE_BYTES;
#ifdef MADV_HUGEPAGE
    (void)madvise(start, capacity - capacity % HUGE_PAGE_BYTES, MADV_HUGEPAGE);
#else
    (void)capacity;
#endif
    return start;
}

static void *allocate_in_new_block(struct arena *arena, size_t size) {
    const size_t held = arena_size(arena);
    const size_t usual = usual_block_size(held);
    const size_t capacity = size > usual ? size : usual;

    const size_t spare = capacity >= HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : 0;
    size_t total = 0;
    if (!add_size(capacity, sizeof(struct arena_block) + spare, &total)) {
        return fail(arena);
    }
    struct arena_block *block = malloc(total);
    if (!block) {
        return fail(arena);
    }
    block->previous = arena->blocks;
    block->held = held + capacity;
    arena->blocks = block;
    char *start = spare ? start_on_huge_page(block->bytes, capacity) : block->bytes;
    if (capacity - size > arena->room) {
        arena->next = start + size;
        arena->room = capacity - size;
    }
    return start;
}

static inline void *allocate(struct arena *arena, size_t size) {
    if (!add_size(size, size ? ALIGNMENT - 1 : ALIGNMENT, &size)) {
        return fail(arena);
    }
    size -= size % ALIGNMENT;
    if (size > arena->room) {
        return allocate_in_new_block(arena, size);
    }
    void *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

void *arena_array(struct arena *arena, size_t count, size_t item_size) {
    size_t size = 0;
    if (!multiply_size(count, item_size, &size)) {
        return fail(arena);
    }
    void *memory = allocate(arena, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t item_size) {
    if (count == 0) {
        return arena_array(arena, FIRST_CAPACITY, item_size);
    }
    const bool is_full = count >= FIRST_CAPACITY && (count & (count - 1)) == 0;
    if (!is_full) {
        return items;
    }
    void *larger = arena_array(arena, count, 2 * item_size);
    return larger ? memcpy(larger, items, count * item_size) : NULL;
}

char *arena_copy(struct arena *arena, const char *text, size_t length) {
    size_t size = 0;
    char *copy = add_size(length, 1, &size) ? allocate(arena, size) : fail(arena);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *arena_string(struct arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text));
}
