/* A row for each layer, in aligned columns, and then the totals. */
#include "base/quote.h"
#include "base/text.h"
#include "base/width.h"
#include "draw/forms.h"

enum column {
    COLUMN_LAYER,
    COLUMN_OP,
    COLUMN_SHAPE,
    COLUMN_WEIGHTS,
    COLUMN_QUANTIZED,
    COLUMN_COUNT
};

/* A longer cell pushes the rest of its own row aside, and not that of every row. */
enum { WIDEST_COLUMN = 80, GAP = 2 };

static const char *const titles[] = {"layer", "operator", "output shape", "weights", "quantized"};
static const char *const quantized_words[] = {"", "can be", "yes, operator", "yes, QDQ"};

struct grid {
    size_t widths[COLUMN_COUNT];
    struct buffer cell;
};

/* The names of a .pt2 do not say where a layer is. */
static void write_name(struct buffer *out, const struct layer *layer) {
    const char *scope = layer->node ? layer->node->scope : NULL;
    buffer_repeat(out, ' ', GAP * layer->depth);
    if (scope && *scope && !strchr(layer->name, '/')) {
        buffer_format(out, "%s/", escaped(scope).text);
    }
    buffer_string(out, *layer->name ? escaped(layer->name).text : "(no name)");
}

/* Of the titles, if `layer` is NULL. Returns its width. */
static size_t fill_cell(struct buffer *cell, const struct layer *layer, enum column column) {
    buffer_truncate(cell, 0);
    if (!layer) {
        buffer_string(cell, titles[column]);
    } else if (column == COLUMN_LAYER) {
        write_name(cell, layer);
    } else if (column == COLUMN_OP) {
        buffer_format(cell, layer->node ? "%s" : "(%s)", escaped(layer->op).text);
    } else if (column == COLUMN_SHAPE) {
        write_layer_shapes(cell, layer);
    } else if (column == COLUMN_WEIGHTS && layer->weight_count) {
        write_count(cell, layer->weight_count);
    } else if (column == COLUMN_QUANTIZED &&
               (layer->weight_count || layer->quantized != QUANTIZED_NOT_YET)) {
        buffer_string(cell, layer->weight_count && !layer->quantized
                                ? "no"
                                : quantized_words[layer->quantized]);
    }
    return write_for_display(NULL, buffer_text(cell), cell->length);
}

static void measure_row(struct grid *grid, const struct layer *layer) {
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        const size_t width = fill_cell(&grid->cell, layer, column);
        if (width > grid->widths[column] && width <= WIDEST_COLUMN) {
            grid->widths[column] = width;
        }
    }
}

static void write_row(struct buffer *out, struct grid *grid, const struct layer *layer) {
    size_t start = 0;
    size_t written = 0;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        const size_t width = fill_cell(&grid->cell, layer, column);
        const size_t room = grid->widths[column];
        const size_t place = column == COLUMN_WEIGHTS ? start + room - width : start;
        if (width) {
            const size_t least = written ? written + GAP : 0;
            const size_t spaces = (place > least ? place : least) - written;
            buffer_repeat(out, ' ', spaces);
            buffer_string(out, buffer_text(&grid->cell));
            written += spaces + width;
        }
        start += room + GAP;
    }
    if (layer && layer->state != STATE_FINE) {
        buffer_format(out, "  <-- %s", layer_state_word(layer->state));
    }
    buffer_char(out, '\n');
}

static void write_share(struct buffer *out, const char *words, int64_t weights, size_t layers) {
    buffer_string(out, words);
    write_count(out, weights);
    buffer_format(out, " weight%s in %zu layer%s\n", weights == 1 ? "" : "s", layers,
                  plural(layers));
}

static void write_totals(struct buffer *out, const struct view *view) {
    static const char *const words[] = {"  not quantizable:       ", "  can be quantized:      ",
                                        "  quantized, operator:   ", "  quantized, QDQ:        "};
    size_t holders[QUANTIZED_STATE_COUNT] = {0};
    size_t all_holders = 0;
    size_t nodes = 0;
    size_t hidden = 0;
    int64_t weights = 0;
    bool has_guess = false;
    for (size_t i = 0; i < view->layer_count; i++) {
        const struct layer *layer = view->layers[i];
        nodes += layer->kind == LAYER_NODE;
        hidden += !is_shown(view, layer);
        holders[layer->quantized] += layer->weight_count > 0;
        for (size_t j = 0; j < layer->output_count && is_shown(view, layer); j++) {
            has_guess |= layer->outputs[j] && layer->outputs[j]->shape.is_guess;
        }
    }
    for (size_t i = 0; i < QUANTIZED_STATE_COUNT; i++) {
        weights = add_counts(weights, view->weights_by_state[i]);
        all_holders += holders[i];
    }
    buffer_format(out, "\n%zu layer%s", nodes - hidden, plural(nodes - hidden));
    if (hidden) {
        buffer_format(out, ", and %zu left out as constants or shape arithmetic", hidden);
    }
    if (all_holders) {
        write_share(out, "\n", weights, all_holders);
    } else {
        buffer_string(out, "\nno weights\n");
    }
    for (size_t i = 0; i < QUANTIZED_STATE_COUNT; i++) {
        if (holders[i]) {
            write_share(out, words[i], view->weights_by_state[i], holders[i]);
        }
    }
    buffer_string(out, has_guess ? "~ marks a shape that rests on what the file stores.\n" : "");
    buffer_format(out, "%s\n", view->proof->summary);
}

void draw_table(struct buffer *out, struct view *view) {
    struct grid grid = {0};
    const struct footnotes notes = shorten_sizes(view);
    measure_row(&grid, NULL);
    for (size_t i = 0; i < view->layer_count; i++) {
        if (is_shown(view, view->layers[i])) {
            measure_row(&grid, view->layers[i]);
        }
    }
    write_row(out, &grid, NULL);
    for (size_t i = 0; i < view->layer_count && !grid.cell.failed; i++) {
        if (is_shown(view, view->layers[i])) {
            write_row(out, &grid, view->layers[i]);
        }
    }
    write_footnotes(out, notes);
    write_totals(out, view);
    view->arena.failed |= grid.cell.failed;
    buffer_free(&grid.cell);
}
