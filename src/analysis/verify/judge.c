/* A size is wrong only where an earlier requirement is false, and the model fails there anyway. So
 * each requirement can be proved by itself, and earlier ones matter only for whom to blame. */
#include "analysis/verify/judge.h"

#include "symbolic/substitute.h"

#include <string.h>

enum { MAX_FAULTS = 50, MAX_REFINEMENTS = 12 };

/* The symbols whose values a counterexample may choose. */
enum { CHOSEN_ROLES = ROLE_DIM | ROLE_STEP };

struct judge {
    struct run *run;
    struct judgement result;
    const struct expr *trusted;  /* where the rules so far are right */
    const struct expr *survived; /* where none of the failures so far occurs */
    const struct expr *doubtful; /* where the requirements that hang on more than dims hold */
    bool has_failed;
    bool is_unproved; /* a fault other than an advisory has been listed */
};

static bool is_chosen(const struct expr *e) {
    return e && !(e->roles & ~CHOSEN_ROLES);
}

static bool are_alike(const struct fault *fault, enum fault_kind kind,
                      const struct requirement *b) {
    const struct requirement *a = fault->requirement;
    if (fault->kind != kind || a->rule != b->rule) {
        return false;
    }

    const uint64_t a_symbols = a->condition ? a->condition->symbol_mask : 0;
    const uint64_t b_symbols = b->condition ? b->condition->symbol_mask : 0;
    const bool has_same_cause = a_symbols == b_symbols || (a_symbols & b_symbols) ||
                                (!is_chosen(a->condition) && !is_chosen(b->condition));
    if (!a->step || !b->step) {
        return a->step == b->step && a->rule == RULE_GUARD_FAILS &&
               a->wording.format == b->wording.format && (a_symbols & b_symbols);
    }
    if (a->step->op != b->step->op) {
        return false;
    }
    if (a->step->node == b->step->node) {
        return has_same_cause || !a_symbols || !b_symbols;
    }
    return a->wording.format == b->wording.format && has_same_cause &&
           (a->step->op || strcmp(a->step->node->op, b->step->node->op) == 0);
}

static void add_fault(struct judge *judge, struct fault fault) {
    struct judgement *result = &judge->result;
    fault.latest = fault.requirement->step;
    fault.works = expr_implies(fault.requirement->path, fault.requirement->condition);
    judge->has_failed |= fault.kind == FAULT_FAILS;
    judge->is_unproved |= fault.kind != FAULT_ADVISORY;
    for (size_t i = 0; i < result->count; i++) {
        struct fault *earlier = &result->faults[i];
        if (are_alike(earlier, fault.kind, fault.requirement)) {
            earlier->repeats +=
                !fault.latest || (earlier->latest->node != fault.latest->node &&
                                  earlier->requirement->step->node != fault.latest->node);
            earlier->latest = fault.latest;
            earlier->works = expr_and(earlier->works, fault.works);
            return;
        }
    }
    struct fault *faults =
        arena_grow(&judge->run->arena, result->faults, result->count, sizeof *faults);
    if (faults) {
        faults[result->count++] = fault;
        result->faults = faults;
    }
}

/* Looks for dims at which `escapes` is false whatever the values, hints and unknowns are. Each
 * candidate that some of these let through rules out all that the same ones would. */
static bool find_certain_failure(struct run *run, const struct expr *escapes,
                                 struct bindings *point) {
    const struct expr *candidates = expr_and(run->facts, expr_not(escapes));
    escapes = expr_and(run->facts, escapes);
    for (size_t round = 0; round < MAX_REFINEMENTS; round++) {
        struct bindings way_out = {0};
        *point = (struct bindings){0};
        if (solver_find(&run->solver, candidates, point) != ANSWER_SOMETIMES) {
            return false;
        }
        complete_point(point, escapes);
        const enum answer answer = solver_find(
            &run->solver, expr_substitute(escapes, with_roles(*point, CHOSEN_ROLES)), &way_out);
        if (answer != ANSWER_SOMETIMES) {
            return answer == ANSWER_NEVER;
        }
        complete_point(&way_out, escapes);
        candidates = expr_and(
            candidates,
            expr_not(expr_substitute(escapes, with_roles(way_out, ~(unsigned)CHOSEN_ROLES))));
    }
    return false;
}

/* An earlier failure with a position or a loop's turn in it is only partly ruled out by `survived`.
 */
static bool follows_earlier_failure(struct judge *judge, struct bindings point) {
    for (size_t i = 0; i < judge->result.count; i++) {
        const struct fault *fault = &judge->result.faults[i];
        const struct expr *broken = where_broken(fault->requirement);
        if (fault->kind == FAULT_FAILS && broken && (broken->roles & ROLE_STEP)) {
            complete_point(&point, broken);
            const struct bindings dims = with_roles(point, ROLE_DIM);
            if (solver_find(&judge->run->solver, expr_substitute(broken, dims), NULL) !=
                ANSWER_NEVER) {
                return true;
            }
        }
    }
    return false;
}

