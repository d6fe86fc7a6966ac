#include "analysis/diff/ask_solver.h"

#include "analysis/diff/conditions.h"

enum { MAX_ASSUMPTIONS = 64 };

static const struct expr *form_expr(struct questioner *questioner, const struct affine *form) {
    const struct expr *size = expr_integer(&questioner->algebra, form->constant);
    for (size_t i = 0; i < form->count; i++) {
        const dynshape_term term = form->terms[i];
        size = expr_add(size, expr_times(questioner->exprs[term.dim], term.coefficient));
    }
    return size;
}

/* Where the goal holds, among the points at which each tied axis gives a root. */
static const struct expr *goal_condition(const struct question *question) {
    struct questioner *questioner = question->questioner;
    if (question->form) {
        return expr_not(expr_at_most(form_expr(questioner, question->form), question->limit));
    }
    for (size_t i = 0; i < question->roots.count; i++) {
        const size_t root = question->roots.items[i];
        const struct tie tie = questioner->ties[root];
        questioner->root_exprs[root] =
            tie.own
                ? expr_over(expr_subtract(form_expr(questioner, tie.own),
                                          expr_integer(&questioner->algebra, tie.other->constant)),
                            tie.other->terms[0].coefficient)
                : expr_integer(&questioner->algebra, questioner->other->dims[root].range.low);
    }
    return expr_not(
        constraint_condition(&questioner->algebra, question->constraint, questioner->root_exprs));
}

/* With only one of them in it, a constraint says no more than that root's range. */
static bool links_moved_roots(const struct constraint *constraint, struct variables moved) {
    size_t count = 0;
    for (size_t i = 0; i < moved.count && count < 2; i++) {
        count += constraint_has_dim(constraint, moved.items[i]);
    }
    return count == 2;
}

/* The goal's variables become symbols, and the rest stay lowest. Some limits may be left out. */
static const struct expr *assume_region(struct questioner *questioner, bool with_values,
                                        const struct expr *given) {
    const struct domain *domain = &questioner->region->domain;
    const struct variables moved = questioner->goal.variables;
    size_t count = 0;
    for (size_t i = 0; i < moved.count; i++) {
        const size_t variable = moved.items[i];
        if (with_values && domain_is_listed(domain, variable)) {
            given = and_if_built(given, values_condition(&domain->spec->dims[variable],
                                                         questioner->exprs[variable]));
        }
        for (size_t j = 0; j < domain_limit_count(domain, variable) && count < MAX_ASSUMPTIONS;
             j++) {
            const struct constraint *constraint = domain->roots[variable].limits[j].constraint;
            if (constraint && links_moved_roots(constraint, moved)) {
                count++;
                given = and_if_built(given, constraint_condition(&questioner->algebra, constraint,
                                                                 questioner->exprs));
            }
        }
    }
    return given;
}

/* The solver was not told everything, so its point counts only if it passes here. */
static bool take_witness(struct questioner *questioner, struct bindings witness) {
    struct region *region = questioner->region;
    const struct goal *goal = &questioner->goal;
    bool is_sound = true;
    for (size_t i = 0; i < goal->variables.count; i++) {
        const size_t variable = goal->variables.items[i];
        int64_t value = 0;
        if (expr_is_integer(bound_value(witness, questioner->exprs[variable]), &value) &&
            interval_holds(region->ranges[variable], value)) {
            region->point[variable] = domain_floor(&region->domain, variable, value);
        }
    }
    for (size_t i = 0; i < goal->variables.count; i++) {
        is_sound &= domain_allows(&region->domain, region->point, goal->variables.items[i]);
    }
    if (is_sound && goal->may_hold(goal->context, region->point, region->point)) {
        return true;
    }
    domain_search_reset(&region->search, goal);
    return false;
}

enum answer ask_solver(const struct question *question, bool is_quick) {
    struct questioner *questioner = question->questioner;
    const struct interval *ranges = questioner->region->ranges;
    const struct variables moved = questioner->goal.variables;
    for (size_t i = 0; i < moved.count; i++) {
        questioner->exprs[moved.items[i]] =
            expr_symbol(&questioner->algebra, NULL, ROLE_DIM, ranges[moved.items[i]]);
    }
    const struct expr *goal = goal_condition(question);
    const struct expr *condition = goal ? assume_region(questioner, !is_quick, goal) : NULL;
    struct bindings witness = {0};
    enum answer answer = ANSWER_UNKNOWN;
    if (condition && is_quick) {
        const struct expr *never = expr_integer(&questioner->algebra, 0);
        answer = solver_proves(&questioner->solver, condition, never) ? ANSWER_NEVER : answer;
    } else if (condition) {
        answer = solver_find(&questioner->solver, condition, &witness);
    }
    if (answer == ANSWER_SOMETIMES && !take_witness(questioner, witness)) {
        answer = ANSWER_UNKNOWN;
    }
    for (size_t i = 0; i < moved.count; i++) {
        questioner->exprs[moved.items[i]] =
            expr_integer(&questioner->algebra, ranges[moved.items[i]].low);
    }
    return answer;
}
