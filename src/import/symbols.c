/* Finds out how a model's inputs use each of its symbols. */
#include "import/symbols.h"

#include "symbolic/program.h"

static struct symbol_list symbols_of_program(const struct symbols *symbols,
                                             const struct program *program) {
    struct symbol **items =
        ARENA_ARRAY(symbols->importer->arena, struct symbol *, program->symbol_count);
    for (size_t i = 0; items && i < program->symbol_count; i++) {
        items[i] = symbols->by_id[program->instructions[program->symbols[i]].expr->id];
    }
    return (struct symbol_list){items, items ? program->symbol_count : 0};
}

struct symbol_list symbols_in(const struct symbols *symbols, const struct expr *e) {
    struct symbol_list list = {0};
    if (e && e->kind == EXPR_SYMBOL) {
        list = (struct symbol_list){&symbols->by_id[e->id], 1};
    } else if (e && e->count) {
        struct arena scratch = {0};
        struct program program;
        if (program_of(&program, e, &scratch)) {
            list = symbols_of_program(symbols, &program);
        }
        arena_free(&scratch);
    }
    return list;
}

static void add_root(struct symbols *symbols, struct symbol *symbol) {
    if (!symbol->is_root) {
        symbol->is_root = true;
        symbols->roots[symbols->root_count++] = symbol;
    }
}

static void note_uses(struct symbols *symbols, const struct expr *size, bool is_axis) {
    const struct symbol_list used = symbols_in(symbols, size);
    const bool increases = is_increasing(size);
    for (size_t i = 0; i < used.count; i++) {
        struct symbol *symbol = used.items[i];
        symbol->uses++;
        symbol->is_on_axis |= is_axis;
        if (increases && is_axis) {
            add_root(symbols, symbol);
            symbol->is_determined |= used.count == 1;
        } else if (increases) {
            symbol->is_in_integer |= used.count == 1;
        }
    }
}

static void add_leaf(struct symbols *symbols, const struct argument *leaf) {
    const struct value *value = leaf->value;
    const struct argument **leaves = arena_grow(symbols->importer->arena, symbols->leaves,
                                                symbols->leaf_count, sizeof(struct argument *));
    if (leaves) {
        leaves[symbols->leaf_count++] = leaf;
        symbols->leaves = leaves;
    }
    for (size_t i = 0; i < axis_count(value); i++) {
        note_uses(symbols, value->axes[i].size, true);
    }
    if (is_dynamic_integer(value)) {
        note_uses(symbols, value->axes[0].size, false);
    }
}

static void add_leaves(struct symbols *symbols, const struct argument *argument) {
    if (argument->kind == ARGUMENT_LEAF) {
        add_leaf(symbols, argument);
    }
    for (size_t i = 0; i < argument->child_count; i++) {
        add_leaves(symbols, argument->children[i]);
    }
}

bool collect_symbols(struct symbols *symbols) {
    const struct model *model = symbols->importer->model;
    struct arena *arena = symbols->importer->arena;
    symbols->all = ARENA_ARRAY(arena, struct symbol, model->symbol_count);
    symbols->by_id = ARENA_ARRAY(arena, struct symbol *, model->algebra.count);
    symbols->roots = ARENA_ARRAY(arena, struct symbol *, model->symbol_count);
    symbols->range_faults = ARENA_ARRAY(arena, enum range_fault, model->range_count);
    if (arena->failed) {
        return false;
    }
    for (size_t i = 0; i < model->symbol_count; i++) {
        const struct model_symbol *stored = model->symbols[i];
        symbols->all[i] = (struct symbol){.expr = stored->expr,
                                          .is_data_dependent = stored->is_data_dependent,
                                          .stated = EVERY_SIZE};
        symbols->by_id[stored->expr->id] = &symbols->all[i];
    }
    add_leaves(symbols, &model->arguments);
    for (size_t i = 0; i < model->range_count; i++) {
        const struct symbol_list ranged = symbols_in(symbols, model->ranges[i].of.size);
        for (size_t j = 0; j < ranged.count; j++) {
            ranged.items[j]->is_in_a_range = true;
        }
    }
    return !arena->failed;
}
