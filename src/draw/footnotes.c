/* A size that goes through floating point can fill a screen, and later layers all repeat it. */
#include "base/map.h"
#include "draw/forms.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_PLAIN_SIZE = 60 };

struct shortener {
    struct arena *arena;
    struct map marks; /* by the size that each stands for */
    struct footnotes notes;
};

static const char *mark_of(struct shortener *shortener, const char *size) {
    const char *mark = map_get(&shortener->marks, size);
    if (mark) {
        return mark;
    }
    struct footnotes *notes = &shortener->notes;
    char text[sizeof "#18446744073709551615"];
    (void)snprintf(text, sizeof text, "#%zu", notes->count + 1);
    mark = arena_string(shortener->arena, text);
    const char **sizes = arena_grow(shortener->arena, notes->sizes, notes->count, sizeof *sizes);
    if (!mark || !sizes) {
        return size;
    }
    sizes[notes->count++] = size;
    notes->sizes = sizes;
    map_add(&shortener->marks, shortener->arena, size, mark);
    return mark;
}

static void shorten(struct shortener *shortener, const struct view_tensor *tensor) {
    for (size_t i = 0; tensor && tensor->shape.has_rank && i < tensor->shape.rank; i++) {
        const char *size = tensor->shape.sizes[i];
        if (size && strlen(size) > LONGEST_PLAIN_SIZE) {
            tensor->shape.sizes[i] = mark_of(shortener, size);
        }
    }
}

struct footnotes shorten_sizes(struct view *view) {
    struct shortener shortener = {.arena = &view->arena};
    for (size_t i = 0; i < view->layer_count; i++) {
        const struct layer *layer = view->layers[i];
        for (size_t j = 0; j < layer->output_count && is_shown(view, layer); j++) {
            shorten(&shortener, layer->outputs[j]);
        }
        if (layer->kind == LAYER_OUTPUT) {
            shorten(&shortener, layer->operands[0].tensor);
        }
    }
    return shortener.notes;
}

void write_footnotes(struct buffer *out, struct footnotes notes) {
    buffer_string(out, notes.count ? "\n" : "");
    for (size_t i = 0; i < notes.count; i++) {
        buffer_format(out, "#%zu = %s\n", i + 1, notes.sizes[i]);
    }
}
