/* Every isl function takes NULL and gives NULL, so an error or a limit shows only at the end. */
#include "symbolic/decide/presburger.h"

#include "symbolic/node.h"

#include <isl/aff.h>
#include <isl/ctx.h>
#include <isl/local_space.h>
#include <isl/options.h>
#include <isl/point.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>
#include <limits.h>
#include <stdlib.h>

enum { LEAST_COARSE_DEPTH = 4, MAX_COARSE_PARTS = 512 };
enum { MAX_UNKNOWNS = 48, FIRST_LIMIT = 4000, LIMIT_GROWTH = 8 };

/* isl adds a hidden unknown for each division. This many cost little. */
enum { FREE_DIVISIONS = 8 };

/* GMP aborts if memory runs out, so isl is asked only when there is room for all of its steps. */
enum { LEAST_ROOM = 1 << 20, ROOM_PER_STEP = 32 };

struct part {
    bool is_needed;
    int dimension;    /* of an unknown, else -1 */
    isl_aff *formula; /* of a value in one piece */
    isl_pw_aff *value;
    isl_set *where_true; /* of a condition */
};

struct translation {
    isl_ctx *context;
    const struct program *program;
    struct part *parts;
    isl_set *box;
};

void presburger_free(struct solver *solver) {
    isl_ctx_free(solver->isl);
    solver->isl = NULL;
}

static bool is_unknown(const struct expr *e) {
    switch (e->kind) {
    case EXPR_QUOTIENT:
        return !constant_divisor(e);
    case EXPR_SYMBOL:
    case EXPR_PRODUCT:
    case EXPR_REMAINDER:
    case EXPR_LOOKUP:
        return true;
    default:
        return e->count && expr_operand(e, 0)->is_real;
    }
}

/* Each filter of a list puts a minimum around the count before it, and isl doubles its pieces at
 * each. Little is lost by knowing only the bounds of a count that shares no symbol with the rest.
 */
static bool is_lone_count(const struct program *program, const struct part *parts, size_t index) {
    const struct expr *e = program->instructions[index].expr;
    bool is_lone = e->kind == EXPR_MIN && (e->roles & ROLE_DATA) &&
                   e->depth >= LEAST_COARSE_DEPTH && program->count <= MAX_COARSE_PARTS;
    for (size_t i = 0; is_lone && i < program->count; i++) {
        const bool is_rest = parts[i].is_needed && (i < index || parts[i].dimension >= 0);
        is_lone = !is_rest || !(program->instructions[i].expr->symbol_mask & e->symbol_mask);
    }
    return is_lone;
}

/* Symbols come first, oldest first. Returns the number of unknowns. With `is_coarse`, lone counts
 * are among them, and it is set if there is one. */
static int number_unknowns(const struct program *program, struct part *parts, bool *is_coarse) {
    int count = 0;
    for (size_t i = 0; i < program->count; i++) {
        parts[i].is_needed = false;
        parts[i].dimension = -1;
    }
    for (size_t i = 0; i < program->symbol_count && count <= MAX_UNKNOWNS; i++) {
        parts[program->symbols[i]].dimension = count++;
    }
    parts[program->count - 1].is_needed = true;
    for (size_t i = program->count; i-- > 0 && count <= MAX_UNKNOWNS;) {
        const struct instruction instruction = program->instructions[i];
        if (parts[i].is_needed && is_coarse && is_lone_count(program, parts, i)) {
            parts[i].dimension = count++;
            *is_coarse = true;
        } else if (parts[i].is_needed && is_unknown(instruction.expr)) {
            parts[i].dimension = parts[i].dimension < 0 ? count++ : parts[i].dimension;
        } else if (parts[i].is_needed) {
            for (size_t j = 0; j < instruction.expr->count; j++) {
                parts[instruction.operands[j]].is_needed = true;
            }
        }
    }
    return count;
}

