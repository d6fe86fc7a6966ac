/* Compares two specs, and says in words what changed. */
#include "analysis/diff/outputs.h"
#include "analysis/diff/structure.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const dynshape_axis *axis_on(const struct shared_axis *axis, enum side side) {
    return &axis->leaves[side]->axes[axis->index];
}

/* Uses the names of whichever spec has them. */
static const dynshape_node *leaf_of(const struct differ *differ, const struct shared_axis *axis) {
    return axis
        ->leaves[differ->specs[SIDE_NEW]->tree->kind == DYNSHAPE_NODE_DICT ? SIDE_NEW : SIDE_OLD];
}

static struct quoted name_of(const struct differ *differ, const struct shared_axis *axis) {
    return axis_path(leaf_of(differ, axis), axis->index);
}

struct description {
    char text[2 * QUOTE_BYTES + 40];
};

/* How many sizes `values` leave to the axis; 0 if it has no such root to itself. */
static size_t listed_size_count(const dynshape_spec *spec, const dynshape_axis *axis) {
    return axis->form.count == 1 ? spec->dims[axis->form.terms[0].dim].value_count : 0;
}

/* "3", "16*h (32..512)", "side (3 sizes in 224..512)" or a hint. */
static struct description describe(const struct differ *differ, const struct shared_axis *shared,
                                   enum side side) {
    const dynshape_axis *axis = axis_on(shared, side);
    struct description result;
    if (axis->kind == DYNSHAPE_AXIS_SIZE) {
        (void)snprintf(result.text, sizeof result.text, "%" PRId64, axis->form.constant);
    } else if (axis->kind == DYNSHAPE_AXIS_EXPRESSION) {
        const size_t count = listed_size_count(differ->specs[side], axis);
        char listed[sizeof "18446744073709551615 sizes in "] = "";
        if (count) {
            (void)snprintf(listed, sizeof listed, "%zu sizes in ", count);
        }
        (void)snprintf(result.text, sizeof result.text, "%s (%s%s)", escaped(axis->text).text,
                       listed, range_text(dynshape_axis_range(differ->specs[side], axis)).text);
    } else {
        (void)snprintf(result.text, sizeof result.text, "%s", axis->text);
    }
    return result;
}

/* `consequence` may be empty. */
static void add_axis_change(struct differ *differ, dynshape_verdict verdict,
                            struct shared_axis *axis, const char *consequence) {
    axis->is_described = true;
    add_change(differ, verdict, leaf_of(differ, axis), "%s was %s and is now %s%s%s",
               name_of(differ, axis).text, describe(differ, axis, SIDE_OLD).text,
               describe(differ, axis, SIDE_NEW).text, *consequence ? ": " : "", consequence);
}

/* `side` is that of the spec which accepts the escaping size. */
static struct description consequence_of(const struct differ *differ, const struct escape *escape,
                                         enum side side) {
    struct description result;
    const bool is_lost = side == SIDE_OLD;
    if (escape->kind == ESCAPE_RELATION) {
        const bool is_sum = axis_on(escape->axis, is_lost ? SIDE_NEW : SIDE_OLD)->form.count > 1;
        (void)snprintf(result.text, sizeof result.text, "it is %s to %s%s",
                       is_lost ? "tied in a new way" : "no longer tied as it was",
                       name_of(differ, escape->anchor).text, is_sum ? " and others" : "");
    } else {
        (void)snprintf(result.text, sizeof result.text, "it %s %" PRId64,
                       is_lost ? "no longer takes" : "now also takes", escape->size);
    }
    return result;
}

static void add_unsettled(struct differ *differ, const struct escape *escape) {
    if (escape->constraint) {
        add_change(differ, DYNSHAPE_UNDECIDED, leaf_of(differ, escape->axis),
                   "the constraint %s may refuse inputs that the old spec accepted: the search "
                   "found none, but reached its limit",
                   escaped(escape->constraint->text).text);
    } else {
        add_axis_change(differ, DYNSHAPE_UNDECIDED, escape->axis,
                        "the search for a size that it no longer takes reached its limit");
    }
}

