/* What the targets share to make their text. */
#include "emit/emit.h"

#include <stdio.h>

const char *emitter_keep(struct emitter *emitter, struct buffer *text) {
    const char *kept = arena_string(&emitter->arena, buffer_text(text));
    emitter->arena.failed |= text->failed;
    buffer_free(text);
    return kept ? kept : "";
}

struct quoted and_more(size_t count) {
    struct quoted more = {""};
    if (count > 1) {
        (void)snprintf(more.text, sizeof more.text, " (and %zu more like it)", count - 1);
    }
    return more;
}