static void assume(const struct expr **assumed, const struct requirement *requirement) {
    const struct expr *holds = expr_implies(requirement->path, requirement->condition);
    /* What is never true would hide every later fault, and what follows it is not run anyway. */
    const bool is_exact = requirement->kind == REQUIREMENT_EXACT;
    if (holds && !expr_is_constant(is_exact ? holds : requirement->condition, 0)) {
        *assumed = expr_and(*assumed, holds);
    }
}

static void judge_exact(struct judge *judge, struct fault fault, const struct expr *broken) {
    const struct requirement *requirement = fault.requirement;
    const struct expr *is_certain = expr_and(judge->trusted, broken);
    struct bindings certain = {0};
    if (!is_chosen(is_certain)) {
        const struct expr *escapes = expr_not(expr_and(judge->survived, is_certain));
        if (!find_certain_failure(judge->run, escapes, &certain)) {
            fault.kind = FAULT_MAY_FAIL;
            judge->doubtful = expr_and(judge->doubtful, expr_not(broken));
            add_fault(judge, fault);
            return;
        }
        fault.point = certain;
    }
    if (!follows_earlier_failure(judge, fault.point)) {
        add_fault(judge, fault);
        assume(&judge->survived, requirement);
    }
}

static void judge_requirement(struct judge *judge, const struct requirement *requirement) {
    struct run *run = judge->run;
    const bool is_guessed = requirement->step && requirement->step->is_guessed;
    const bool is_advisory = requirement->kind == REQUIREMENT_ADVISORY;
    const bool has_no_rule = requirement->step && !requirement->step->op;
    /* Past a layer that was not followed, only a plain clash is worth a finding of its own. */
    if (is_guessed && judge->is_unproved && !has_no_rule &&
        (requirement->kind != REQUIREMENT_EXACT || !is_chosen(requirement->condition))) {
        return;
    }
    const struct expr *broken = where_broken(requirement);
    if (solver_proves(&run->solver, expr_integer(&run->algebra, 1), requirement->condition) ||
        solver_find(&run->solver, expr_and(run->facts, broken), NULL) == ANSWER_NEVER) {
        return;
    }
    if (judge->result.count >= MAX_FAULTS + (judge->has_failed ? 0 : MAX_FAULTS)) {
        judge->result.left_out += !is_advisory;
        return;
    }
    struct fault fault = {.kind = FAULT_FAILS, .requirement = requirement};
    fault.given = expr_and(run->facts, expr_and(judge->trusted, judge->survived));
    const enum answer answer =
        solver_find(&run->solver, expr_and(fault.given, broken), &fault.point);
    if (answer == ANSWER_SOMETIMES && requirement->kind == REQUIREMENT_EXACT && !is_guessed) {
        judge_exact(judge, fault, broken);
        return;
    }
    if (answer != ANSWER_NEVER && (!is_advisory || answer == ANSWER_SOMETIMES)) {
        fault.kind = answer == ANSWER_UNKNOWN ? FAULT_UNPROVED
                     : is_advisory            ? FAULT_ADVISORY
                                              : FAULT_MAY_FAIL;
        add_fault(judge, fault);
    }
    if (requirement->kind == REQUIREMENT_SUFFICIENT) {
        assume(&judge->trusted, requirement);
    }
}

/* No one requirement need be certain to fail: each branch of an If on values may have its own. */
static void judge_together(struct judge *judge) {
    struct bindings point;
    if (judge->has_failed || expr_is_constant(judge->doubtful, 1) ||
        !find_certain_failure(judge->run, expr_implies(judge->trusted, judge->doubtful), &point)) {
        return;
    }
    const struct requirement *blamed = NULL;
    for (size_t i = 0; i < judge->run->requirement_count && !blamed; i++) {
        const struct requirement *next = &judge->run->requirements[i];
        const bool counts =
            next->kind == REQUIREMENT_EXACT && !(next->step && next->step->is_guessed);
        const struct expr *broken = counts ? where_broken(next) : NULL;
        /* A branch's condition cancels out where both sides always fail. */
        complete_point(&point, broken);
        blamed = expr_evaluate(broken, point).low == 1 ? next : NULL;
    }
    size_t kept = 0;
    for (size_t i = 0; blamed && i < judge->result.count; i++) {
        const struct fault fault = judge->result.faults[i];
        if (fault.kind != FAULT_MAY_FAIL || fault.requirement->kind != REQUIREMENT_EXACT) {
            judge->result.faults[kept++] = fault;
        }
    }
    if (blamed && kept < judge->result.count) {
        judge->result.faults[kept] =
            (struct fault){FAULT_FAILS, blamed, point, judge->run->facts, NULL, 0, blamed->step};
        judge->result.count = kept + 1;
    }
}

struct judgement judge_run(struct run *run) {
    const struct expr *anywhere = expr_integer(&run->algebra, 1);
    struct judge judge = {
        .run = run, .trusted = anywhere, .survived = anywhere, .doubtful = anywhere};
    const bool was_hasty = run->solver.is_hasty;
    for (size_t i = 0; i < run->requirement_count && !run->arena.failed; i++) {
        /* Once the model fails, a further fault is worth only a short look. */
        run->solver.is_hasty = was_hasty || judge.has_failed;
        judge_requirement(&judge, &run->requirements[i]);
    }
    run->solver.is_hasty = was_hasty;
    judge_together(&judge);
    return judge.result;
}
