#include "symbolic/substitute.h"

#include "symbolic/polynomial.h"

static const struct expr *fold(const struct expr *e, struct algebra *target,
                               const struct expr *const *operands) {
    const struct expr *total =
        expr_integer(target, e->kind == EXPR_SUM ? e->integer : e->kind != EXPR_OR);
    for (size_t i = 0; i < e->count; i++) {
        total = e->kind == EXPR_SUM ? add_multiple_of(total, e->terms[i].coefficient, operands[i])
                : e->kind == EXPR_PRODUCT ? expr_multiply(total, operands[i])
                : e->kind == EXPR_AND     ? expr_and(total, operands[i])
                                          : expr_or(total, operands[i]);
    }
    return total;
}

static const struct expr *rebuild(const struct expr *e, struct algebra *target,
                                  const struct expr *const *operands) {
    const struct expr *a = operands[0];
    const struct expr *b = operands[e->count - 1];
    switch (e->kind) {
    case EXPR_QUOTIENT:
        return expr_divide(a, b);
    case EXPR_REMAINDER:
        return expr_remainder(a, b);
    case EXPR_MIN:
        return expr_min(a, b);
    case EXPR_MAX:
        return expr_max(a, b);
    case EXPR_CHOICE:
        return number_choice(a, operands[e->count / 2], b);
    case EXPR_LOOKUP:
        return expr_lookup(e->table, a);
    case EXPR_FLOOR:
    case EXPR_CEIL:
    case EXPR_TRUNC:
    case EXPR_ROUND:
        return real_round(a, e->kind);
    case EXPR_IS_ZERO:
    case EXPR_NOT:
        return expr_not(a);
    case EXPR_NOT_NEGATIVE:
        return expr_at_least(a, 0);
    case EXPR_REAL_BELOW:
        return real_below(a, b);
    case EXPR_REAL_EQUAL:
        return real_equal(a, b);
    case EXPR_RATIO:
        return e->integer == 1 ? real_of(a) : real_divide(a, expr_integer(target, e->integer));
    case EXPR_REAL_SUM:
        return real_add(a, b);
    case EXPR_REAL_PRODUCT:
        return real_multiply(a, b);
    case EXPR_REAL_QUOTIENT:
        return real_divide(a, b);
    case EXPR_SQRT:
        return real_sqrt(a);
    case EXPR_LOG:
        return real_log(a);
    case EXPR_SINGLE:
        return real_single(a);
    default:
        return fold(e, target, operands);
    }
}

static const struct expr *rewritten(struct instruction instruction, struct algebra *target,
                                    const struct expr *const *results) {
    const struct expr *operands[MAX_TERMS];
    bool has_changed = false;
    for (size_t i = 0; i < instruction.expr->count; i++) {
        operands[i] = results[instruction.operands[i]];
        has_changed |= operands[i] != expr_operand(instruction.expr, i);
    }
    return has_changed ? rebuild(instruction.expr, target, operands) : instruction.expr;
}

static const struct expr *translated_leaf(const struct expr *e, struct algebra *target,
                                          symbol_map *map, void *context) {
    return e->kind == EXPR_SYMBOL ? map(context, e)
           : e->is_real           ? expr_real(target, e->real)
                                  : expr_integer(target, e->integer);
}

const struct expr *expr_translate(const struct expr *e, struct algebra *target, symbol_map *map,
                                  void *context) {
    if (!e || e->count == 0) {
        return e ? translated_leaf(e, target, map, context) : NULL;
    }
    struct arena scratch = {0};
    struct program program;
    const struct expr **results = program_of(&program, e, &scratch)
                                      ? ARENA_ARRAY(&scratch, const struct expr *, program.count)
                                      : NULL;
    for (size_t i = 0; results && i < program.count; i++) {
        const struct instruction instruction = program.instructions[i];
        results[i] = instruction.expr->count
                         ? rewritten(instruction, target, results)
                         : translated_leaf(instruction.expr, target, map, context);
    }
    const struct expr *result = results ? results[program.count - 1] : NULL;
    target->arena->failed |= scratch.failed;
    arena_free(&scratch);
    return result;
}

