#include "symbolic/decide/solver.h"

#include "symbolic/decide/narrowing.h"
#include "symbolic/decide/presburger.h"
#include "symbolic/decide/search.h"
#include "symbolic/effort.h"
#include "symbolic/node.h"
#include "symbolic/substitute.h"

/* Steps for one question, and for all of a solver's. */
enum {
    QUICK_ISL_STEPS = 32000,
    ISL_STEPS = 2048000,
    ALL_ISL_STEPS = 16000000 / EFFORT_DIVISOR,
    QUICK_SEARCH_STEPS = 4000,
    NEAR_SEARCH_STEPS = 200000,
    WIDE_SEARCH_STEPS = 3000000,
    SEARCH_STEPS = 64000000,
    ALL_SEARCH_STEPS = 128000000 / EFFORT_DIVISOR,
    MAX_SEARCHED_POINTS = 1 << 22,
    MAX_NARROWINGS = 24,
    MAX_SPLIT_WIDTH = 64
};

/* What is remembered of a condition, beyond an enum answer. */
enum { QUICK_EFFORT_FAILED = ANSWER_SOMETIMES + 1, HASTY_EFFORT_FAILED, FULL_EFFORT_FAILED };

struct question {
    struct solver *solver;
    struct bindings *witness; /* or NULL */
    bool is_quick;
    size_t narrowings;
    bool is_split; /* a symbol has been replaced by each of its values already */
};

static enum answer find(struct question question, const struct expr *condition);

void solver_free(struct solver *solver) {
    presburger_free(solver);
}

static uint64_t affordable(uint64_t wanted, uint64_t spent, uint64_t total) {
    return spent >= total ? 0 : wanted < total - spent ? wanted : total - spent;
}

static uint64_t search_allowance(struct question question, uint64_t wanted) {
    return affordable(wanted, question.solver->search_steps, ALL_SEARCH_STEPS);
}

static void take_witness(struct question question, const struct program *program) {
    for (size_t i = 0; question.witness && i < program->symbol_count; i++) {
        const struct expr *symbol = program->instructions[program->symbols[i]].expr;
        bind_symbol(
            question.witness, symbol,
            expr_integer(symbol->algebra, program->values[program->symbols[i]].integers.low));
    }
}

static enum answer find_with_isl(struct question question, struct program *program,
                                 bool is_affine) {
    /* Quick questions only tidy shapes, so they leave half of the steps to those that decide. */
    const uint64_t limit =
        question.is_quick
            ? affordable(QUICK_ISL_STEPS, question.solver->isl_steps, ALL_ISL_STEPS / 2)
            : affordable(question.solver->is_hasty ? QUICK_ISL_STEPS : ISL_STEPS,
                         question.solver->isl_steps, ALL_ISL_STEPS);
    const bool wants_point = !question.is_quick && (question.witness || !is_affine);
    const enum answer answer = presburger_find(question.solver, program, wants_point, limit);
    if (answer != ANSWER_SOMETIMES || (is_affine && !wants_point)) {
        return answer;
    }
    return wants_point && program_run(program).integers.low ? answer : ANSWER_UNKNOWN;
}

/* With a narrow symbol made constant, a product of two dims is affine. */
static enum answer find_by_cases(struct question question, const struct program *program) {
    const struct expr *condition = program->instructions[program->count - 1].expr;
    for (size_t i = 0; i < program->symbol_count && program->symbol_count > 1; i++) {
        const struct expr *symbol = program->instructions[program->symbols[i]].expr;
        const struct interval range = expr_bounds(symbol);
        if ((uint64_t)range.high - (uint64_t)range.low >= MAX_SPLIT_WIDTH ||
            range.high == NO_UPPER_BOUND || range.low == NO_LOWER_BOUND) {
            continue;
        }
        enum answer answer = ANSWER_NEVER;
        question.is_split = true;
        for (int64_t value = range.high; answer == ANSWER_NEVER && value >= range.low; value--) {
            const struct expr *constant =
                expr_integer(symbol->algebra, range.low + range.high - value);
            const struct expr *rest = expr_replace(condition, symbol, constant);
            answer = rest && rest->is_affine ? find(question, rest) : ANSWER_UNKNOWN;
            if (answer == ANSWER_SOMETIMES && question.witness) {
                bind_symbol(question.witness, symbol, constant);
            }
        }
        if (answer != ANSWER_UNKNOWN) {
            return answer;
        }
    }
    return ANSWER_UNKNOWN;
}

