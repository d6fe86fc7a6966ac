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

struct quoted input_path(const struct flat_input *input) {
    if (input->argument && !input->is_stated) {
        return argument_path(input->argument);
    }
    return node_path(input->shape ? input->shape : input->leaf);
}

struct quoted input_axis_path(const struct flat_input *input, size_t axis) {
    if (!input->argument || input->is_stated) {
        return axis_path(input->shape, axis);
    }
    struct quoted path;
    (void)snprintf(path.text, sizeof path.text, "%.96s axis %zu", input_path(input).text, axis);
    return path;
}

struct place at_input_axis(struct reporter *reporter, const struct flat_input *input, size_t axis) {
    return input->is_stated ? at_axis(reporter, input->leaf, axis) : at_node(reporter, input->leaf);
}
