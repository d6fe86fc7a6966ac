#include "support/random_expr.h"

#include "base/text.h"
#include "support/unit.h"

#include <math.h>

void expr_box_start(struct expr_box *box, uint64_t seed) {
    static const char *const names[] = {"a", "b", "c"};
    /* The last straddles the first integer that single precision lacks. */
    static const int64_t lows[] = {0, 0, 1, 1, 2, -3, 7, 29, 97, (1 << 24) - 3};
    *box = (struct expr_box){.algebra.arena = &box->arena, .prng = {seed}};
    for (size_t i = 0; i < BOX_SYMBOLS; i++) {
        box->lows[i] = lows[prng_below(&box->prng, COUNT_OF(lows))];
        box->symbols[i] = expr_symbol(&box->algebra, names[i], ROLE_DIM,
                                      (struct interval){box->lows[i], box->lows[i] + BOX_SIDE - 1});
    }
}

static int64_t coordinate(const struct expr_box *box, size_t point, size_t symbol) {
    for (size_t i = 0; i < symbol; i++) {
        point /= BOX_SIDE;
    }
    return box->lows[symbol] + (int64_t)(point % BOX_SIDE);
}

struct bindings expr_box_point(struct expr_box *box, size_t point, struct binding *items) {
    for (size_t i = 0; i < BOX_SYMBOLS; i++) {
        items[i] = (struct binding){box->symbols[i],
                                    expr_integer(&box->algebra, coordinate(box, point, i))};
    }
    return (struct bindings){items, BOX_SYMBOLS};
}

static void constant(const struct expr *e, double value, struct sampled_expr *result) {
    result->expr = e;
    for (size_t i = 0; i < BOX_POINTS; i++) {
        result->values[i] = value;
    }
}

static void random_constant(struct expr_box *box, struct sampled_expr *result) {
    const int64_t value = prng_between(&box->prng, -3, 8);
    constant(expr_integer(&box->algebra, value), (double)value, result);
}

static double floored_quotient(double a, double b) {
    const int64_t x = (int64_t)a;
    const int64_t y = (int64_t)b;
    const int64_t quotient = y ? x / y - (x % y != 0 && (x < 0) != (y < 0)) : 0;
    return y ? (double)quotient : NAN;
}

static double operate(enum number_operator operation, double a, double b) {
    switch (operation) {
    case NUMBER_ADD:
        return a + b;
    case NUMBER_SUBTRACT:
        return a - b;
    case NUMBER_MULTIPLY:
        return a * b;
    case NUMBER_TRUE_DIVIDE:
        return a / b;
    case NUMBER_FLOOR_DIVIDE:
        return floored_quotient(a, b);
    case NUMBER_REMAINDER:
        return a - b * floored_quotient(a, b);
    case NUMBER_MIN:
        return fmin(a, b);
    case NUMBER_MAX:
        return fmax(a, b);
    case NUMBER_EQUAL:
        return a == b;
    case NUMBER_NOT_EQUAL:
        return a != b;
    case NUMBER_LESS:
        return a < b;
    default:
        return a <= b;
    }
}

static void apply(enum number_operator operation, struct sampled_expr *a,
                  const struct sampled_expr *b) {
    a->expr = number_apply(operation, a->expr, b->expr);
    for (size_t i = 0; i < BOX_POINTS; i++) {
        const bool is_defined = !isnan(a->values[i]) && !isnan(b->values[i]);
        const double value = is_defined ? operate(operation, a->values[i], b->values[i]) : NAN;
        a->values[i] = fabs(value) < 0x1p51 ? value : NAN;
    }
}

static void choose(struct expr_box *box, size_t depth, struct sampled_expr *then,
                   const struct sampled_expr *otherwise) {
    struct sampled_expr condition;
    random_condition(box, depth, &condition);
    then->expr = number_choice(condition.expr, then->expr, otherwise->expr);
    for (size_t i = 0; i < BOX_POINTS; i++) {
        then->values[i] = isnan(condition.values[i]) ? NAN
                          : condition.values[i] != 0 ? then->values[i]
                                                     : otherwise->values[i];
    }
}