static enum answer find_by_search(struct question question, struct program *program) {
    struct solver *solver = question.solver;
    enum answer answer =
        search_find(solver, program, search_allowance(question, NEAR_SEARCH_STEPS));
    if (answer == ANSWER_UNKNOWN) {
        answer = search_far(solver, program, search_allowance(question, NEAR_SEARCH_STEPS));
    }
    if (answer == ANSWER_UNKNOWN && !question.is_split) {
        const enum answer by_cases = find_by_cases(question, program);
        if (by_cases != ANSWER_UNKNOWN) {
            return by_cases;
        }
    }
    if (answer == ANSWER_UNKNOWN && !solver->is_hasty) {
        /* A box too large to go through is searched only as far as bounds may cut it down. */
        const uint64_t steps =
            count_points(program) <= MAX_SEARCHED_POINTS ? SEARCH_STEPS : WIDE_SEARCH_STEPS;
        answer = search_find(solver, program, search_allowance(question, steps));
    }
    if (answer == ANSWER_SOMETIMES) {
        take_witness(question, program);
    }
    return answer;
}

static enum answer find_narrowed(struct question question, struct narrowing narrowing) {
    question.narrowings++;
    const enum answer answer = find(question, narrowing.rest);
    if (answer == ANSWER_SOMETIMES && question.witness) {
        complete_point(question.witness, narrowing.change.value);
        bind_symbol(question.witness, narrowing.change.symbol,
                    expr_substitute(narrowing.change.value, *question.witness));
    }
    return answer;
}

static enum answer find_in_program(struct question question, struct program *program) {
    const struct expr *condition = program->instructions[program->count - 1].expr;
    /* A look at the least corner costs less than asking isl, and gives the plainest witness. */
    enum answer answer =
        search_find(question.solver, program, search_allowance(question, QUICK_SEARCH_STEPS));
    /* The bounds that one part sets may leave another no way to be true. */
    if (answer == ANSWER_UNKNOWN && condition->kind == EXPR_AND &&
        extent_given(condition, condition).integers.high == 0) {
        return ANSWER_NEVER;
    }
    if (answer == ANSWER_UNKNOWN && question.narrowings < MAX_NARROWINGS) {
        const struct narrowing narrowing = narrow_conjunction(condition);
        if (narrowing.rest) {
            return find_narrowed(question, narrowing);
        }
    }
    if (answer == ANSWER_UNKNOWN) {
        answer = find_with_isl(question, program, condition->is_affine);
    }
    if (answer == ANSWER_SOMETIMES) {
        take_witness(question, program);
    }
    return answer == ANSWER_UNKNOWN && !question.is_quick ? find_by_search(question, program)
                                                          : answer;
}

static enum answer find_whole(struct question question, const struct expr *condition) {
    struct arena scratch = {0};
    struct program program;
    const enum answer answer = program_of(&program, condition, &scratch)
                                   ? find_in_program(question, &program)
                                   : ANSWER_UNKNOWN;
    arena_free(&scratch);
    return answer;
}

/* The operands of a junction, with a `not` in front of it taken inside. */
struct junction {
    const struct expr *operands[MAX_TERMS];
    size_t count;
    bool needs_all;
};

static bool open_junction(const struct expr *condition, struct junction *junction) {
    const bool is_negated = condition->kind == EXPR_NOT;
    const struct expr *inner = is_negated ? expr_operand(condition, 0) : condition;
    if (inner->kind != EXPR_AND && inner->kind != EXPR_OR) {
        return false;
    }
    junction->count = inner->count;
    junction->needs_all = (inner->kind == EXPR_AND) != is_negated;
    for (size_t i = 0; i < inner->count; i++) {
        junction->operands[i] =
            is_negated ? expr_not(expr_operand(inner, i)) : expr_operand(inner, i);
        if (!junction->operands[i]) {
            return false;
        }
    }
    return true;
}

static enum answer find_any(struct question question, const struct junction *junction) {
    enum answer answer = ANSWER_NEVER;
    for (size_t i = 0; i < junction->count && answer != ANSWER_SOMETIMES; i++) {
        const enum answer next = find(question, junction->operands[i]);
        answer = next == ANSWER_NEVER ? answer : next;
    }
    return answer;
}

