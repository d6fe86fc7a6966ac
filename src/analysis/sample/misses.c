#include "analysis/sample/misses.h"

#include "analysis/domain/search.h"

/* For the search past one constraint, and past all of them. */
enum { SEARCH_STEPS = 1 << 20, ALL_SEARCH_STEPS = 1 << 26 };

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
        add(lister, (struct miss){.kind = axis->form.count ? MISS_BROKEN_SUM : MISS_WRONG_SIZE,
                                  .node = leaf,
                                  .axis = index});
        return;
    }
    /* A size lies in 0..INT64_MAX, so an end there cannot be stepped over. */
    const struct interval range = axis_sizes(lister->spec, axis);
    if (range.low > 0 && (is_hint || is_first_for_root(lister, axis, MISS_BELOW_MIN))) {
        add(lister, (struct miss){.kind = MISS_BELOW_MIN, .node = leaf, .axis = index});
    }
    if (range.high != NO_UPPER_BOUND &&
        (is_hint || is_first_for_root(lister, axis, MISS_ABOVE_MAX))) {
        add(lister, (struct miss){.kind = MISS_ABOVE_MAX, .node = leaf, .axis = index});
    }
    if (is_hint) {
        return;
    }
    if (axis->form.terms[0].coefficient > 1 &&
        is_first_for_root(lister, axis, MISS_BETWEEN_MULTIPLES)) {
        add(lister, (struct miss){.kind = MISS_BETWEEN_MULTIPLES, .node = leaf, .axis = index});
    }
    /* The first axis binds the root, and each later one can disagree with it. */
    if (!is_first_for_root(lister, axis, MISS_BROKEN_EQUALITY)) {
        add(lister, (struct miss){.kind = MISS_BROKEN_EQUALITY, .node = leaf, .axis = index});
    }
}

static void list_for_leaf(struct lister *lister, const dynshape_node *leaf) {
    for (size_t i = 0; i < leaf->count; i++) {
        list_for_axis(lister, leaf, i);
    }
    if (leaf->kind == DYNSHAPE_NODE_TENSOR) {
        add(lister, (struct miss){.kind = MISS_EXTRA_AXIS, .node = leaf, .axis = 0});
        if (leaf->count) {
            add(lister, (struct miss){.kind = MISS_MISSING_AXIS, .node = leaf, .axis = 0});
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
        add(lister,
            (struct miss){.kind = MISS_MISSING_ARGUMENT, .node = top->children[i], .axis = 0});
    }
    if (top->count == 0) {
        add(lister, (struct miss){.kind = MISS_EXTRA_ARGUMENT, .node = top, .axis = 0});
    }
}

static void add_at_point(struct lister *lister, enum miss_kind kind, struct variables roots,
                         const int64_t *point, struct arena *arena) {
    int64_t *sizes = ARENA_ARRAY(arena, int64_t, roots.count);
    for (size_t i = 0; sizes && i < roots.count; i++) {
        sizes[i] = point[roots.items[i]];
    }
    add(lister, (struct miss){.kind = kind, .roots = roots, .sizes = sizes});
}

/* The first gap is the one that constraints are most likely to allow. */
static void list_between_values(struct lister *lister, struct domain_search *search, size_t root,
                                struct arena *arena) {
    const struct dim *dim = &lister->spec->dims[root];
    size_t next = 1;
    while (next < dim->value_count && dim->values[next] == dim->values[next - 1] + 1) {
        next++;
    }
    if (next >= dim->value_count || !lister->kinds_of_root[root]) {
        return;
    }
    search->point[root] = dim->values[next - 1] + 1;
    if (domain_allows(search->domain, search->point, root)) {
        struct variables roots = {0};
        variables_add(&roots, root, arena);
        add_at_point(lister, MISS_BETWEEN_VALUES, roots, search->point, arena);
    }
    search->point[root] = dim->range.low;
}

static bool may_break(const void *constraint, const int64_t *low, const int64_t *high) {
    (void)low;
    return !constraint_holds(constraint, high);
}

/* A constraint that the rest of the spec implies cannot be broken alone, and has no miss. */
static void list_past_constraint(struct lister *lister, struct domain_search *search,
                                 const struct constraint *constraint, struct arena *arena) {
    const struct goal goal = {roots_of_constraint(constraint, arena), may_break, constraint};
    const uint64_t steps = search->domain->steps < ALL_SEARCH_STEPS ? SEARCH_STEPS : 0;
    search->domain->waived = constraint;
    if (domain_search_find(search, &goal, steps) == ANSWER_SOMETIMES) {
        add_at_point(lister, MISS_PAST_CONSTRAINT, goal.variables, search->point, arena);
    }
    search->domain->waived = NULL;
    domain_search_reset(search, &goal);
}

static void list_for_restrictions(struct lister *lister, struct domain *domain,
                                  struct arena *arena) {
    const dynshape_spec *spec = lister->spec;
    struct interval *ranges = ARENA_ARRAY(&lister->scratch, struct interval, spec->dim_count);
    int64_t *point = ARENA_ARRAY(&lister->scratch, int64_t, spec->dim_count);
    struct domain_search search;
    if (!ranges || !point) {
        return;
    }
    for (size_t i = 0; i < spec->dim_count; i++) {
        ranges[i] = spec->dims[i].range;
    }
    if (!domain_search_start(&search, domain, ranges, point, spec->dim_count, &lister->scratch)) {
        return;
    }
    for (size_t i = 0; i < spec->dim_count; i++) {
        list_between_values(lister, &search, i, arena);
    }
    for (size_t i = 0; i < spec->constraint_count; i++) {
        list_past_constraint(lister, &search, &spec->constraints[i], arena);
    }
}

struct miss *list_misses(struct sample_space *space, struct arena *arena, size_t *count) {
    struct lister lister = {.spec = space->spec};
    lister.kinds_of_root = ARENA_ARRAY(&lister.scratch, unsigned, space->spec->dim_count);
    if (lister.kinds_of_root && !space->text) {
        list_for_tree(&lister, space);
        if (space->is_restricted) {
            list_for_restrictions(&lister, &space->domain, arena);
        }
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
    /* Its sizes keep to the other limits only where the rest of their roots are lowest. */
    for (size_t i = 0; miss->roots.count && i < space->spec->dim_count; i++) {
        values[i] = domain_limit_count(&space->domain, i) ? space->ranges[i].low : values[i];
    }
    for (size_t i = 0; i < miss->roots.count; i++) {
        values[miss->roots.items[i]] = miss->sizes[i];
    }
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
    if (miss->kind >= MISS_BETWEEN_VALUES) {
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
