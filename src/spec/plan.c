#include "spec/plan.h"

#include "spec/spec.h"

#include <string.h>

/* The slots are walked twice: to count the steps of each kind, then to store them. */
struct planner {
    size_t counts[STEP_KINDS];
    struct plan_step *next[STEP_KINDS]; /* NULL while counting */
    bool *is_bound;
};

bool slot_is_optional(const dynshape_node *leaf) {
    return leaf->kind != DYNSHAPE_NODE_TENSOR || tensor_is_all_null(leaf);
}

static void add_step(struct planner *planner, enum step_kind kind, const dynshape_node *leaf,
                     size_t axis, int64_t value) {
    planner->counts[kind]++;
    if (planner->next[kind]) {
        *planner->next[kind]++ = (struct plan_step){(uint32_t)leaf->slot, (uint32_t)axis, value};
    }
}

/* Equal expressions share their text, so comparing pointers is enough. */
static bool are_twins(const dynshape_node *a, const dynshape_node *b) {
    if (a->kind != b->kind || a->count != b->count) {
        return false;
    }
    for (size_t i = 0; i < a->count; i++) {
        const dynshape_axis *left = &a->axes[i];
        const dynshape_axis *right = &b->axes[i];
        if (!axis_has_form(left) || left->text != right->text ||
            left->form.constant != right->form.constant) {
            return false;
        }
    }
    return true;
}

static void plan_axis(struct planner *planner, const dynshape_spec *spec, const dynshape_node *leaf,
                      size_t index) {
    const dynshape_axis *axis = &leaf->axes[index];
    if (axis->kind == DYNSHAPE_AXIS_SIZE) {
        add_step(planner, STEP_CONSTANT, leaf, index, axis->form.constant);
    } else if (axis->kind != DYNSHAPE_AXIS_EXPRESSION || axis->form.count > 1) {
        add_step(planner, STEP_COMPUTED, leaf, index, 0);
    } else {
        const size_t dim = axis->form.terms[0].dim;
        const enum step_kind later = affine_is_root(&axis->form) ? STEP_SAME : STEP_COMPUTED;
        add_step(planner, planner->is_bound[dim] ? later : STEP_BIND, leaf, index, (int64_t)dim);
        if (!planner->is_bound[dim] && spec->dims[dim].value_count) {
            add_step(planner, STEP_LISTED, leaf, index, (int64_t)dim);
        }
        planner->is_bound[dim] = true;
    }
}

static void plan_slots(struct planner *planner, const dynshape_spec *spec) {
    const dynshape_node *model = NULL; /* the latest tensor that is checked axis by axis */
    memset(planner->is_bound, 0, spec->dim_count * sizeof(bool));
    for (size_t slot = 0; slot < spec->slot_count; slot++) {
        const dynshape_node *leaf = spec->slots[slot];
        if (leaf->kind == DYNSHAPE_NODE_NULL) {
            continue;
        }
        if (slot_is_optional(leaf)) {
            add_step(planner, STEP_OPTIONAL, leaf, 0, 0);
        } else if (model && are_twins(model, leaf)) {
            add_step(planner, STEP_TWIN, leaf, 0, (int64_t)model->slot);
        } else {
            model = leaf;
            add_step(planner, STEP_RANK, leaf, 0, (int64_t)leaf->count);
            for (size_t i = 0; i < leaf->count; i++) {
                plan_axis(planner, spec, leaf, i);
            }
        }
    }
}

void plan_spec(dynshape_spec *spec) {
    struct planner planner = {.is_bound = ARENA_ARRAY(&spec->arena, bool, spec->dim_count)};
    if (!planner.is_bound) {
        return;
    }
    plan_slots(&planner, spec);
    size_t total = 0;
    for (size_t kind = 0; kind < STEP_KINDS; kind++) {
        total += planner.counts[kind];
    }
    const bool is_addressable = total <= UINT32_MAX && spec->slot_count <= UINT32_MAX;
    struct plan_step *steps =
        ARENA_ARRAY(&spec->arena, struct plan_step, is_addressable ? total : SIZE_MAX);
    if (!steps) {
        return;
    }
    for (size_t kind = 0; kind < STEP_KINDS; kind++) {
        spec->plan.starts[kind] = planner.next[kind] = steps;
        steps += planner.counts[kind];
    }
    spec->plan.starts[STEP_KINDS] = steps;
    plan_slots(&planner, spec);
}
