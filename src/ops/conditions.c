/* How a rule states conditions, and how it stops. */
#include "base/quote.h"
#include "ops/damage.h"
#include "ops/rule.h"

enum { MAX_CASES = 64 };

static _Noreturn void stop(struct step *step, enum step_outcome outcome) {
    step->outcome = outcome;
    longjmp(*step->escape, 1);
}

static void record(struct step *step, enum requirement_kind kind, enum rule rule,
                   const struct expr *condition, struct wording wording) {
    add_requirement(step->run,
                    (struct requirement){kind, rule, step, step->run->path, condition, wording});
}

void stop_failing(struct step *step, struct wording wording) {
    record(step, REQUIREMENT_EXACT, RULE_LAYER_FAILS, number(step, 0), wording);
    stop(step, step->is_guessed ? STEP_GIVEN_UP : STEP_ALWAYS_FAILS);
}

void stop_unreached(struct step *step) {
    stop(step, STEP_ALWAYS_FAILS);
}

void stop_undecided(struct step *step, struct wording wording) {
    record(step, REQUIREMENT_SUFFICIENT, RULE_UNDECIDED_LAYER, number(step, 0), wording);
    stop(step, STEP_GIVEN_UP);
}

void state_condition(struct step *step, enum requirement_kind kind, enum rule rule,
                     const struct expr *condition, struct wording wording) {
    condition = expr_truth(condition);
    if (expr_is_constant(condition, 1)) {
        return;
    }
    record(step, kind, rule, condition, wording);
    if (expr_is_constant(condition, 0) && kind != REQUIREMENT_ADVISORY) {
        stop(step,
             kind == REQUIREMENT_EXACT && !step->is_guessed ? STEP_ALWAYS_FAILS : STEP_GIVEN_UP);
    }
    if (!condition && kind == REQUIREMENT_SUFFICIENT) {
        stop(step, STEP_GIVEN_UP);
    }
}

void stop_damaged(struct step *step, const char *format, ...) {
    struct buffer cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&cause, format, arguments);
    va_end(arguments);
    step->run->arena.failed |= cause.failed;
    if (step->run->loose_attribute) {
        report(step->run->reporter, RULE_BAD_OPTION, at_origin(0), "%s %s",
               escaped(step->node->op).text, buffer_text(&cause));
    } else {
        report(step->run->reporter, RULE_BAD_MODEL, at_origin(0), "%s %s %s",
               escaped(step->node->op).text, quote(node_label(step->node)).text,
               buffer_text(&cause));
    }
    if (step->run->reporter->errors == MAX_DAMAGED_LAYERS) {
        report_help(step->run->reporter, "later layers were not looked at");
    }
    buffer_free(&cause);
    stop(step, STEP_ALWAYS_FAILS);
}

void *step_array(struct step *step, size_t count, size_t item_size) {
    void *items = arena_array(&step->run->arena, count, item_size);
    if (!items) {
        stop(step, STEP_GIVEN_UP);
    }
    return items;
}

bool always(struct step *step, const struct expr *condition) {
    struct run *run = step->run;
    if (!condition || condition->kind == EXPR_INTEGER) {
        return condition && condition->integer;
    }
    const struct expr *given = expr_and(run->facts, run->path);
    return solver_proves(&run->solver, number(step, 1), condition) ||
           (given && (given->symbol_mask & condition->symbol_mask) &&
            solver_proves(&run->solver, given, condition));
}

bool split_on(struct step *step, const struct expr *condition) {
    struct run *run = step->run;
    condition = expr_truth(condition);
    const bool holds = always(step, condition);
    if (holds || always(step, expr_not(condition))) {
        return holds;
    }
    if (!condition || (condition->roles & ~(ROLE_DIM | ROLE_HINT))) {
        give_up(step, "gives a result whose rank or length depends on more than the input shapes");
    }
    const struct expr *here = expr_and(run->cases[run->case_index], condition);
    const struct expr *elsewhere = expr_and(run->cases[run->case_index], expr_not(condition));
    const struct expr **cases =
        arena_grow(&run->arena, run->cases, run->case_count, sizeof(const struct expr *));
    if (!here || !elsewhere || !cases || run->case_count == MAX_CASES) {
        give_up(step, "would split the shapes into more than {} cases", MAX_CASES);
    }
    run->cases = cases;
    cases[run->case_index] = here;
    cases[run->case_count++] = elsewhere;
    run->path = expr_and(run->path, condition);
    return true;
}
