#include "analysis/infer/trial.h"

#include "ops/walk.h"
#include "symbolic/node.h"
#include "symbolic/substitute.h"

enum { MAX_CRITICAL_POSITIONS = 12, MAX_INSTANCES = 256, MAX_LINKED_DIMS = 6, HASTY_PATIENCE = 6 };

enum { WORK_PER_ISL_STEP = 4, WORK_PER_LAYER = 32, WORK_PER_DIM = 256 };

struct collector {
    struct trial *trial;
    const struct fault *fault;
    size_t instances;
};

static void add_demand(struct collector *collector, const struct expr *holds) {
    struct trial *trial = collector->trial;
    struct run *run = &trial->verification.run;
    const struct expr *works = expr_and(trial->works, holds);
    const bool links = holds->symbol_mask & (holds->symbol_mask - 1);
    const uint64_t linked = trial->linked | (links ? holds->symbol_mask : 0);
    /* Questions on many linked dims are slow. A demand left out here fails again in the next trial.
     */
    if (trial->linked && linked != trial->linked &&
        __builtin_popcountll(linked) > MAX_LINKED_DIMS) {
        return;
    }
    if (!works || works == trial->works || solver_proves(&run->solver, run->facts, holds)) {
        return;
    }
    struct demand *demands =
        arena_grow(&run->arena, trial->demands, trial->demand_count, sizeof *demands);
    if (demands) {
        demands[trial->demand_count++] = (struct demand){holds, collector->fault};
        trial->demands = demands;
        trial->works = works;
        trial->linked = linked;
    }
}

/* The value of `position` at which a comparison turns, or NULL if that is no sum. */
static const struct expr *turning_point(const struct expr *comparison,
                                        const struct expr *position) {
    if (comparison->kind != EXPR_IS_ZERO && comparison->kind != EXPR_NOT_NEGATIVE) {
        return NULL;
    }
    const struct expr *sum = expr_operand(comparison, 0);
    for (size_t i = 0; i < sum_count(sum); i++) {
        const struct term term = sum_term(sum, i);
        const struct expr *rest = expr_subtract(sum, expr_times(position, term.coefficient));
        if (term.expr == position && rest && expr_trend(rest, position) == TREND_FLAT) {
            return term.coefficient > 0 ? expr_over(expr_times(rest, -1), term.coefficient)
                                        : expr_over(rest, -term.coefficient);
        }
    }
    return NULL;
}

/* Finds a position in `e`, and its values at which `e` is likeliest to be false: the first, the one
 * at the counterexample, and those on either side of where a comparison turns. */
static size_t find_critical(const struct expr *e, struct bindings counterexample,
                            const struct expr **position, const struct expr **values) {
    struct arena scratch = {0};
    struct program program;
    size_t count = 0;
    const bool is_laid_out = program_of(&program, e, &scratch);
    for (size_t i = 0; is_laid_out && i < program.symbol_count; i++) {
        const struct expr *symbol = program.instructions[program.symbols[i]].expr;
        *position = symbol->roles == ROLE_STEP ? symbol : *position;
    }
    if (*position) {
        values[count++] = expr_integer(e->algebra, expr_bounds(*position).low);
        values[count++] = bound_value(counterexample, *position);
    }
    for (size_t i = 0; *position && i < program.count && count + 3 <= MAX_CRITICAL_POSITIONS; i++) {
        const struct expr *turn = turning_point(program.instructions[i].expr, *position);
        for (int64_t shift = -1; turn && shift <= 1; shift++) {
            values[count++] = expr_plus(turn, shift);
        }
    }
    arena_free(&scratch);
    return count;
}

/* What must hold at every position must hold at the critical ones, which are mostly enough. */
static void collect(struct collector *collector, const struct expr *holds) {
    if (!holds || expr_is_constant(holds, 1)) {
        return;
    }
    if (holds->kind == EXPR_AND) {
        for (size_t i = 0; i < holds->count; i++) {
            collect(collector, expr_operand(holds, i));
        }
        return;
    }
    if (!(holds->roles & ROLE_STEP)) {
        add_demand(collector, holds);
        return;
    }
    struct run *run = &collector->trial->verification.run;
    const struct expr *position = NULL;
    const struct expr *values[MAX_CRITICAL_POSITIONS];
    const size_t count = solver_proves(&run->solver, collector->trial->works, holds)
                             ? 0
                             : find_critical(holds, collector->fault->point, &position, values);
    for (size_t i = count; i-- > 0 && collector->instances < MAX_INSTANCES;) {
        const struct interval range = expr_bounds(position);
        const struct expr *exists =
            expr_and(expr_at_least(values[i], range.low), expr_at_most(values[i], range.high));
        const struct expr *instance =
            expr_implies(exists, expr_replace(holds, position, values[i]));
        if (instance && !solver_proves(&run->solver, collector->trial->works, instance)) {
            collector->instances++;
            collect(collector, instance);
        }
    }
}

