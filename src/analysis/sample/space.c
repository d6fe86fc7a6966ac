#include "analysis/sample/space.h"

#include "analysis/check/pairing.h"
#include "serde/load.h"
#include "serde/write_inputs.h"
#include "json/source.h"

/* How far above its minimum a range with no upper end is sampled. */
enum { UNBOUNDED_SPAN = 1024 };

struct planner {
    struct sample_space *space;
    const char *example_text;
    const struct slot_in_model *in_model; /* or NULL */
    struct reporter *reporter;
    struct arena *arena;
    struct arena scratch;
    const dynshape_node **given; /* for each slot, its node in the example or NULL */
    bool *is_used;               /* for each variable */
    int64_t *lowest;             /* likewise */
};

static struct interval closed_range(struct interval range, bool has_max) {
    return has_max ? range
                   : interval_add(interval_point(range.low), (struct interval){0, UNBOUNDED_SPAN});
}

/* Validation checks only the lower end of a form over an unbounded root, so the upper end may
 * overflow. Bounded roots get the room first, since their ends are the spec's own. */
static void narrow_to_fit(struct sample_space *space, const struct affine *form) {
    int64_t least = 0;
    /* In a restricted space, the domain keeps every axis within int64_t. */
    if (space->is_restricted || affine_is_root(form) || !form_min(space->spec, form, &least)) {
        return;
    }
    int64_t room = least < AFFINE_MAX ? AFFINE_MAX - least : 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < form->count; i++) {
            const dynshape_term *term = &form->terms[i];
            struct interval *range = &space->ranges[term->dim];
            if (space->spec->dims[term->dim].has_max != (pass == 0)) {
                continue;
            }
            if (range->high - range->low > room / term->coefficient) {
                range->high = range->low + room / term->coefficient;
            }
            room -= (range->high - range->low) * term->coefficient;
        }
    }
}

/* Unlike match_inputs, this also finds what a null of the spec stands for. */
static void find_given(struct planner *planner, const struct pairing *pairing,
                       const dynshape_node *expected, const dynshape_node *given) {
    if (!node_is_container(expected)) {
        planner->given[expected->slot] = given;
        return;
    }
    const dynshape_node **partners = pair_children(pairing, expected, given);
    for (size_t i = 0; partners && i < given->count; i++) {
        if (partners[i]) {
            find_given(planner, pairing, partners[i], given->children[i]);
        }
    }
}

/* A scalar is copied from the text, as the tree keeps no value for "sum" or true. */
static void write_given(void *context, struct buffer *out, const dynshape_node *leaf) {
    const struct planner *planner = context;
    if (node_is_scalar(leaf)) {
        const char *token = planner->example_text + offset_of_origin(leaf->origin);
        buffer_append(out, token, token_length(token));
        return;
    }
    buffer_char(out, '[');
    for (size_t i = 0; i < leaf->count; i++) {
        buffer_string(out, i ? ", " : "");
        buffer_integer(out, leaf->axes[i].form.constant);
    }
    buffer_char(out, ']');
}

static const char *keep_text(struct planner *planner, struct buffer *text) {
    const char *kept = arena_string(planner->arena, buffer_text(text));
    planner->reporter->out_of_memory |= text->failed;
    buffer_free(text);
    return kept;
}

static const char *given_text(struct planner *planner, const dynshape_node *given) {
    struct buffer text = {0};
    write_inputs(&text, given, write_given, planner);
    return keep_text(planner, &text);
}

static const char *list_of_nulls(struct planner *planner, size_t count) {
    struct buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_string(&text, i ? ", null" : "[null");
    }
    buffer_char(&text, ']');
    return keep_text(planner, &text);
}

static const int64_t *model_sizes(const struct planner *planner, const dynshape_node *leaf) {
    return planner->in_model ? planner->in_model[leaf->slot].sizes : NULL;
}

