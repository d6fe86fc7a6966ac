/* A short search settles most questions. What is left lies along an edge, where boxes are slow and
 * algebra is quick, so the solver's quick effort comes next, then a long search, then its full one.
 */
#include "analysis/diff/questions.h"

#include "analysis/diff/ask_solver.h"

#include <stdlib.h>
#include <string.h>

enum { SHORT_STEPS = 1 << 14, LONG_STEPS = 1 << 25, ALL_STEPS = 1 << 27 };

bool questioner_start(struct questioner *questioner, struct region *region,
                      const dynshape_spec *other, bool is_thorough, struct arena *arena) {
    *questioner = (struct questioner){
        .region = region,
        .other = other,
        .is_thorough = is_thorough,
        .arena = arena,
        .ties = ARENA_ARRAY(arena, struct tie, other->dim_count),
        .roots = ARENA_ARRAY(arena, int64_t, other->dim_count),
        .root_exprs = ARENA_ARRAY(arena, const struct expr *, other->dim_count),
        .exprs = ARENA_ARRAY(arena, const struct expr *, region->variable_count),
        .algebra.arena = arena};
    for (size_t i = 0; !arena->failed && i < region->variable_count; i++) {
        questioner->exprs[i] = expr_integer(&questioner->algebra, region->ranges[i].low);
    }
    return !arena->failed;
}

void questioner_free(struct questioner *questioner) {
    solver_free(&questioner->solver);
}

void questioner_tie(struct questioner *questioner, const struct affine *own,
                    const struct affine *other) {
    questioner->ties[other->terms[0].dim] = (struct tie){own, other};
}

void questioner_reset(struct questioner *questioner) {
    domain_search_reset(&questioner->region->search, &questioner->goal);
    questioner->goal = (struct goal){0};
}

static void move_variables_of(struct questioner *questioner, const struct affine *form) {
    for (size_t i = 0; form && i < form->count; i++) {
        variables_add(&questioner->goal.variables, form->terms[i].dim, questioner->arena);
    }
}

/* Rounded down, and held within int64_t, so that it only grows with the point. Wherever that
 * changes it, the other spec refuses the axis anyway. */
static int64_t root_at(const struct questioner *questioner, size_t root, const int64_t *point) {
    const struct tie tie = questioner->ties[root];
    struct affine_solution solution;
    int64_t size = 0;
    if (!tie.own) {
        return questioner->other->dims[root].range.low;
    }
    if (!affine_evaluate(tie.own, point, &size)) {
        return INT64_MAX;
    }
    if (affine_solve(tie.other, size, &solution)) {
        return solution.root;
    }
    return size < tie.other->constant ? 0 : INT64_MAX;
}

static bool may_be_above(const void *context, const int64_t *low, const int64_t *high) {
    const struct question *question = context;
    int64_t size = 0;
    (void)low;
    return !affine_evaluate(question->form, high, &size) || size > question->limit;
}

/* The step between the roots that a box gives: 1 unless every variable is known to take more. */
static int64_t stride_of_root(const struct tie *tie, const int64_t *low, const int64_t *high) {
    int64_t stride = 0;
    for (size_t i = 0; i < tie->own->count; i++) {
        const dynshape_term term = tie->own->terms[i];
        stride = low[term.dim] < high[term.dim] ? greatest_common_divisor(stride, term.coefficient)
                                                : stride;
    }
    const int64_t step = tie->other->terms[0].coefficient;
    return stride && stride % step == 0 ? stride / step : 1;
}

static bool may_be_unlisted(const void *context, const int64_t *low, const int64_t *high) {
    const struct question *question = context;
    const struct questioner *questioner = question->questioner;
    const struct dim *dim = &questioner->other->dims[question->root];
    const int64_t stride = stride_of_root(&questioner->ties[question->root], low, high);
    const int64_t last = root_at(questioner, question->root, high);
    for (int64_t root = root_at(questioner, question->root, low);; root += stride) {
        questioner->region->domain.steps++;
        if (!dim_takes(dim, root)) {
            return true;
        }
        if (last - root < stride) {
            return false;
        }
    }
}

static bool may_break(const void *context, const int64_t *low, const int64_t *high) {
    const struct question *question = context;
    const struct questioner *questioner = question->questioner;
    (void)low;
    for (size_t i = 0; i < question->roots.count; i++) {
        const size_t root = question->roots.items[i];
        questioner->roots[root] = root_at(questioner, root, high);
    }
    questioner->region->domain.steps += question->constraint->count;
    return !constraint_holds(question->constraint, questioner->roots);
}

