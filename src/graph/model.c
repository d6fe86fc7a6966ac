#include "graph/model.h"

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
    *child = (struct argument){.kind = kind, .name = name};
    children[parent->child_count++] = child;
    parent->children = children;
    return child;
}