static bool hangs_on_more(const struct expr *holds) {
    return holds && (holds->roles & ~(unsigned)(ROLE_DIM | ROLE_STEP));
}

static void collect_fault(struct trial *trial, const struct fault *fault) {
    const struct run *run = &trial->verification.run;
    struct collector collector = {trial, fault, 0};
    const struct expr *first =
        expr_implies(fault->requirement->path, fault->requirement->condition);
    /* With very many repeats, `works` is too large to build. */
    collect(&collector, fault->works ? fault->works : first);

    /* What hangs on values or hints is certain only with its like, as with an If's other branch. */
    for (size_t i = 0; hangs_on_more(first) && i < run->requirement_count; i++) {
        const struct requirement *next = &run->requirements[i];
        const struct expr *holds = expr_implies(next->path, next->condition);
        if (next->kind == REQUIREMENT_EXACT && !(next->step && next->step->is_guessed) &&
            hangs_on_more(holds)) {
            collect(&collector, holds);
        }
    }
}

static uint64_t solver_work(const struct solver *solver) {
    return solver->search_steps + WORK_PER_ISL_STEP * solver->isl_steps;
}

uint64_t trial_work(const struct trial *trial) {
    const struct run *run = &trial->verification.run;
    return trial->proof_work + solver_work(&run->solver) + run->algebra.work +
           WORK_PER_LAYER * (uint64_t)run->steps +
           WORK_PER_DIM * trial->verification.spec->dim_count;
}

void trial_start(struct trial *trial, dynshape_model *model, const dynshape_spec *spec,
                 const dynshape_verify_options *options, bool is_hasty) {
    *trial = (struct trial){.verification = {.spec = spec, .options = options}};
    struct verification *verification = &trial->verification;
    struct run *run = &verification->run;
    reporter_start(&trial->on_model, NULL, (struct source){0});
    reporter_start(&verification->reporter, NULL, (struct source){0});
    trial->inquiry = (struct inquiry){&run->solver, is_hasty ? HASTY_PATIENCE : 0, 0};
    const bool has_started = run_start(run, &model->model, &trial->on_model);
    run->solver.is_hasty = is_hasty;
    trial->has_run =
        has_started && bind_inputs(verification) == PAIRING_FOUND && run_and_judge(verification);
    trial->works = run->facts;

    /* What is asked from here on has an allowance of its own. */
    trial->proof_work = solver_work(&run->solver);
    solver_free(&run->solver);
    run->solver =
        (struct solver){.max_work = run->algebra.work + run->max_work, .is_hasty = is_hasty};
    for (size_t i = 0; trial->has_run && i < verification->judgement.count; i++) {
        const struct fault *fault = &verification->judgement.faults[i];
        if (fault->kind == FAULT_FAILS) {
            trial->fails = true;
            collect_fault(trial, fault);
        }
    }
}

bool trial_free(struct trial *trial) {
    trial->on_model.out_of_memory |= trial->verification.run.arena.failed;
    run_free(&trial->verification.run);
    const dynshape_status status = reporter_finish(&trial->on_model);
    return worse_status(status, reporter_finish(&trial->verification.reporter)) !=
           DYNSHAPE_NO_MEMORY;
}

bool is_demanded(const struct trial *trial, size_t dim) {
    for (size_t i = 0; i < trial->demand_count; i++) {
        if (has_symbol_in(trial->demands[i].holds, trial->verification.dims[dim])) {
            return true;
        }
    }
    return false;
}

bool seems_enough(struct trial *trial, const struct expr *given, const struct expr *holds) {
    struct inquiry *inquiry = &trial->inquiry;
    const struct expr *fails = expr_and(given, expr_not(holds));
    return fails && inquiry->unanswered <= inquiry->patience &&
           inquire(inquiry, fails, NULL) != ANSWER_SOMETIMES;
}

const struct expr *prefer_ordinary(struct trial *trial, const struct expr *condition) {
    const struct verification *verification = &trial->verification;
    for (size_t i = 0; i < verification->judgement.count; i++) {
        const struct fault *fault = &verification->judgement.faults[i];
        if (fault->requirement->rule == RULE_LENIENT_RUNTIME && fault->works &&
            fault->works->roles == ROLE_DIM) {
            condition = prefer(&trial->inquiry, condition, fault->works);
        }
    }
    for (int64_t least = 1; least <= 2; least++) {
        for (size_t i = 0; i < verification->spec->dim_count; i++) {
            if (is_demanded(trial, i)) {
                condition =
                    prefer(&trial->inquiry, condition, expr_at_least(verification->dims[i], least));
            }
        }
    }
    return condition;
}
