#include "analysis/sample/misses.h"

struct lister {
    const dynshape_spec *spec;
    struct arena scratch;
    struct miss *of_kind[MISS_KIND_COUNT];
    size_t counts[MISS_KIND_COUNT];
    size_t total;
    unsigned *kinds_of_root; /* for each root, a bit for each kind that has come up */
};

static void add(struct lister *lister, struct miss miss) {
    struct miss *grown = arena_grow(&lister->scratch, lister->of_kind[miss.kind],
                                    lister->counts[miss.kind], sizeof *grown);
    if (grown) {
        grown[lister->counts[miss.kind]++] = miss;
        lister->of_kind[miss.kind] = grown;
        lister->total++;
    }
}

static bool is_first_for_root(struct lister *lister, const dynshape_axis *axis,
                              enum miss_kind kind) {
    unsigned *kinds = &lister->kinds_of_root[axis->form.terms[0].dim];
    const bool is_first = !(*kinds & (1U << kind));
    *kinds |= 1U << kind;
    return is_first;
}

static void list_for_axis(struct lister *lister, const dynshape_node *leaf, size_t index) {
    const dynshape_axis *axis = &leaf->axes[index];
    const bool is_hint = !axis_has_form(axis);
    if (!is_hint && axis->form.count != 1) {
        add(lister,
            (struct miss){axis->form.count ? MISS_BROKEN_SUM : MISS_WRONG_SIZE, leaf, index});
        return;
    }
    /* A size lies in 0..INT64_MAX, so an end there cannot be stepped over. */
    const struct interval range = axis_sizes(lister->spec, axis);
    if (range.low > 0 && (is_hint || is_first_for_root(lister, axis, MISS_BELOW_MIN))) {
        add(lister, (struct miss){MISS_BELOW_MIN, leaf, index});
    }
    if (range.high != NO_UPPER_BOUND &&
        (is_hint || is_first_for_root(lister, axis, MISS_ABOVE_MAX))) {
        add(lister, (struct miss){MISS_ABOVE_MAX, leaf, index});
    }
    if (is_hint) {
        return;
    }
    if (axis->form.terms[0].coefficient > 1 &&
        is_first_for_root(lister, axis, MISS_BETWEEN_MULTIPLES)) {
        add(lister, (struct miss){MISS_BETWEEN_MULTIPLES, leaf, index});
    }
    /* The first axis binds the root, and each later one can disagree with it. */
    if (!is_first_for_root(lister, axis, MISS_BROKEN_EQUALITY)) {
        add(lister, (struct miss){MISS_BROKEN_EQUALITY, leaf, index});
    }
}

static void list_for_leaf(struct lister *lister, const dynshape_node *leaf) {
    for (size_t i = 0; i < leaf->count; i++) {
        list_for_axis(lister, leaf, i);
    }
    if (leaf->kind == DYNSHAPE_NODE_TENSOR) {
        add(lister, (struct miss){MISS_EXTRA_AXIS, leaf, 0});
        if (leaf->count) {
            add(lister, (struct miss){MISS_MISSING_AXIS, leaf, 0});
        }
    }
}

static void list_for_tree(struct lister *lister, const struct sample_space *space) {
    const dynshape_node *top = space->spec->tree;
    for (size_t i = 0; i < space->spec->slot_count; i++) {
        if (!space->slots[i].text) {
            list_for_leaf(lister, space->spec->slots[i]);
        }
    }
    for (size_t i = 0; i < top->count; i++) {
        add(lister, (struct miss){MISS_MISSING_ARGUMENT, top->children[i], 0});
    }
    if (top->count == 0) {
        add(lister, (struct miss){MISS_EXTRA_ARGUMENT, top, 0});
    }
}

struct miss *list_misses(const struct sample_space *space, struct arena *arena, size_t *count) {
    struct lister lister = {.spec = space->spec};
    lister.kinds_of_root = ARENA_ARRAY(&lister.scratch, unsigned, space->spec->dim_count);
    if (lister.kinds_of_root && !space->text) {
        list_for_tree(&lister, space);
    }
    struct miss *misses = ARENA_ARRAY(arena, struct miss, lister.total);
    *count = 0;
    for (size_t turn = 0; misses && *count < lister.total; turn++) {
        for (size_t kind = 0; kind < MISS_KIND_COUNT; kind++) {
            if (turn < lister.counts[kind]) {
                misses[(*count)++] = lister.of_kind[kind][turn];
            }
        }
    }
    arena->failed |= lister.scratch.failed;
    arena_free(&lister.scratch);
    return misses;
}

static bool is_past_an_end(const struct miss *miss) {
    return miss->kind == MISS_BELOW_MIN || miss->kind == MISS_ABOVE_MAX;
}

void miss_prepare(const struct miss *miss, const struct sample_space *space, int64_t *values) {
    if (is_past_an_end(miss) && axis_has_form(&miss->node->axes[miss->axis])) {
        const size_t root = miss->node->axes[miss->axis].form.terms[0].dim;
        const struct dim *dim = &space->spec->dims[root];
        values[root] = miss->kind == MISS_BELOW_MIN ? dim->range.low : dim->range.high;
    }
}

static int64_t coefficient_of(const dynshape_axis *axis, size_t root) {
    for (size_t i = 0; axis_has_form(axis) && i < axis->form.count; i++) {
        if (axis->form.terms[i].dim == root) {
            return axis->form.terms[i].coefficient;
        }
    }
    return 0;
}

/* All axes of a root move together, so that only its range is broken. */
static int64_t past_the_end(const struct miss *miss, const dynshape_axis *axis, int64_t size) {
    const dynshape_axis *target = &miss->node->axes[miss->axis];
    const bool is_below = miss->kind == MISS_BELOW_MIN;
    if (!axis_has_form(target)) {
        if (axis != target) {
            return size;
        }
        return is_below ? axis->bounds.low - 1 : axis->bounds.high + 1;
    }
    const int64_t step = coefficient_of(axis, target->form.terms[0].dim);
    if (is_below) {
        return size > step ? size - step : 0;
    }
    return add_int64(size, step, &size) ? size : INT64_MAX;
}

/* Another size, `step` away and in the axis's range if there is one such. */
static int64_t nearby_size(const dynshape_spec *spec, const dynshape_axis *axis, int64_t size,
                           int64_t step) {
    const struct interval range = axis_sizes(spec, axis);
    int64_t above = 0;
    if (add_int64(size, step, &above) && interval_holds(range, above)) {
        return above;
    }
    if (interval_holds(range, size - step)) {
        return size - step;
    }
    return size < INT64_MAX ? size + 1 : size - 1;
}

static bool has_same_form(const dynshape_axis *axis, const struct affine *form) {
    return axis_has_form(axis) && axis->form.count == 1 && axis->form.constant == form->constant &&
           coefficient_of(axis, form->terms[0].dim) == form->terms[0].coefficient;
}

int64_t miss_size(const struct miss *miss, const dynshape_spec *spec, const dynshape_axis *axis,
                  int64_t size) {
    if (is_past_an_end(miss)) {
        return past_the_end(miss, axis, size);
    }
    if (miss->kind >= MISS_EXTRA_AXIS) {
        return size;
    }
    const dynshape_axis *target = &miss->node->axes[miss->axis];
    if (miss->kind == MISS_BETWEEN_MULTIPLES ? !has_same_form(axis, &target->form)
                                             : axis != target) {
        return size;
    }
    return nearby_size(spec, axis, size,
                       miss->kind == MISS_BROKEN_EQUALITY ? axis->form.terms[0].coefficient : 1);
}
