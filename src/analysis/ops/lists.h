/* The lists of text that results are made of. A failure shows in the arena. */
#ifndef ANALYSIS_OPS_LISTS_H
#define ANALYSIS_OPS_LISTS_H

#include "base/arena.h"
#include "base/buffer.h"

struct text_list {
    const char **items;
    size_t count;
};

/* `text` is not copied. */
void list_add(struct text_list *list, struct arena *arena, const char *text);

/* The items, ending in NULL. Nothing more may be added. */
const char *const *list_end(struct text_list *list, struct arena *arena);

/* Moves the text into the arena, and frees the buffer. */
const char *keep_text(struct arena *arena, struct buffer *text);

#endif