/* Takes out, and joins, the operands that are linked to the last by their symbols. */
static const struct expr *take_linked(struct junction *junction) {
    const struct expr *group = junction->operands[--junction->count];
    for (size_t i = 0; group && i < junction->count;) {
        if (junction->operands[i]->symbol_mask & group->symbol_mask) {
            group = expr_and(group, junction->operands[i]);
            junction->operands[i] = junction->operands[--junction->count];
            i = 0;
        } else {
            i++;
        }
    }
    return group;
}

static enum answer find_all(struct question question, struct junction *junction) {
    struct question alone = {.solver = question.solver, .is_quick = true};
    for (size_t i = 0; i < junction->count; i++) {
        if (!question.is_quick && find(alone, junction->operands[i]) == ANSWER_NEVER) {
            return ANSWER_NEVER;
        }
    }
    enum answer answer = ANSWER_SOMETIMES;
    const size_t operand_count = junction->count;
    while (junction->count && answer != ANSWER_NEVER) {
        const size_t before = junction->count;
        const struct expr *group = take_linked(junction);
        const enum answer next = before - junction->count < operand_count || !group || !group->count
                                     ? find(question, group)
                                     : find_whole(question, group);
        answer = next == ANSWER_SOMETIMES ? answer : next;
    }
    return answer;
}

static enum answer find(struct question question, const struct expr *condition) {
    if (!condition || condition->kind == EXPR_INTEGER) {
        return !condition ? ANSWER_UNKNOWN : condition->integer ? ANSWER_SOMETIMES : ANSWER_NEVER;
    }
    const unsigned known = condition->answer;
    if (known == ANSWER_NEVER || (known == ANSWER_SOMETIMES && !question.witness)) {
        return (enum answer)known;
    }
    const unsigned failure = question.is_quick           ? QUICK_EFFORT_FAILED
                             : question.solver->is_hasty ? HASTY_EFFORT_FAILED
                                                         : FULL_EFFORT_FAILED;
    const uint64_t max_work = question.solver->max_work;
    if (known >= failure || (max_work && condition->algebra->work > max_work)) {
        return ANSWER_UNKNOWN;
    }
    struct junction junction;
    const enum answer answer = !open_junction(condition, &junction)
                                   ? find_whole(question, condition)
                               : junction.needs_all ? find_all(question, &junction)
                                                    : find_any(question, &junction);
    ((struct expr *)condition)->answer = (uint8_t)(answer == ANSWER_UNKNOWN ? failure : answer);
    return answer;
}

void complete_point(struct bindings *point, const struct expr *e) {
    struct arena scratch = {0};
    struct program program;
    const size_t count = program_of(&program, e, &scratch) ? program.symbol_count : 0;
    for (size_t i = 0; i < count; i++) {
        const struct expr *symbol = program.instructions[program.symbols[i]].expr;
        if (!bound_value(*point, symbol)) {
            bind_symbol(point, symbol,
                        expr_integer(symbol->algebra, plainest_value(expr_bounds(symbol))));
        }
    }
    arena_free(&scratch);
}

enum answer solver_find(struct solver *solver, const struct expr *condition,
                        struct bindings *witness) {
    condition = expr_truth(condition);
    struct bindings found = {0};
    const enum answer answer =
        find((struct question){.solver = solver, .witness = witness ? &found : NULL}, condition);
    if (answer != ANSWER_SOMETIMES || !witness) {
        return answer;
    }
    complete_point(&found, condition);
    if (expr_evaluate(condition, found).low != 1) {
        return ANSWER_UNKNOWN;
    }
    /* Symbols that only stood in for others are left out. */
    struct bindings own = {0};
    complete_point(&own, condition);
    for (size_t i = 0; i < own.count; i++) {
        bind_symbol(witness, own.items[i].symbol, bound_value(found, own.items[i].symbol));
    }
    return answer;
}

bool solver_proves(struct solver *solver, const struct expr *given, const struct expr *condition) {
    return find((struct question){.solver = solver, .is_quick = true},
                expr_and(given, expr_not(condition))) == ANSWER_NEVER;
}