/* Of the tableaus that isl will work on. */
static unsigned long count_columns(const struct translation *translation, int unknowns) {
    unsigned long divisions = 0;
    for (size_t i = 0; i < translation->program->count; i++) {
        divisions += translation->parts[i].is_needed && translation->parts[i].dimension < 0 &&
                     constant_divisor(translation->program->instructions[i].expr);
    }
    return (unsigned long)unknowns + (divisions > FREE_DIVISIONS ? divisions - FREE_DIVISIONS : 0);
}

static bool has_room(struct arena *lasting, unsigned long steps) {
    void *volatile room = malloc(LEAST_ROOM + ROOM_PER_STEP * steps);
    lasting->failed |= !room;
    free(room);
    return !lasting->failed;
}

static isl_val *number(const struct translation *translation, int64_t value) {
    const uint64_t size = value < 0 ? ~(uint64_t)value + 1 : (uint64_t)value;
    isl_val *result = isl_val_int_from_chunks(translation->context, 1, sizeof size, &size);
    return value < 0 ? isl_val_neg(result) : result;
}

static isl_set *box_of(const struct translation *translation, int unknowns) {
    isl_set *box =
        isl_set_universe(isl_space_set_alloc(translation->context, 0, (unsigned)unknowns));
    for (size_t i = 0; i < translation->program->count; i++) {
        const int dimension = translation->parts[i].dimension;
        const struct interval range = expr_bounds(translation->program->instructions[i].expr);
        if (box && dimension >= 0 && range.low != NO_LOWER_BOUND) {
            box = isl_set_lower_bound_val(box, isl_dim_set, (unsigned)dimension,
                                          number(translation, range.low));
        }
        if (box && dimension >= 0 && range.high != NO_UPPER_BOUND) {
            box = isl_set_upper_bound_val(box, isl_dim_set, (unsigned)dimension,
                                          number(translation, range.high));
        }
    }
    return box;
}

static isl_aff *variable(isl_set *set, int dimension) {
    return isl_aff_var_on_domain(isl_local_space_from_space(isl_set_get_space(set)), isl_dim_set,
                                 (unsigned)dimension);
}

static isl_pw_aff *value_of(const struct translation *translation, uint32_t index) {
    const struct part *part = &translation->parts[index];
    if (part->formula) {
        return isl_pw_aff_alloc(isl_set_copy(translation->box), isl_aff_copy(part->formula));
    }
    return part->value ? isl_pw_aff_copy(part->value)
                       : isl_pw_aff_intersect_domain(
                             isl_set_indicator_function(isl_set_copy(part->where_true)),
                             isl_set_copy(translation->box));
}

static isl_set *set_of(const struct translation *translation, uint32_t index) {
    const struct part *part = &translation->parts[index];
    return part->where_true ? isl_set_copy(part->where_true)
                            : isl_pw_aff_non_zero_set(value_of(translation, index));
}

static bool is_one_piece(const struct translation *translation, struct instruction at) {
    const enum expr_kind kind = at.expr->kind;
    bool is_plain = kind == EXPR_INTEGER || kind == EXPR_SUM || kind == EXPR_QUOTIENT;
    for (size_t i = 0; is_plain && i < at.expr->count; i++) {
        is_plain = translation->parts[at.operands[i]].formula != NULL;
    }
    return is_plain;
}

/* Adding piecewise values makes isl compute an affine hull each time; adding these does not. */
static isl_aff *translate_formula(const struct translation *translation, struct instruction at) {
    const struct expr *e = at.expr;
    if (e->kind == EXPR_QUOTIENT) {
        return isl_aff_floor(
            isl_aff_scale_down_val(isl_aff_copy(translation->parts[at.operands[0]].formula),
                                   number(translation, constant_divisor(e))));
    }
    isl_aff *total =
        isl_aff_val_on_domain(isl_local_space_from_space(isl_set_get_space(translation->box)),
                              number(translation, e->integer));
    for (size_t i = 0; i < e->count; i++) {
        total = isl_aff_add(
            total, isl_aff_scale_val(isl_aff_copy(translation->parts[at.operands[i]].formula),
                                     number(translation, e->terms[i].coefficient)));
    }
    return total;
}

