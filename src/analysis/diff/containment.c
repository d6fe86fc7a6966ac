/* Each root of the other spec is solved from one axis, its anchor. What that spec then demands of
 * the region's variables is of three kinds, and none needs more than a few points of the box:
 * - a range, and sizes only grow with the variables, so the two corners decide it;
 * - a linear congruence or a linear equation, which holds on the whole box exactly if it holds at
 *   the low corner and one step from there along each variable.
 * The second is as true of a region that `values` and `constraints` cut out of the box, since it
 * has the line from the low corner along each variable. The rest is then for questions.c. */
#include "analysis/diff/containment.h"

#include "analysis/diff/questions.h"

struct prover {
    struct region *region;
    enum side side;
    const dynshape_spec *other;
    struct shared_axis **anchors;  /* by root of the other spec; NULL if it has none */
    struct questioner *questioner; /* if the region is searched */
    escape_handler *handle;
    void *context;
};

/* Whether the point escapes at this axis. */
typedef bool point_test(const struct prover *prover, const struct shared_axis *axis, int64_t size);

static const struct affine *own_form(const struct prover *prover, const struct shared_axis *axis) {
    return region_form(prover->region, axis->leaves[prover->side], axis->index);
}

static const dynshape_axis *other_axis(const struct prover *prover,
                                       const struct shared_axis *axis) {
    return &axis->leaves[prover->side == SIDE_OLD ? SIDE_NEW : SIDE_OLD]->axes[axis->index];
}

/* The bounds of the region keep this within int64_t. */
static int64_t own_size(const struct prover *prover, const struct shared_axis *axis) {
    int64_t size = 0;
    affine_evaluate(own_form(prover, axis), prover->region->point, &size);
    return size;
}

/* Passes on what a question has found or left open. Returns whether it has found an escape. */
static bool take_answer(const struct prover *prover, enum answer answer, struct escape escape) {
    if (answer != ANSWER_NEVER) {
        escape.is_unsettled = answer == ANSWER_UNKNOWN;
        escape.size = own_size(prover, escape.axis);
        prover->handle(prover->context, &escape);
    }
    questioner_reset(prover->questioner);
    return answer == ANSWER_SOMETIMES;
}

static bool leaves_range(const struct prover *prover, struct shared_axis *axis) {
    const struct interval range = axis_sizes(prover->other, other_axis(prover, axis));
    const struct affine *form = own_form(prover, axis);
    if (prover->questioner && own_size(prover, axis) >= range.low) {
        return take_answer(prover, ask_size_above(prover->questioner, form, range.high),
                           (struct escape){.axis = axis, .kind = ESCAPE_RANGE});
    }
    const bool leaves =
        own_size(prover, axis) < range.low || region_raise_above(prover->region, form, range.high);
    if (leaves) {
        prover->handle(
            prover->context,
            &(struct escape){.axis = axis, .kind = ESCAPE_RANGE, .size = own_size(prover, axis)});
    }
    region_reset(prover->region, form);
    return leaves;
}

static bool is_between_steps(const struct prover *prover, const struct shared_axis *axis,
                             int64_t size) {
    struct affine_solution solution;
    return affine_solve(&other_axis(prover, axis)->form, size, &solution) && solution.remainder;
}

/* Where an anchor gives no root, the anchor itself has escaped, and that says it all. */
static bool differs_from_form(const struct prover *prover, const struct shared_axis *axis,
                              int64_t size) {
    const struct affine *form = &other_axis(prover, axis)->form;
    struct affine_total total = {0};
    for (size_t i = 0; i < form->count; i++) {
        const struct shared_axis *anchor = prover->anchors[form->terms[i].dim];
        struct affine_solution solution;
        if (!affine_solve(&other_axis(prover, anchor)->form, own_size(prover, anchor), &solution) ||
            solution.remainder) {
            return false;
        }
        affine_total_add(&total, form->terms[i].coefficient, solution.root);
    }
    int64_t expected = 0;
    return !affine_total_finish(total, form->constant, &expected) || expected != size;
}

static bool try_point(const struct prover *prover, point_test *escapes, struct escape escape) {
    escape.size = own_size(prover, escape.axis);
    const bool found = escapes(prover, escape.axis, escape.size);
    if (found) {
        prover->handle(prover->context, &escape);
    }
    return found;
}

/* Tries one step along each variable of `moved`. The steps between `values` are uneven, which
 * matters to a congruence alone: for that, each is tried. */