static void random_real(struct expr_box *box, size_t depth, struct sampled_expr *result) {
    static const double constants[] = {0.5, 2, 0.25, 1.5, 0.7, 0.7F, 3, -1, 7, 0.53F};
    static const enum number_operator operators[] = {
        NUMBER_ADD,         NUMBER_SUBTRACT,    NUMBER_MULTIPLY, NUMBER_MULTIPLY,
        NUMBER_TRUE_DIVIDE, NUMBER_TRUE_DIVIDE, NUMBER_MAX};
    struct sampled_expr other;
    if (depth == 0 || prng_one_in(&box->prng, 4)) {
        random_integer_expr(box, depth, result);
        result->expr = real_of(result->expr);
    } else {
        const double value = constants[prng_below(&box->prng, COUNT_OF(constants))];
        random_real(box, depth - 1, result);
        constant(expr_real(&box->algebra, value), value, &other);
        if (prng_one_in(&box->prng, 3)) {
            random_real(box, depth - 1, &other);
        }
        apply(operators[prng_below(&box->prng, COUNT_OF(operators))], result, &other);
    }
    const size_t finish = prng_below(&box->prng, 12);
    if (finish < 6) {
        result->expr = finish ? real_single(result->expr) : real_sqrt(result->expr);
        for (size_t i = 0; i < BOX_POINTS; i++) {
            result->values[i] = finish ? (float)result->values[i] : sqrt(result->values[i]);
        }
    }
}

static void random_rounding(struct expr_box *box, size_t depth, struct sampled_expr *result) {
    static double (*const functions[])(double) = {floor, ceil, trunc, nearbyint};
    const size_t which = prng_below(&box->prng, COUNT_OF(functions));
    random_real(box, depth, result);
    result->expr = real_round(result->expr, (enum expr_kind)(EXPR_FLOOR + which));
    for (size_t i = 0; i < BOX_POINTS; i++) {
        result->values[i] = functions[which](result->values[i]);
    }
}

void random_integer_expr(struct expr_box *box, size_t depth, struct sampled_expr *result) {
    static const enum number_operator operators[] = {
        NUMBER_ADD,       NUMBER_ADD,          NUMBER_SUBTRACT,
        NUMBER_MULTIPLY,  NUMBER_FLOOR_DIVIDE, NUMBER_FLOOR_DIVIDE,
        NUMBER_REMAINDER, NUMBER_MIN,          NUMBER_MAX};
    const size_t kind = prng_below(&box->prng, 16);
    struct sampled_expr other;
    if (depth == 0 || kind == 0) {
        const size_t symbol = prng_below(&box->prng, BOX_SYMBOLS);
        result->expr = box->symbols[symbol];
        for (size_t i = 0; i < BOX_POINTS; i++) {
            result->values[i] = (double)coordinate(box, i, symbol);
        }
    } else if (kind <= 2) {
        (kind == 1 ? random_rounding : random_condition)(box, depth - 1, result);
    } else {
        random_integer_expr(box, depth - 1, result);
        if (prng_one_in(&box->prng, 2)) {
            random_constant(box, &other);
        } else {
            random_integer_expr(box, depth - 1, &other);
        }
        if (kind == 3) {
            choose(box, depth - 1, result, &other);
        } else {
            apply(operators[prng_below(&box->prng, COUNT_OF(operators))], result, &other);
        }
    }
}

void random_condition(struct expr_box *box, size_t depth, struct sampled_expr *result) {
    static const enum number_operator relations[] = {NUMBER_EQUAL, NUMBER_NOT_EQUAL, NUMBER_LESS,
                                                     NUMBER_LESS_EQUAL};
    const size_t kind = prng_below(&box->prng, 8);
    struct sampled_expr other;
    if (depth && kind < 2) {
        random_condition(box, depth - 1, result);
        random_condition(box, depth - 1, &other);
        const struct expr *joined = (kind ? expr_or : expr_and)(result->expr, other.expr);
        apply(kind ? NUMBER_MAX : NUMBER_MIN, result, &other);
        result->expr = joined;
        return;
    }
    (kind == 2 ? random_real : random_integer_expr)(box, depth, result);
    if (prng_one_in(&box->prng, 3)) {
        random_constant(box, &other);
    } else {
        random_integer_expr(box, depth, &other);
    }
    apply(relations[prng_below(&box->prng, COUNT_OF(relations))], result, &other);
}

const struct expr *read_letter(void *context, const char **cursor) {
    const struct expr *const *symbols = context;
    for (; *symbols; symbols++) {
        if (take(cursor, (*symbols)->name)) {
            return *symbols;
        }
    }
    return NULL;
}
