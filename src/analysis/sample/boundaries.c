#include "analysis/sample/boundaries.h"

#include "base/map.h"

/* Repeats are looked for until this much work has gone into it. */
enum { REPEAT_STEPS = 1 << 22 };

struct lister {
    struct sample_space *space;
    struct arena *arena;
    struct boundary *boundaries;
    size_t count;
    struct arena scratch;
    int64_t *values; /* NULL if there can be no repeats */
    struct map seen;
    struct buffer key;
};

static void raise_to(struct sample_space *space, int64_t *values, size_t variable, int64_t size) {
    const int64_t high = size < space->ranges[variable].high ? size : space->ranges[variable].high;
    values[variable] =
        space->is_restricted ? domain_largest(&space->domain, values, variable, high) : high;
}

/* Puts the variables as near to one size as their ranges let them. Returns whether that fits. */
static bool level(const struct boundary *boundary, struct sample_space *space, int64_t *values,
                  int64_t size) {
    const struct variables variables = boundary->variables;
    for (size_t i = 0; i < variables.count; i++) {
        const size_t variable = variables.items[i];
        const struct interval range = space->ranges[variable];
        const int64_t held = size < range.low ? range.low : size > range.high ? range.high : size;
        if (variable != boundary->variable) {
            values[variable] = domain_floor(&space->domain, variable, held);
        }
    }
    bool fits = true;
    for (size_t i = 0; fits && i < variables.count; i++) {
        fits = domain_allows(&space->domain, values, variables.items[i]);
    }
    return fits;
}

static void raise_together(const struct boundary *boundary, struct sample_space *space,
                           int64_t *values) {
    if (space->is_restricted) {
        int64_t low = 0;
        for (int64_t high = INT64_MAX, trial = high; low < high; trial = high - (high - low) / 2) {
            if (level(boundary, space, values, trial)) {
                low = trial;
            } else {
                high = trial - 1;
            }
        }
        level(boundary, space, values, low);
    }
    for (size_t i = 0; i < boundary->variables.count; i++) {
        if (boundary->variables.items[i] != boundary->variable) {
            raise_to(space, values, boundary->variables.items[i], INT64_MAX);
        }
    }
}

void boundary_place(const struct boundary *boundary, struct sample_space *space, int64_t *values) {
    if (boundary->kind == BOUNDARY_TOGETHER) {
        raise_together(boundary, space, values);
    } else if (boundary->kind == BOUNDARY_OPT) {
        for (size_t i = 0; i < space->spec->dim_count; i++) {
            if (space->spec->dims[i].has_opt) {
                raise_to(space, values, i, space->spec->dims[i].opt);
            }
        }
    } else {
        sample_space_lift(space, values, boundary->variables);
        raise_to(space, values, boundary->variable, boundary->size);
    }
}

static bool is_repeat(struct lister *lister, const struct boundary *boundary) {
    struct sample_space *space = lister->space;
    if (!lister->values || space->domain.steps > REPEAT_STEPS) {
        return false;
    }
    space->domain.steps += space->variable_count;
    sample_space_lowest(space, lister->values);
    boundary_place(boundary, space, lister->values);
    buffer_truncate(&lister->key, 0);
    for (size_t i = 0; i < space->varying_count; i++) {
        buffer_integer(&lister->key, lister->values[space->varying[i]]);
        buffer_char(&lister->key, ' ');
    }
    const char *key = arena_string(&lister->scratch, buffer_text(&lister->key));
    return key && map_add(&lister->seen, &lister->scratch, key, key);
}

static void add(struct lister *lister, struct boundary boundary) {
    if (is_repeat(lister, &boundary)) {
        return;
    }
    struct boundary *grown =
        arena_grow(lister->arena, lister->boundaries, lister->count, sizeof *grown);
    if (grown) {
        grown[lister->count++] = boundary;
        lister->boundaries = grown;
    }
}

static void add_alone(struct lister *lister, size_t variable, int64_t size) {
    add(lister, (struct boundary){.kind = BOUNDARY_ALONE, .variable = variable, .size = size});
}

static void add_together(struct lister *lister, struct variables variables, size_t left_out) {
    add(lister, (struct boundary){BOUNDARY_TOGETHER, left_out, 0, variables});
}

/* All at min and all at max; then each variable alone at its max, and alone at its min. With fewer
 * than three variables, the later of these would repeat the earlier. */
static void list_corners(struct lister *lister) {
    const struct variables all = {lister->space->varying, lister->space->varying_count};
    add_together(lister, (struct variables){0}, SIZE_MAX);
    if (all.count) {
        add_together(lister, all, SIZE_MAX);
    }
    for (size_t i = 0; i < (all.count < 3 ? all.count / 2 : all.count); i++) {
        add_alone(lister, all.items[i], INT64_MAX);
        add_together(lister, all, all.items[i]);
    }
}

/* The corners have each root at its largest with the others lowest. */
static void list_edges(struct lister *lister, const struct constraint *constraint) {
    const struct variables roots = roots_of_constraint(constraint, lister->arena);
    bool has_zero = false;
    for (size_t i = 0; i < roots.count; i++) {
        has_zero |= lister->space->ranges[roots.items[i]].low == 0;
    }
    for (size_t i = 0; has_zero && i < roots.count; i++) {
        add(lister, (struct boundary){BOUNDARY_OVER_ZEROS, roots.items[i], INT64_MAX, roots});
    }
    add_together(lister, roots, SIZE_MAX);
}

static void list_stated_sizes(struct lister *lister, size_t root) {
    const struct dim *dim = &lister->space->spec->dims[root];
    const int64_t high = lister->space->ranges[root].high;
    if (dim->has_opt && dim->opt <= high) {
        add_alone(lister, root, dim->opt);
    }
    for (size_t i = 1; i < dim->value_count && dim->values[i] < high; i++) {
        add_alone(lister, root, dim->values[i]);
    }
}

struct boundary *list_boundaries(struct sample_space *space, struct arena *arena, size_t *count) {
    const dynshape_spec *spec = space->spec;
    struct lister lister = {.space = space, .arena = arena};
    bool has_opt = false;
    for (size_t i = 0; !space->text && i < spec->dim_count; i++) {
        has_opt |= spec->dims[i].has_opt;
    }
    if (has_opt || space->is_restricted) {
        lister.values = ARENA_ARRAY(&lister.scratch, int64_t, space->variable_count);
    }
    list_corners(&lister);
    if (has_opt) {
        add(&lister, (struct boundary){.kind = BOUNDARY_OPT});
    }
    for (size_t i = 0; i < space->varying_count && space->varying[i] < spec->dim_count; i++) {
        list_stated_sizes(&lister, space->varying[i]);
    }
    for (size_t i = 0; i < spec->constraint_count; i++) {
        list_edges(&lister, &spec->constraints[i]);
    }
    arena->failed |= lister.scratch.failed || lister.key.failed;
    arena_free(&lister.scratch);
    buffer_free(&lister.key);
    *count = lister.count;
    return lister.boundaries;
}