static void add_loss(void *context, const struct escape *escape) {
    struct differ *differ = context;
    if (escape->is_unsettled) {
        add_unsettled(differ, escape);
    } else if (escape->constraint) {
        add_change(differ, witness_break(differ), leaf_of(differ, escape->axis),
                   "the constraint %s refuses inputs that the old spec accepted",
                   escaped(escape->constraint->text).text);
    } else {
        add_axis_change(differ, witness_break(differ), escape->axis,
                        consequence_of(differ, escape, SIDE_OLD).text);
    }
}

static void add_gain(void *context, const struct escape *escape) {
    struct differ *differ = context;
    if (escape->is_unsettled) {
        return; /* a gain has no part in the verdict */
    }
    if (escape->constraint) {
        add_change(differ, DYNSHAPE_COMPATIBLE, leaf_of(differ, escape->axis),
                   "inputs may now go past the old constraint %s",
                   escaped(escape->constraint->text).text);
    } else if (!escape->axis->is_described) {
        add_axis_change(differ, DYNSHAPE_COMPATIBLE, escape->axis,
                        consequence_of(differ, escape, SIDE_NEW).text);
    }
}

static bool are_same_hint(const dynshape_axis *a, const dynshape_axis *b) {
    return !axis_has_form(a) && (a->kind == b->kind || (axis_is_static(a) && axis_is_static(b))) &&
           a->bounds.low == b->bounds.low && a->bounds.high == b->bounds.high &&
           a->has_max == b->has_max;
}

static void compare_hints(struct differ *differ, struct shared_axis *axis) {
    const dynshape_axis *old = axis_on(axis, SIDE_OLD);
    const dynshape_axis *new = axis_on(axis, SIDE_NEW);
    const bool was_dynamic = old->kind == DYNSHAPE_AXIS_DYNAMIC;
    if (axis->is_described || (axis_has_form(old) && axis_has_form(new)) ||
        are_same_hint(old, new)) {
        return;
    }
    if (axis_is_static(new) && (was_dynamic || old->kind == DYNSHAPE_AXIS_EXPRESSION)) {
        add_axis_change(differ, DYNSHAPE_BREAKING, axis, "it takes only the size of the example");
    } else if (was_dynamic && axis_has_form(new)) {
        add_axis_change(differ, DYNSHAPE_COMPATIBLE, axis, "");
    } else {
        add_axis_change(differ, DYNSHAPE_UNDECIDED, axis, "only the model knows what it takes");
    }
}

static void compare(struct differ *differ) {
    const dynshape_spec *old = differ->specs[SIDE_OLD];
    const dynshape_spec *new = differ->specs[SIDE_NEW];
    struct arena *scratch = &differ->scratch;
    struct region new_region;
    if (!region_of(&differ->old_region, old, true, scratch) ||
        !region_of(&new_region, new, false, scratch)) {
        return;
    }
    if ((spec_restricts_roots(old) || spec_restricts_roots(new)) &&
        (!region_restrict(&differ->old_region, scratch) ||
         !region_restrict(&new_region, scratch))) {
        return;
    }
    compare_structure(differ, old->tree, new->tree);
    find_escapes(&differ->old_region, SIDE_OLD, new, differ->axes, differ->axis_count, scratch,
                 add_loss, differ);
    for (size_t i = 0; i < differ->axis_count; i++) {
        compare_hints(differ, &differ->axes[i]);
    }
    find_escapes(&new_region, SIDE_NEW, old, differ->axes, differ->axis_count, scratch, add_gain,
                 differ);
    compare_outputs(differ);
}

dynshape_status dynshape_diff(const dynshape_spec *old_spec, const dynshape_spec *new_spec,
                              dynshape_difference **difference) {
    if (difference) {
        *difference = NULL;
    }
    if (!old_spec || !new_spec || !difference) {
        return DYNSHAPE_MISUSE;
    }
    dynshape_difference *result = calloc(1, sizeof *result);
    if (!result) {
        return DYNSHAPE_NO_MEMORY;
    }
    struct differ differ = {.difference = result, .specs = {old_spec, new_spec}};
    compare(&differ);
    const bool failed = differ.scratch.failed || differ.text.failed || result->arena.failed ||
                        result->counterexample.failed;
    arena_free(&differ.scratch);
    buffer_free(&differ.text);
    if (failed) {
        dynshape_difference_free(result);
        return DYNSHAPE_NO_MEMORY;
    }
    *difference = result;
    return DYNSHAPE_OK;
}
