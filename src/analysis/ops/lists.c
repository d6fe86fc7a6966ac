#include "analysis/ops/lists.h"

void list_add(struct text_list *list, struct arena *arena, const char *text) {
    const char **items = arena_grow(arena, list->items, list->count, sizeof(const char *));
    if (items) {
        items[list->count++] = text;
        list->items = items;
    }
}

const char *const *list_end(struct text_list *list, struct arena *arena) {
    list_add(list, arena, NULL);
    return list->items;
}

const char *keep_text(struct arena *arena, struct buffer *text) {
    const char *kept = arena_string(arena, buffer_text(text));
    arena->failed |= text->failed;
    buffer_free(text);
    return kept;
}
