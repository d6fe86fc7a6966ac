#include "symbolic/program.h"

#include "symbolic/extent.h"
#include "symbolic/node.h"

static bool add_symbol(struct program *program, struct arena *scratch) {
    uint32_t *symbols =
        arena_grow(scratch, program->symbols, program->symbol_count, sizeof *symbols);
    if (!symbols) {
        return false;
    }
    const uint32_t slot = (uint32_t)program->count - 1;
    const uint32_t id = program->instructions[slot].expr->id;
    size_t at = program->symbol_count++;
    for (; at && program->instructions[symbols[at - 1]].expr->id > id; at--) {
        symbols[at] = symbols[at - 1];
    }
    symbols[at] = slot;
    program->symbols = symbols;
    return true;
}

static bool lay_out(struct program *program, const struct expr *e, struct arena *scratch) {
    if (e->visit == e->algebra->visits) {
        return true;
    }
    uint32_t *operands = ARENA_ARRAY(scratch, uint32_t, e->count);
    for (size_t i = 0; operands && i < e->count; i++) {
        if (!lay_out(program, expr_operand(e, i), scratch)) {
            return false;
        }
        operands[i] = expr_operand(e, i)->slot;
    }
    struct instruction *grown =
        arena_grow(scratch, program->instructions, program->count, sizeof *grown);
    if (!operands || !grown) {
        return false;
    }
    struct expr *marked = (struct expr *)e;
    marked->visit = e->algebra->visits;
    marked->slot = (uint32_t)program->count;
    program->instructions = grown;
    grown[program->count++] = (struct instruction){e, operands};
    return e->kind != EXPR_SYMBOL || add_symbol(program, scratch);
}

bool program_of(struct program *program, const struct expr *e, struct arena *scratch) {
    *program = (struct program){0};
    if (!e || e->algebra->visits == UINT32_MAX) {
        return false;
    }
    e->algebra->visits++;
    if (lay_out(program, e, scratch)) {
        program->values = ARENA_ARRAY(scratch, union extent, program->count);
    }
    if (!program->values) {
        e->algebra->arena->failed = true;
        return false;
    }
    e->algebra->work += 2 * program->count;
    for (size_t i = 0; i < program->count; i++) {
        program->values[i] = program->instructions[i].expr->extent;
    }
    return true;
}

static void run_instruction(struct program *program, size_t index) {
    const struct expr *e = program->instructions[index].expr;
    if (e->count == 0) {
        return;
    }
    union extent operands[MAX_TERMS];
    for (size_t i = 0; i < e->count; i++) {
        operands[i] = program->values[program->instructions[index].operands[i]];
    }
    const union extent found = extent_intersect(e, extent_of(e, operands), e->extent);
    program->values[index] = !e->is_real && interval_is_empty(found.integers) ? e->extent : found;
}

union extent program_run(struct program *program) {
    for (size_t i = 0; i < program->count; i++) {
        run_instruction(program, i);
    }
    return program->values[program->count - 1];
}

/* The values of `e` if `known` lies in `bounds`, where the two differ by a constant or a sign. */
static struct interval implied_bounds(const struct expr *e, const struct expr *known,
                                      struct interval bounds) {
    const bool is_mirrored = sum_term(e, 0).coefficient != sum_term(known, 0).coefficient;
    for (size_t i = 0; i < sum_count(e); i++) {
        const struct term term = sum_term(known, i);
        if (sum_term(e, i).expr != term.expr ||
            sum_term(e, i).coefficient != (is_mirrored ? -term.coefficient : term.coefficient)) {
            return EVERY_INTEGER;
        }
    }
    const struct interval terms = interval_preimage(bounds, 1, sum_constant(known));
    return interval_add(is_mirrored ? interval_negate(terms) : terms,
                        interval_point(sum_constant(e)));
}

static struct interval narrowed(const struct expr *e, const struct expr *condition,
                                struct interval bounds) {
    if (condition->kind == EXPR_AND) {
        for (size_t i = 0; i < condition->count; i++) {
            bounds = narrowed(e, expr_operand(condition, i), bounds);
        }
    } else if ((condition->kind == EXPR_NOT_NEGATIVE || condition->kind == EXPR_IS_ZERO) &&
               sum_count(e) == sum_count(expr_operand(condition, 0))) {
        const struct interval both = interval_intersect(
            bounds,
            implied_bounds(e, expr_operand(condition, 0),
                           condition->kind == EXPR_IS_ZERO ? interval_point(0) : EVERY_SIZE));
        return interval_is_empty(both) ? bounds : both;
    }
    return bounds;
}

union extent extent_given(const struct expr *e, const struct expr *condition) {
    struct arena scratch = {0};
    struct program program;
    union extent result = e->extent;
    if (condition && (e->symbol_mask & condition->symbol_mask) &&
        program_of(&program, e, &scratch)) {
        for (size_t i = 0; i < program.count; i++) {
            const struct expr *node = program.instructions[i].expr;
            run_instruction(&program, i);
            if (!node->is_real && node->kind != EXPR_INTEGER) {
                program.values[i].integers = narrowed(node, condition, program.values[i].integers);
            }
        }
        result = program.values[program.count - 1];
    }
    arena_free(&scratch);
    return result;
}

const struct expr *bound_value(struct bindings bindings, const struct expr *symbol) {
    for (size_t i = 0; i < bindings.count; i++) {
        if (bindings.items[i].symbol == symbol) {
            return bindings.items[i].value;
        }
    }
    return NULL;
}

void bind_symbol(struct bindings *bindings, const struct expr *symbol, const struct expr *value) {
    if (!symbol) {
        return;
    }
    for (size_t i = 0; i < bindings->count; i++) {
        if (bindings->items[i].symbol == symbol) {
            bindings->items[i].value = value;
            return;
        }
    }
    struct binding *items =
        arena_grow(symbol->algebra->arena, bindings->items, bindings->count, sizeof *items);
    if (items) {
        items[bindings->count++] = (struct binding){symbol, value};
        bindings->items = items;
    }
}

struct bindings with_roles(struct bindings bindings, unsigned roles) {
    struct bindings part = {0};
    for (size_t i = 0; i < bindings.count; i++) {
        if (bindings.items[i].symbol->roles & roles) {
            bind_symbol(&part, bindings.items[i].symbol, bindings.items[i].value);
        }
    }
    return part;
}

struct interval expr_evaluate(const struct expr *e, struct bindings point) {
    if (!is_integral(e) || e->kind == EXPR_INTEGER) {
        return expr_bounds(e);
    }
    struct arena scratch = {0};
    struct program program;
    struct interval result = EVERY_INTEGER;
    if (program_of(&program, e, &scratch)) {
        for (size_t i = 0; i < program.symbol_count; i++) {
            const uint32_t slot = program.symbols[i];
            const struct expr *value = bound_value(point, program.instructions[slot].expr);
            program.values[slot] = value ? value->extent : program.values[slot];
        }
        result = program_run(&program).integers;
    }
    arena_free(&scratch);
    return result;
}
