/* Each root of the other spec is solved from one axis, its anchor. What that spec then demands of
 * the region's variables is of three kinds, and none needs more than a few points of the box:
 * - a range, and sizes only grow with the variables, so the two corners decide it;
 * - a linear congruence or a linear equation, which holds on the whole box exactly if it holds at
 *   the low corner and one step from there along each variable. */
#include "analysis/diff/containment.h"

struct prover {
    struct region *region;
    enum side side;
    const dynshape_spec *other;
    const struct shared_axis **anchors; /* by root of the other spec; NULL if it has none */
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

static bool leaves_range(const struct prover *prover, struct shared_axis *axis) {
    const struct interval range = axis_sizes(prover->other, other_axis(prover, axis));
    const struct affine *form = own_form(prover, axis);
    const bool leaves =
        own_size(prover, axis) < range.low || region_raise_above(prover->region, form, range.high);
    if (leaves) {
        prover->handle(prover->context,
                       &(struct escape){axis, ESCAPE_RANGE, own_size(prover, axis), NULL});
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

/* Tries one step along each variable of `moved`. */
static bool try_steps(const struct prover *prover, point_test *escapes, struct escape escape,
                      const struct affine *moved) {
    struct region *region = prover->region;
    bool found = false;
    for (size_t i = 0; i < moved->count && !found; i++) {
        const size_t variable = moved->terms[i].dim;
        if (region->ranges[variable].low < region->ranges[variable].high) {
            region->point[variable]++;
            found = try_point(prover, escapes, escape);
            region->point[variable]--;
        }
    }
    return found;
}

static void prove_anchor(const struct prover *prover, struct shared_axis *axis) {
    const struct escape escape = {.axis = axis, .kind = ESCAPE_MULTIPLE};
    if (!leaves_range(prover, axis) && !try_point(prover, is_between_steps, escape)) {
        try_steps(prover, is_between_steps, escape, own_form(prover, axis));
    }
}

static void prove_equation(const struct prover *prover, struct shared_axis *axis) {
    const struct affine *form = &other_axis(prover, axis)->form;
    const struct escape escape = {axis, form->count ? ESCAPE_RELATION : ESCAPE_CONSTANT, 0,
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

void find_escapes(struct region *region, enum side side, const dynshape_spec *other,
                  struct shared_axis *axes, size_t axis_count, struct arena *arena,
                  escape_handler *handle, void *context) {
    const struct prover prover = {
        region, side,   other, ARENA_ARRAY(arena, const struct shared_axis *, other->dim_count),
        handle, context};
    for (size_t i = 0; prover.anchors && i < axis_count; i++) {
        const dynshape_axis *axis = other_axis(&prover, &axes[i]);
        if (own_form(&prover, &axes[i]) && axis_has_form(axis) && axis->form.count == 1 &&
            !prover.anchors[axis->form.terms[0].dim]) {
            prover.anchors[axis->form.terms[0].dim] = &axes[i];
        }
    }
    for (size_t i = 0; prover.anchors && i < axis_count; i++) {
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
}