static isl_pw_aff *translate_value(const struct translation *translation, struct instruction at) {
    const struct expr *e = at.expr;
    isl_pw_aff *total = NULL;
    switch (e->kind) {
    case EXPR_QUOTIENT:
        return isl_pw_aff_floor(isl_pw_aff_scale_down_val(
            value_of(translation, at.operands[0]), number(translation, constant_divisor(e))));
    case EXPR_MIN:
    case EXPR_MAX:
        /* Every value is defined on the whole box, so these equal the slower min and max. */
        return (e->kind == EXPR_MIN ? isl_pw_aff_union_min : isl_pw_aff_union_max)(
            value_of(translation, at.operands[0]), value_of(translation, at.operands[1]));
    case EXPR_CHOICE:
        return isl_pw_aff_union_add(
            isl_pw_aff_intersect_domain(value_of(translation, at.operands[1]),
                                        set_of(translation, at.operands[0])),
            isl_pw_aff_subtract_domain(value_of(translation, at.operands[2]),
                                       set_of(translation, at.operands[0])));
    default:
        total = isl_pw_aff_val_on_domain(isl_set_copy(translation->box),
                                         number(translation, e->integer));
        for (size_t i = 0; i < e->count; i++) {
            total = isl_pw_aff_add(
                total, isl_pw_aff_scale_val(value_of(translation, at.operands[i]),
                                            number(translation, e->terms[i].coefficient)));
        }
        return total;
    }
}

static isl_set *translate_condition(const struct translation *translation, struct instruction at) {
    isl_set *set = NULL;
    switch (at.expr->kind) {
    case EXPR_IS_ZERO:
        return isl_pw_aff_zero_set(value_of(translation, at.operands[0]));
    case EXPR_NOT_NEGATIVE:
        return isl_pw_aff_nonneg_set(value_of(translation, at.operands[0]));
    case EXPR_NOT:
        return isl_set_subtract(isl_set_copy(translation->box),
                                set_of(translation, at.operands[0]));
    default:
        set = set_of(translation, at.operands[0]);
        for (size_t i = 1; i < at.expr->count; i++) {
            set = (at.expr->kind == EXPR_AND ? isl_set_intersect : isl_set_union)(
                set, set_of(translation, at.operands[i]));
        }
        return set;
    }
}

static isl_set *translate(struct translation *translation) {
    const struct program *program = translation->program;
    for (size_t i = 0; i < program->count; i++) {
        const struct instruction at = program->instructions[i];
        struct part *part = &translation->parts[i];
        if (!part->is_needed) {
            continue;
        }
        if (part->dimension >= 0) {
            part->formula = variable(translation->box, part->dimension);
        } else if (is_one_piece(translation, at)) {
            part->formula = translate_formula(translation, at);
        } else if (at.expr->kind >= EXPR_IS_ZERO) {
            part->where_true = translate_condition(translation, at);
        } else {
            part->value = translate_value(translation, at);
        }
        if (!part->formula && !part->value && !part->where_true) {
            return NULL;
        }
    }
    return set_of(translation, (uint32_t)program->count - 1);
}

static bool find_least_point(isl_set *solutions, int unknowns, struct program *program) {
    isl_set *set =
        isl_set_project_out(isl_set_copy(solutions), isl_dim_set, (unsigned)program->symbol_count,
                            (unsigned)unknowns - (unsigned)program->symbol_count);
    bool has_least = true;
    for (size_t i = 0; i < program->symbol_count; i++) {
        has_least &=
            expr_bounds(program->instructions[program->symbols[i]].expr).low != NO_LOWER_BOUND;
    }
    isl_point *point = isl_set_sample_point(has_least ? isl_set_lexmin(set) : set);
    bool is_found = point != NULL;
    for (size_t i = 0; is_found && i < program->symbol_count; i++) {
        isl_val *value = isl_point_get_coordinate_val(point, isl_dim_set, (int)i);
        is_found =
            value && isl_val_cmp_si(value, LONG_MAX) < 0 && isl_val_cmp_si(value, LONG_MIN) > 0;
        program->values[program->symbols[i]].integers =
            interval_point(is_found ? isl_val_get_num_si(value) : 0);
        isl_val_free(value);
    }
    isl_point_free(point);
    return is_found;
}

