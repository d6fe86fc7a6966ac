/* Solves the sizes that a model declares for its symbols, and fills in hints from them. */
#include "analysis/verify/given.h"
#include "symbolic/program.h"

struct use {
    size_t axis;
    struct use *next;
};

/* By the id of one of the model's expressions. */
struct entry {
    struct use *uses;                /* of a symbol: the axes with a size that wait for it */
    struct interval hinted;          /* of a symbol: what the hints on it allow */
    struct interval stored;          /* of a symbol: what the model's ranges allow */
    const struct expr *size;         /* the first that the spec gives to an axis declared so */
    const struct given_axis *source; /* of a symbol: the axis that was solved for it */
};

struct binder {
    struct run *run;
    struct given_axis *axes;
    struct entry *entries;
    size_t *unknowns; /* for each axis: its symbols that are not bound */
    size_t *ready;    /* the axes that have come down to one */
    size_t ready_count;
    size_t solved_count;
};

static bool is_bound(const struct binder *binder, const struct expr *symbol) {
    return map_get(&binder->run->model_symbols, symbol->name) != NULL;
}

static void give_meaning(struct binder *binder, const struct expr *symbol,
                         const struct expr *meaning) {
    if (meaning) {
        map_add(&binder->run->model_symbols, &binder->run->arena, symbol->name, meaning);
    }
    for (const struct use *use = binder->entries[symbol->id].uses; meaning && use;
         use = use->next) {
        if (--binder->unknowns[use->axis] == 1) {
            binder->ready[binder->ready_count++] = use->axis;
        }
    }
}

/* The terms of a sum of symbols, or of a symbol; none for any other size. */
static size_t linear_count(const struct expr *e) {
    for (size_t i = 0; e && e->kind == EXPR_SUM && i < e->count; i++) {
        if (e->terms[i].expr->kind != EXPR_SYMBOL) {
            return 0;
        }
    }
    return e && e->kind == EXPR_SUM ? e->count : e && e->kind == EXPR_SYMBOL;
}

static struct term linear_term(const struct expr *e, size_t index) {
    return e->kind == EXPR_SUM ? e->terms[index] : (struct term){1, e};
}

static int64_t linear_constant(const struct expr *e) {
    return e->kind == EXPR_SUM ? e->integer : 0;
}

static const struct expr *without_constant(struct run *run, const struct given_axis *axis) {
    return expr_subtract(axis->size,
                         expr_integer(&run->algebra, linear_constant(axis->stored.size)));
}

/* The axis has at most one symbol that is not bound. */
static void solve(struct binder *binder, struct given_axis *axis) {
    const struct expr *stored = axis->stored.size;
    const struct expr *rest = without_constant(binder->run, axis);
    struct term unknown = {0};
    for (size_t i = 0; i < linear_count(stored); i++) {
        const struct term term = linear_term(stored, i);
        if (is_bound(binder, term.expr)) {
            rest = expr_subtract(rest,
                                 expr_times(from_model(binder->run, term.expr), term.coefficient));
        } else {
            unknown = term;
        }
    }
    if (unknown.expr) {
        axis->binds = true;
        binder->entries[unknown.expr->id].source = axis;
        give_meaning(binder, unknown.expr, expr_over(rest, unknown.coefficient));
    }
}

static void solve_ready(struct binder *binder) {
    while (binder->solved_count < binder->ready_count) {
        solve(binder, &binder->axes[binder->ready[binder->solved_count++]]);
    }
}

static void note_sized_axis(struct binder *binder, size_t index) {
    const struct given_axis *axis = &binder->axes[index];
    const struct expr *stored = axis->stored.size;
    const size_t count = linear_count(stored);
    struct use *uses = ARENA_ARRAY(&binder->run->arena, struct use, count);
    for (size_t i = 0; uses && i < count; i++) {
        struct entry *entry = &binder->entries[linear_term(stored, i).expr->id];
        uses[i] = (struct use){index, entry->uses};
        entry->uses = &uses[i];
    }
    if (stored && !binder->entries[stored->id].size) {
        binder->entries[stored->id].size = axis->size;
    }
    binder->unknowns[index] = count;
    if (count == 1) {
        binder->ready[binder->ready_count++] = index;
    }
}

static struct interval bounds_of(const struct given_axis *axis) {
    return axis->stated ? axis->stated->bounds : axis->is_integer ? EVERY_INTEGER : EVERY_SIZE;
}

static struct interval narrowed(struct interval range, struct interval by) {
    const struct interval both = interval_intersect(range, by);
    return interval_is_empty(both) ? range : both;
}

static bool rises_with_one_symbol(const struct expr *e) {
    return linear_count(e) == 1 && linear_term(e, 0).coefficient > 0;
}

static struct interval preimage(const struct expr *e, struct interval image) {
    return interval_preimage(image, linear_term(e, 0).coefficient, linear_constant(e));
}

