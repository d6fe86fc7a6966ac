#include "graph/model.h"

#include <string.h>

void model_start(struct model *model, enum model_format format) {
    *model = (struct model){.algebra.arena = &model->arena, .format = format};
}

void model_free(struct model *model) {
    arena_free(&model->arena);
}

struct model_symbol *model_symbol(struct model *model, const char *name, size_t length,
                                  struct interval range) {
    struct model_symbol *symbol = map_find(&model->symbols_by_name, name, length);
    if (symbol) {
        return symbol;
    }
    symbol = ARENA_NEW(&model->arena, struct model_symbol);
    const char *kept = arena_copy(&model->arena, name, length);
    struct model_symbol **symbols = arena_grow(&model->arena, model->symbols, model->symbol_count,
                                               sizeof(struct model_symbol *));
    if (!symbol || !kept || !symbols) {
        return NULL;
    }
    symbol->expr = expr_symbol(&model->algebra, kept, ROLE_DIM, range);
    if (!symbol->expr) {
        return NULL;
    }
    symbols[model->symbol_count++] = symbol;
    model->symbols = symbols;
    map_add(&model->symbols_by_name, &model->arena, kept, symbol);
    return symbol;
}

struct value *model_value(struct model *model, const char *name) {
    struct value *value = ARENA_NEW(&model->arena, struct value);
    if (value) {
        *value = (struct value){.name = name, .index = model->value_count++};
    }
    return value;
}

struct argument *add_argument(struct model *model, struct argument *parent, enum argument_kind kind,
                              const char *name) {
    struct argument *child = ARENA_NEW(&model->arena, struct argument);
    struct argument **children =
        arena_grow(&model->arena, parent->children, parent->child_count, sizeof(struct argument *));
    if (!child || !children) {
        return NULL;
    }
    *child = (struct argument){
        .kind = kind, .name = name, .parent = parent, .index = parent->child_count};
    children[parent->child_count++] = child;
    parent->children = children;
    return child;
}

void model_add_range(struct model *model, struct stored_axis of, struct interval range) {
    struct stored_range *ranges =
        arena_grow(&model->arena, model->ranges, model->range_count, sizeof *ranges);
    if (ranges) {
        ranges[model->range_count++] = (struct stored_range){of, range};
        model->ranges = ranges;
    }
}

/* Stops adding once there is more than a message can show. */
static void write_path(struct buffer *out, const struct argument *argument) {
    const bool is_outermost = !argument->parent->parent;
    if (!is_outermost) {
        write_path(out, argument->parent);
    }
    if (out->length >= QUOTE_BYTES) {
        return;
    }
    if (argument->name) {
        buffer_string(out, is_outermost ? "" : ".");
        buffer_append(out, argument->name, strnlen(argument->name, QUOTE_BYTES - out->length));
    } else {
        buffer_format(out, "%s[%zu]", is_outermost ? "args" : "", argument->index);
    }
}

static struct quoted shown_path(const struct argument *argument, bool in_quotes) {
    char bytes[2 * QUOTE_BYTES] = ""; /* so that the buffer never allocates */
    struct buffer path = {.bytes = bytes, .capacity = sizeof bytes};
    write_path(&path, argument);
    return in_quotes || !path.length ? quote(bytes) : escaped(bytes);
}

struct quoted argument_path(const struct argument *argument) {
    return shown_path(argument, false);
}

struct quoted argument_name(const struct argument *argument) {
    return shown_path(argument, true);
}