static enum answer attempt(struct translation *translation, int unknowns, struct program *point) {
    translation->box = box_of(translation, unknowns);
    isl_set *solutions = translation->box ? translate(translation) : NULL;
    const isl_bool is_empty = solutions ? isl_set_is_empty(solutions) : isl_bool_error;
    const bool has_point =
        is_empty == isl_bool_false && (!point || find_least_point(solutions, unknowns, point));
    isl_set_free(solutions);
    isl_set_free(translation->box);
    for (size_t i = 0; i < translation->program->count; i++) {
        struct part *part = &translation->parts[i];
        part->formula = isl_aff_free(part->formula);
        part->value = isl_pw_aff_free(part->value);
        part->where_true = isl_set_free(part->where_true);
    }
    if (isl_ctx_last_error(translation->context) != isl_error_none) {
        return ANSWER_UNKNOWN;
    }
    return is_empty == isl_bool_true ? ANSWER_NEVER : has_point ? ANSWER_SOMETIMES : ANSWER_UNKNOWN;
}

static enum answer attempt_within(struct solver *solver, struct translation *translation,
                                  int unknowns, struct program *point, unsigned long limit) {
    enum answer answer = ANSWER_UNKNOWN;
    struct arena *lasting = translation->program->instructions[0].expr->algebra->arena;
    const unsigned long columns =
        unknowns > MAX_UNKNOWNS ? MAX_UNKNOWNS + 1 : count_columns(translation, unknowns);
    /* A step is an allocation or a pivot of a tableau, whose size goes with the square of this. */
    const unsigned long weight = columns > MAX_UNKNOWNS ? 1 : 1 + columns * columns / 32;
    /* isl does not say how many steps it took, so the limit rises, and each try costs its limit. */
    for (unsigned long allowed = solver->first_isl_limit ? solver->first_isl_limit : FIRST_LIMIT;
         columns <= MAX_UNKNOWNS && allowed * weight <= limit &&
         has_room(lasting, allowed * weight);
         allowed *= LIMIT_GROWTH) {
        isl_ctx_reset_error(solver->isl);
        isl_ctx_reset_operations(solver->isl);
        isl_ctx_set_max_operations(solver->isl, allowed);
        solver->isl_steps += allowed * weight;
        answer = attempt(translation, unknowns, point);
        if (isl_ctx_last_error(solver->isl) == isl_error_none) {
            break;
        }
    }
    return answer;
}

enum answer presburger_find(struct solver *solver, struct program *program, bool wants_point,
                            unsigned long limit) {
    struct arena *lasting = program->instructions[0].expr->algebra->arena;
    if (!solver->isl) {
        solver->isl = has_room(lasting, 0) ? isl_ctx_alloc() : NULL;
        if (!solver->isl) {
            lasting->failed = true;
            return ANSWER_UNKNOWN;
        }
        isl_options_set_on_error(solver->isl, ISL_ON_ERROR_CONTINUE);
    }
    struct arena scratch = {0};
    struct translation translation = {solver->isl, program,
                                      ARENA_ARRAY(&scratch, struct part, program->count), NULL};
    bool is_coarse = false;
    int unknowns =
        translation.parts ? number_unknowns(program, translation.parts, &is_coarse) : INT_MAX;
    enum answer answer = ANSWER_UNKNOWN;
    if (is_coarse) {
        /* A point found so may be none, so only "never" counts. */
        answer = attempt_within(solver, &translation, unknowns, NULL, limit / 2);
        answer = answer == ANSWER_NEVER ? answer : ANSWER_UNKNOWN;
        unknowns = number_unknowns(program, translation.parts, NULL);
    }
    if (answer == ANSWER_UNKNOWN) {
        answer =
            attempt_within(solver, &translation, unknowns, wants_point ? program : NULL, limit);
    }
    lasting->failed |= scratch.failed;
    arena_free(&scratch);
    return answer;
}