/* The JSON of a slot that has no axes to sample, or NULL. */
static const char *constant_text(struct planner *planner, const dynshape_node *leaf) {
    const dynshape_node *given = planner->given[leaf->slot];
    if (planner->in_model && !planner->in_model[leaf->slot].is_taken) {
        return "null";
    }
    if (leaf->kind == DYNSHAPE_NODE_NULL) {
        return given ? given_text(planner, given) : "null";
    }
    if (leaf->kind == DYNSHAPE_NODE_INTEGER && leaf->axes->kind == DYNSHAPE_AXIS_DYNAMIC) {
        return NULL;
    }
    if (given) {
        return given->kind == leaf->kind ? NULL : given_text(planner, given);
    }
    const bool is_nulls =
        leaf->kind == DYNSHAPE_NODE_TENSOR && leaf->count && tensor_is_all_null(leaf);
    return is_nulls && !model_sizes(planner, leaf) ? list_of_nulls(planner, leaf->count) : NULL;
}

static void report_unrecorded(struct reporter *reporter, const dynshape_node *leaf, size_t axis) {
    report(reporter, RULE_CANNOT_SAMPLE, at_axis(reporter, leaf, axis),
           "%s is %s, which records no size", axis_path(leaf, axis).text,
           escaped(leaf->axes[axis].text).text);
    report_help(reporter, "add --inputs FILE with an example to take it from, or write %s here",
                leaf->kind == DYNSHAPE_NODE_INTEGER ? "\"_DimHint.DYNAMIC\"" : "a size or a dim");
}

static void plan_axes(struct planner *planner, const dynshape_node *leaf) {
    struct sample_space *space = planner->space;
    const dynshape_node *given = planner->given[leaf->slot];
    const int64_t *fixed = model_sizes(planner, leaf);
    bool is_reported = false;
    for (size_t i = 0; i < leaf->count; i++) {
        const dynshape_axis *axis = &leaf->axes[i];
        const size_t variable = space->slots[leaf->slot].first_variable + i;
        if (axis_has_form(axis)) {
            narrow_to_fit(space, &axis->form);
            for (size_t term = 0; term < axis->form.count; term++) {
                planner->is_used[axis->form.terms[term].dim] = true;
            }
        } else if (fixed && fixed[i] != OPEN_IN_MODEL) {
            space->ranges[variable] = interval_point(fixed[i]);
        } else if (axis->kind == DYNSHAPE_AXIS_DYNAMIC) {
            space->ranges[variable] = closed_range(axis->bounds, axis->has_max);
            planner->is_used[variable] = true;
        } else if (given) {
            const int64_t size = given->axes[i].form.constant;
            space->ranges[variable] = interval_point(size);
        } else if (!is_reported) {
            /* Once a tensor: one example mends all of its axes. */
            report_unrecorded(planner->reporter, leaf, i);
            is_reported = true;
        }
    }
}

/* A constraint bounds the root only if it grows with it, which a product with a 0 does not. */
static void extend_to_edge(struct sample_space *space, const struct constraint *constraint,
                           int64_t *values, size_t root) {
    const int64_t edge = domain_largest(&space->domain, values, root, INT64_MAX);
    const int64_t kept = values[root];
    const uint64_t total = constraint_total(constraint, values);
    values[root] = edge;
    if (constraint_total(constraint, values) > total && edge > space->ranges[root].high) {
        space->ranges[root].high = edge;
    }
    values[root] = kept;
}

/* An unbounded root goes on to its `opt`, and to the edge of a constraint that bounds it. */
static void extend_unbounded(struct planner *planner, int64_t *values) {
    struct sample_space *space = planner->space;
    const dynshape_spec *spec = space->spec;
    for (size_t i = 0; i < spec->constraint_count; i++) {
        const struct variables roots =
            roots_of_constraint(&spec->constraints[i], &planner->scratch);
        for (int pass = 0; pass < 2; pass++) {
            for (size_t j = 0; j < roots.count; j++) {
                const size_t root = roots.items[j];
                if (!spec->dims[root].has_max) {
                    extend_to_edge(space, &spec->constraints[i], values, root);
                }
            }
            sample_space_lift(space, values, roots);
        }
        for (size_t j = 0; j < roots.count; j++) {
            values[roots.items[j]] = space->ranges[roots.items[j]].low;
        }
    }
    for (size_t i = 0; i < spec->dim_count; i++) {
        if (spec->dims[i].has_opt && spec->dims[i].opt > space->ranges[i].high) {
            space->ranges[i].high = spec->dims[i].opt;
        }
    }
}