const struct expr *expr_rewrite(const struct expr *e, symbol_map *map, void *context) {
    return e ? expr_translate(e, e->algebra, map, context) : NULL;
}

static const struct expr *look_up_binding(void *context, const struct expr *symbol) {
    const struct bindings *bindings = context;
    for (size_t i = 0; i < bindings->count; i++) {
        if (bindings->items[i].symbol == symbol) {
            return bindings->items[i].value;
        }
    }
    return symbol;
}

const struct expr *expr_substitute(const struct expr *e, struct bindings bindings) {
    return expr_rewrite(e, look_up_binding, &bindings);
}

const struct expr *expr_replace(const struct expr *e, const struct expr *symbol,
                                const struct expr *value) {
    struct binding binding = {symbol, value};
    return expr_substitute(e, (struct bindings){&binding, 1});
}

/* The trend of something after it is multiplied by a value in `factor`. */
static unsigned scaled(unsigned trend, struct interval factor) {
    if (trend == TREND_FLAT || factor.low >= 0) {
        return trend;
    }
    return factor.high > 0 || trend == TREND_ANY ? TREND_ANY : TREND_ANY ^ trend;
}

/* How the node moves with one operand, where the others stay. */
static struct interval slope(const struct expr *e, size_t operand) {
    struct interval others = interval_point(1);
    switch (e->kind) {
    case EXPR_SUM:
        return interval_point(e->terms[operand].coefficient);
    case EXPR_PRODUCT:
        for (size_t i = 0; i < e->count; i++) {
            others =
                i == operand ? others : interval_multiply(others, expr_bounds(expr_operand(e, i)));
        }
        return others;
    case EXPR_QUOTIENT:
        return operand == 0 ? expr_bounds(expr_operand(e, 1)) : EVERY_INTEGER;
    case EXPR_CHOICE:
        return operand == 0 ? EVERY_INTEGER : others;
    case EXPR_NOT:
        return interval_point(-1);
    case EXPR_REAL_PRODUCT:
    case EXPR_REAL_QUOTIENT:
        return expr_operand(e, 1 - operand)->extent.low > 0 &&
                       (e->kind == EXPR_REAL_PRODUCT || operand == 0)
                   ? others
                   : EVERY_INTEGER;
    case EXPR_REMAINDER:
    case EXPR_LOOKUP:
    case EXPR_IS_ZERO:
    case EXPR_REAL_BELOW:
    case EXPR_REAL_EQUAL:
    case EXPR_SQRT:
    case EXPR_LOG:
        return EVERY_INTEGER;
    default:
        return others;
    }
}

enum trend expr_trend(const struct expr *e, const struct expr *symbol) {
    if (e && symbol && !(e->symbol_mask & symbol->symbol_mask)) {
        return TREND_FLAT;
    }
    struct arena scratch = {0};
    struct program program;
    unsigned *trends = symbol && program_of(&program, e, &scratch)
                           ? ARENA_ARRAY(&scratch, unsigned, program.count)
                           : NULL;
    for (size_t i = 0; trends && i < program.count; i++) {
        const struct instruction instruction = program.instructions[i];
        trends[i] = instruction.expr == symbol ? TREND_RISES : TREND_FLAT;
        for (size_t j = 0; j < instruction.expr->count; j++) {
            trends[i] |= scaled(trends[instruction.operands[j]], slope(instruction.expr, j));
        }
    }
    const enum trend trend = trends ? (enum trend)trends[program.count - 1] : TREND_ANY;
    if (scratch.failed && e) {
        e->algebra->arena->failed = true;
    }
    arena_free(&scratch);
    return trend;
}