static void note_ranges(struct binder *binder, size_t count) {
    const struct model *model = binder->run->model;
    for (size_t i = 0; i < model->symbol_count; i++) {
        const struct expr *symbol = model->symbols[i]->expr;
        binder->entries[symbol->id].hinted = expr_bounds(symbol);
        binder->entries[symbol->id].stored = EVERY_INTEGER;
    }
    /* ONNX Runtime knows nothing of the ranges that an exporter notes. */
    for (size_t i = 0; model->format == MODEL_PT2 && i < model->range_count; i++) {
        const struct expr *of = model->ranges[i].of.size;
        if (rises_with_one_symbol(of)) {
            struct entry *entry = &binder->entries[linear_term(of, 0).expr->id];
            entry->stored = narrowed(entry->stored, preimage(of, model->ranges[i].range));
        }
    }
    for (size_t i = 0; i < count; i++) {
        const struct given_axis *axis = &binder->axes[i];
        const struct expr *stored = axis->stored.size;
        if (!axis->size && rises_with_one_symbol(stored)) {
            struct entry *entry = &binder->entries[linear_term(stored, 0).expr->id];
            entry->hinted = narrowed(entry->hinted, preimage(stored, bounds_of(axis)));
        }
    }
}

static void leave_to_hint(struct binder *binder, const struct expr *stored) {
    struct arena scratch = {0};
    struct program program;
    const size_t count = program_of(&program, stored, &scratch) ? program.symbol_count : 0;
    binder->run->arena.failed |= scratch.failed;
    for (size_t i = 0; i < count; i++) {
        const struct expr *symbol = program.instructions[program.symbols[i]].expr;
        const struct entry *entry = &binder->entries[symbol->id];
        if (!is_bound(binder, symbol)) {
            give_meaning(binder, symbol,
                         fresh_symbol(binder->run, ROLE_HINT,
                                      within_reach(narrowed(entry->hinted, entry->stored))));
            solve_ready(binder);
        }
    }
    arena_free(&scratch);
}

static const struct expr *kept_within(const struct expr *e, struct interval bounds) {
    struct algebra *algebra = e ? e->algebra : NULL;
    if (e && bounds.high != NO_UPPER_BOUND) {
        e = expr_min(e, expr_integer(algebra, bounds.high));
    }
    return e && bounds.low != NO_LOWER_BOUND ? expr_max(e, expr_integer(algebra, bounds.low)) : e;
}

/* The size nearest to the model's own that the hint allows. Where the two differ, the model refuses
 * it or not as it would any other size. DYNAMIC asks for more than one size. */
static const struct expr *size_of_hint(struct binder *binder, const struct given_axis *axis) {
    struct run *run = binder->run;
    const struct expr *stored = axis->stored.size;
    const struct interval bounds = bounds_of(axis);
    const struct expr *size = NULL;
    int64_t fixed = 0;
    if (expr_is_integer(stored, &fixed)) {
        const bool wants_other = axis->stated && axis->stated->kind == DYNSHAPE_AXIS_DYNAMIC;
        size = expr_integer(&run->algebra,
                            wants_other ? fixed + (fixed < bounds.high ? 1 : -1) : fixed);
    } else if (stored && binder->entries[stored->id].size) {
        size = binder->entries[stored->id].size;
    } else if (stored) {
        leave_to_hint(binder, stored);
        size = from_model(run, stored);
    }
    size = kept_within(size, bounds);
    return size ? size : fresh_symbol(run, ROLE_HINT, within_reach(bounds));
}

static void tie_to_source(struct binder *binder, struct given_axis *axis) {
    if (axis->binds || linear_count(axis->stored.size) != 1) {
        return;
    }
    const struct term term = linear_term(axis->stored.size, 0);
    const struct given_axis *source = binder->entries[term.expr->id].source;
    if (source && linear_count(source->stored.size) == 1) {
        axis->source = source;
        axis->agrees =
            expr_equal(expr_times(without_constant(binder->run, axis),
                                  linear_term(source->stored.size, 0).coefficient),
                       expr_times(without_constant(binder->run, source), term.coefficient));
    }
}

void bind_model_symbols(struct run *run, struct given_axis *axes, size_t count) {
    struct binder binder = {.run = run,
                            .axes = axes,
                            .entries =
                                ARENA_ARRAY(&run->arena, struct entry, run->model->algebra.count),
                            .unknowns = ARENA_ARRAY(&run->arena, size_t, count),
                            .ready = ARENA_ARRAY(&run->arena, size_t, count)};
    if (!binder.entries || !binder.unknowns || !binder.ready) {
        return;
    }
    note_ranges(&binder, count);
    for (size_t i = 0; i < count; i++) {
        if (axes[i].size) {
            note_sized_axis(&binder, i);
        }
    }
    /* Those that need no division come first, so that no symbol is rounded without need. */
    for (size_t i = 0; i < count; i++) {
        const struct expr *stored = axes[i].stored.size;
        if (axes[i].size && linear_count(stored) == 1 && linear_term(stored, 0).coefficient == 1) {
            solve(&binder, &axes[i]);
        }
    }
    solve_ready(&binder);
    for (size_t i = 0; i < count; i++) {
        if (!axes[i].size) {
            axes[i].size = size_of_hint(&binder, &axes[i]);
        }
        tie_to_source(&binder, &axes[i]);
    }
}