static bool try_steps(const struct prover *prover, point_test *escapes, struct escape escape,
                      const struct affine *moved) {
    struct region *region = prover->region;
    bool found = false;
    for (size_t i = 0; i < moved->count && !found; i++) {
        const size_t variable = moved->terms[i].dim;
        const bool tries_each = escape.kind == ESCAPE_MULTIPLE && region->is_searched &&
                                domain_is_listed(&region->domain, variable);
        bool goes_on = true;
        while (goes_on && region->point[variable] < region->ranges[variable].high) {
            region->point[variable] = region_next(region, variable);
            found = try_point(prover, escapes, escape);
            goes_on = tries_each && !found;
        }
        region->point[variable] = region->ranges[variable].low;
    }
    return found;
}

static void prove_anchor(const struct prover *prover, struct shared_axis *axis) {
    const struct escape escape = {.axis = axis, .kind = ESCAPE_MULTIPLE};
    const bool found = leaves_range(prover, axis) || try_point(prover, is_between_steps, escape) ||
                       try_steps(prover, is_between_steps, escape, own_form(prover, axis));
    const size_t root = other_axis(prover, axis)->form.terms[0].dim;
    if (!found && prover->other->dims[root].value_count) {
        take_answer(prover, ask_unlisted_value(prover->questioner, root),
                    (struct escape){.axis = axis, .kind = ESCAPE_VALUE});
    }
}

static void prove_equation(const struct prover *prover, struct shared_axis *axis) {
    const struct affine *form = &other_axis(prover, axis)->form;
    const struct escape escape = {.axis = axis,
                                  .kind = form->count ? ESCAPE_RELATION : ESCAPE_CONSTANT,
                                  .anchor =
                                      form->count ? prover->anchors[form->terms[0].dim] : NULL};
    bool found = try_point(prover, differs_from_form, escape) ||
                 try_steps(prover, differs_from_form, escape, own_form(prover, axis));
    for (size_t i = 0; i < form->count && !found; i++) {
        found = try_steps(prover, differs_from_form, escape,
                          own_form(prover, prover->anchors[form->terms[i].dim]));
    }
}

static bool is_anchored(const struct prover *prover, const struct affine *form) {
    for (size_t i = 0; i < form->count; i++) {
        if (!prover->anchors[form->terms[i].dim]) {
            return false;
        }
    }
    return true;
}

/* With none of its roots anchored, every axis that could break it has a change of its own. */
static void prove_constraint(const struct prover *prover, const struct constraint *constraint,
                             struct arena *arena) {
    const struct variables roots = roots_of_constraint(constraint, arena);
    struct escape escape = {.kind = ESCAPE_CONSTRAINT, .constraint = constraint};
    for (size_t i = 0; i < roots.count && !escape.axis; i++) {
        escape.axis = prover->anchors[roots.items[i]];
    }
    if (escape.axis) {
        take_answer(prover, ask_constraint_broken(prover->questioner, constraint), escape);
    }
}

static void find_anchors(const struct prover *prover, struct shared_axis *axes, size_t axis_count) {
    for (size_t i = 0; i < axis_count; i++) {
        const dynshape_axis *axis = other_axis(prover, &axes[i]);
        const struct affine *form = own_form(prover, &axes[i]);
        if (!form || !axis_has_form(axis) || axis->form.count != 1 ||
            prover->anchors[axis->form.terms[0].dim]) {
            continue;
        }
        prover->anchors[axis->form.terms[0].dim] = &axes[i];
        if (prover->questioner) {
            questioner_tie(prover->questioner, form, &axis->form);
        }
    }
}

void find_escapes(struct region *region, enum side side, const dynshape_spec *other,
                  struct shared_axis *axes, size_t axis_count, struct arena *arena,
                  escape_handler *handle, void *context) {
    struct questioner questioner;
    const struct prover prover = {region,
                                  side,
                                  other,
                                  ARENA_ARRAY(arena, struct shared_axis *, other->dim_count),
                                  region->is_searched ? &questioner : NULL,
                                  handle,
                                  context};
    if (!prover.anchors || (prover.questioner && !questioner_start(&questioner, region, other,
                                                                   side == SIDE_OLD, arena))) {
        return;
    }
    find_anchors(&prover, axes, axis_count);
    for (size_t i = 0; i < axis_count; i++) {
        const dynshape_axis *axis = other_axis(&prover, &axes[i]);
        if (!own_form(&prover, &axes[i])) {
            continue;
        }
        if (!axis_has_form(axis) || !is_anchored(&prover, &axis->form)) {
            leaves_range(&prover, &axes[i]);
        } else if (axis->form.count == 1 && prover.anchors[axis->form.terms[0].dim] == &axes[i]) {
            prove_anchor(&prover, &axes[i]);
        } else {
            prove_equation(&prover, &axes[i]);
        }
    }
    for (size_t i = 0; i < other->constraint_count; i++) {
        prove_constraint(&prover, &other->constraints[i], arena);
    }
    if (prover.questioner) {
        questioner_free(&questioner);
    }
}
