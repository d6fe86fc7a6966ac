/* The verdict on shapes by slot, with no allocation. solve.c gives the same verdict with reasons.
 */
#include "spec/constraint.h"

#include <dynshape/serving.h>

/* Declares `step`. */
#define FOR_EACH_STEP(spec, kind)                                                                  \
    for (const struct plan_step *step = (spec)->plan.starts[kind];                                 \
         step < (spec)->plan.starts[(kind) + 1]; step++)

static int64_t size_at(const dynshape_shape *shapes, const struct plan_step *step) {
    return shapes[step->slot].sizes[step->axis];
}

static const dynshape_axis *axis_at(const dynshape_spec *spec, const struct plan_step *step) {
    return &spec->slots[step->slot]->axes[step->axis];
}

static bool bind(const dynshape_spec *spec, const dynshape_shape *shapes, int64_t *bindings) {
    for (size_t i = 0; i < spec->dim_count; i++) {
        bindings[i] = DYNSHAPE_UNBOUND;
    }
    FOR_EACH_STEP (spec, STEP_BIND) {
        const struct affine *form = &axis_at(spec, step)->form;
        const struct dim *dim = &spec->dims[step->value];
        struct affine_solution solution = {size_at(shapes, step), 0};
        if ((!affine_is_root(form) && !affine_solve(form, solution.root, &solution)) ||
            solution.remainder || !interval_holds(dim->range, solution.root)) {
            return false;
        }
        bindings[step->value] = solution.root;
    }
    return true;
}

static bool axis_takes(const dynshape_axis *axis, const int64_t *bindings, int64_t size) {
    int64_t expected = 0;
    return axis_has_form(axis)
               ? affine_evaluate(&axis->form, bindings, &expected) && expected == size
               : interval_holds(axis->bounds, size);
}

static bool compare_axes(const dynshape_spec *spec, const dynshape_shape *shapes,
                         const int64_t *bindings) {
    FOR_EACH_STEP (spec, STEP_CONSTANT) {
        if (size_at(shapes, step) != step->value) {
            return false;
        }
    }
    FOR_EACH_STEP (spec, STEP_SAME) {
        if (size_at(shapes, step) != bindings[step->value]) {
            return false;
        }
    }
    FOR_EACH_STEP (spec, STEP_COMPUTED) {
        if (!axis_takes(axis_at(spec, step), bindings, size_at(shapes, step))) {
            return false;
        }
    }
    return true;
}

/* Two sizes a turn, the last pair overlapping the one before it if the rank is odd. */
static bool have_same_sizes(const int64_t *a, const int64_t *b, size_t rank) {
    if (rank == 1) {
        return *a == *b;
    }
    int64_t difference = (a[rank - 2] ^ b[rank - 2]) | (a[rank - 1] ^ b[rank - 1]);
    for (size_t i = 0; i + 2 < rank; i += 2) {
        difference |= (a[i] ^ b[i]) | (a[i + 1] ^ b[i + 1]);
    }
    return difference == 0;
}

/* A twin's original has at least one axis, since it is not optional. */
static bool compare_twins(const dynshape_spec *spec, const dynshape_shape *shapes) {
    FOR_EACH_STEP (spec, STEP_TWIN) {
        const dynshape_shape shape = shapes[step->slot];
        const dynshape_shape original = shapes[step->value];
        if (shape.rank != original.rank ||
            !have_same_sizes(shape.sizes, original.sizes, shape.rank)) {
            return false;
        }
    }
    return true;
}

static bool check_optional_slots(const dynshape_spec *spec, const dynshape_shape *shapes) {
    FOR_EACH_STEP (spec, STEP_OPTIONAL) {
        const dynshape_node *leaf = spec->slots[step->slot];
        const dynshape_shape shape = shapes[step->slot];
        if (shape.rank != leaf->count && (shape.rank || shape.sizes)) {
            return false;
        }
        for (size_t i = 0; i < shape.rank; i++) {
            if (!interval_holds(leaf->axes[i].bounds, shape.sizes[i])) {
                return false;
            }
        }
    }
    return true;
}

static bool check_values(const dynshape_spec *spec, const int64_t *bindings) {
    FOR_EACH_STEP (spec, STEP_LISTED) {
        if (!dim_takes(&spec->dims[step->value], bindings[step->value])) {
            return false;
        }
    }
    return true;
}

bool dynshape_fits(const dynshape_spec *spec, const dynshape_shape *shapes, int64_t *bindings) {
    FOR_EACH_STEP (spec, STEP_RANK) {
        if (shapes[step->slot].rank != (size_t)step->value) {
            return false;
        }
    }
    return bind(spec, shapes, bindings) && compare_axes(spec, shapes, bindings) &&
           compare_twins(spec, shapes) && check_optional_slots(spec, shapes) &&
           check_values(spec, bindings) &&
           (!spec->constraint_count || !broken_constraint(spec, bindings));
}