static enum answer ask(const struct question *question) {
    struct questioner *questioner = question->questioner;
    struct region *region = questioner->region;
    const bool has_condition = question->form || question->constraint;
    questioner->goal.context = question;
    if (questioner->arena->failed) {
        return ANSWER_UNKNOWN;
    }
    enum answer answer = domain_search_find(&region->search, &questioner->goal, SHORT_STEPS);
    if (answer != ANSWER_UNKNOWN || !questioner->is_thorough) {
        return answer;
    }
    answer = has_condition ? ask_solver(question, true) : answer;
    if (questioner->arena->failed) {
        return answer;
    }
    if (answer == ANSWER_UNKNOWN && region->domain.steps < ALL_STEPS) {
        answer = domain_search_find(&region->search, &questioner->goal, LONG_STEPS);
    }
    return answer == ANSWER_UNKNOWN && has_condition ? ask_solver(question, false) : answer;
}

enum answer ask_size_above(struct questioner *questioner, const struct affine *form,
                           int64_t limit) {
    if (limit == INT64_MAX) {
        return ANSWER_NEVER;
    }
    questioner->goal.may_hold = may_be_above;
    move_variables_of(questioner, form);
    return ask(&(struct question){.questioner = questioner, .form = form, .limit = limit});
}

/* Walks a root's own `values` or range, which meets an unlisted size before it has passed more
 * sizes than are listed. */
static bool find_unlisted_along(const struct question *question, size_t variable) {
    struct region *region = question->questioner->region;
    while (!may_be_unlisted(question, region->point, region->point)) {
        if (region->point[variable] == region->ranges[variable].high) {
            region->point[variable] = region->ranges[variable].low;
            return false;
        }
        region->point[variable] = region_next(region, variable);
    }
    return true;
}

enum answer ask_unlisted_value(struct questioner *questioner, size_t root) {
    const struct question question = {.questioner = questioner, .root = root};
    questioner->goal.may_hold = may_be_unlisted;
    move_variables_of(questioner, questioner->ties[root].own);
    if (questioner->goal.variables.count == 1) {
        return find_unlisted_along(&question, *questioner->goal.variables.items) ? ANSWER_SOMETIMES
                                                                                 : ANSWER_NEVER;
    }
    return ask(&question);
}

static int compare_to_text(const void *text, const void *constraint) {
    return strcmp(text, ((const struct constraint *)constraint)->text);
}

static int compare_to_left_side(const void *text, const void *constraint) {
    return strncmp(text, ((const struct constraint *)constraint)->text, strcspn(text, "<") + 1);
}

/* Whether the region's spec has this constraint, or one with a lower bound, on roots that mean the
 * same. */
static bool is_restated(const struct question *question) {
    const struct questioner *questioner = question->questioner;
    const dynshape_spec *own = questioner->region->spec;
    for (size_t i = 0; i < question->roots.count; i++) {
        const size_t root = question->roots.items[i];
        const struct tie tie = questioner->ties[root];
        if (!tie.own || tie.own->count != 1 || tie.own->constant != tie.other->constant ||
            tie.own->terms->coefficient != tie.other->terms->coefficient ||
            tie.own->terms->dim >= own->dim_count ||
            strcmp(own->dims[tie.own->terms->dim].name, questioner->other->dims[root].name) != 0) {
            return false;
        }
    }
    const char *text = question->constraint->text;
    const size_t count = own->constraint_count;
    const size_t size = sizeof *own->constraints;
    const struct constraint *like =
        count ? bsearch(text, own->constraints, count, size, compare_to_left_side) : NULL;
    return like && (like->bound <= question->constraint->bound ||
                    bsearch(text, own->constraints, count, size, compare_to_text));
}

enum answer ask_constraint_broken(struct questioner *questioner,
                                  const struct constraint *constraint) {
    const struct question question = {.questioner = questioner,
                                      .constraint = constraint,
                                      .roots = roots_of_constraint(constraint, questioner->arena)};
    if (is_restated(&question)) {
        return ANSWER_NEVER;
    }
    questioner->goal.may_hold = may_break;
    for (size_t i = 0; i < question.roots.count; i++) {
        move_variables_of(questioner, questioner->ties[question.roots.items[i]].own);
    }
    return ask(&question);
}