/* Each root's range ends where it can go with the others lowest. */
static void narrow_to_domain(struct sample_space *space, int64_t *values) {
    for (size_t i = 0; i < space->spec->dim_count; i++) {
        space->ranges[i].high = domain_largest(&space->domain, values, i, space->ranges[i].high);
    }
}

static void plan(struct planner *planner, const dynshape_inputs *example) {
    struct sample_space *space = planner->space;
    const dynshape_spec *spec = space->spec;
    if (example) {
        struct reporter silent;
        reporter_start(&silent, NULL, example->source);
        const struct pairing pairing = {
            .reporter = &silent, .scratch = &planner->scratch, .spec = spec};
        find_given(planner, &pairing, spec->tree, example->tree);
        planner->scratch.failed |= reporter_finish(&silent) == DYNSHAPE_NO_MEMORY;
    }
    for (size_t i = 0; i < spec->dim_count; i++) {
        space->ranges[i] = closed_range(spec->dims[i].range, spec->dims[i].has_max);
    }
    sample_space_lowest(space, planner->lowest);
    extend_unbounded(planner, planner->lowest);
    size_t variable = spec->dim_count;
    for (size_t i = 0; i < spec->slot_count && !planner->scratch.failed; i++) {
        space->slots[i] = (struct sample_slot){constant_text(planner, spec->slots[i]), variable};
        variable += spec->slots[i]->count;
        if (!space->slots[i].text && !planner->arena->failed) {
            plan_axes(planner, spec->slots[i]);
        }
    }
    if (space->is_restricted) {
        narrow_to_domain(space, planner->lowest);
    }
    for (size_t i = 0; i < space->variable_count; i++) {
        if (planner->is_used[i] && space->ranges[i].low < space->ranges[i].high) {
            space->varying[space->varying_count++] = i;
        }
    }
}

void sample_space_build(struct sample_space *space, const dynshape_spec *spec,
                        const dynshape_inputs *example, const struct slot_in_model *in_model,
                        struct reporter *reporter, struct arena *arena) {
    struct planner planner = {.space = space,
                              .example_text = example ? example->source.text : "",
                              .in_model = in_model,
                              .reporter = reporter,
                              .arena = arena};
    *space = (struct sample_space){.spec = spec, .is_restricted = spec_restricts_roots(spec)};
    if (!node_is_container(spec->tree)) {
        space->text = example ? given_text(&planner, example->tree) : "[]";
        return;
    }
    /* Every dim and axis is already in memory, so the count cannot overflow. */
    space->variable_count = spec->dim_count;
    for (size_t i = 0; i < spec->slot_count; i++) {
        space->variable_count += spec->slots[i]->count;
    }
    space->slots = ARENA_ARRAY(arena, struct sample_slot, spec->slot_count);
    space->ranges = ARENA_ARRAY(arena, struct interval, space->variable_count);
    space->varying = ARENA_ARRAY(arena, size_t, space->variable_count);
    planner.given = ARENA_ARRAY(&planner.scratch, const dynshape_node *, spec->slot_count);
    planner.is_used = ARENA_ARRAY(&planner.scratch, bool, space->variable_count);
    planner.lowest = ARENA_ARRAY(&planner.scratch, int64_t, space->variable_count);
    if (domain_of(&space->domain, spec, arena) && !planner.scratch.failed) {
        plan(&planner, example);
    }
    reporter->out_of_memory |= planner.scratch.failed;
    arena_free(&planner.scratch);
}

void sample_space_lowest(const struct sample_space *space, int64_t *values) {
    for (size_t i = 0; i < space->variable_count; i++) {
        values[i] = space->ranges[i].low;
    }
}

void sample_space_lift(struct sample_space *space, int64_t *values, struct variables roots) {
    for (size_t i = 0; i < roots.count; i++) {
        const size_t root = roots.items[i];
        if (values[root] == 0 && space->ranges[root].high > 0) {
            values[root] =
                domain_largest(&space->domain, values, root, domain_next(&space->domain, root, 0));
        }
    }
}

int64_t sample_size(const struct sample_space *space, const int64_t *values,
                    const dynshape_node *leaf, size_t axis) {
    if (!axis_has_form(&leaf->axes[axis])) {
        return values[space->slots[leaf->slot].first_variable + axis];
    }
    int64_t size = 0;
    return affine_evaluate(&leaf->axes[axis].form, values, &size) ? size : INT64_MAX;
}
