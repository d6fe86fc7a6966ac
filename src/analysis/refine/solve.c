/* Suggestions are equations, so their order does not matter: each replaces one root by a multiple
 * of another, as in union-find. Ranges are settled afterwards, on the roots that remain. */
#include "analysis/refine/solve.h"

#include "analysis/refine/hinted_axes.h"
#include "analysis/refine/ranges.h"
#include "base/suggest.h"
#include "base/text.h"

enum { MOST_SPELLING_SEARCHES = 16 }; /* each looks at every dim */

static struct refined_dim *add_dim(struct refinement *refinement, const char *name,
                                   struct interval range) {
    struct refined_dim *dim = &refinement->dims[refinement->dim_count++];
    *dim = (struct refined_dim){.name = name, .value = {dim, 1, 0}, .range = range};
    map_add(&refinement->names, refinement->arena, name, dim);
    return dim;
}

static void declare_dims(struct refinement *refinement) {
    const dynshape_spec *spec = refinement->spec;
    for (size_t i = 0; i < spec->dim_count; i++) {
        add_dim(refinement, spec->dims[i].name, spec->dims[i].range)->has_max =
            spec->dims[i].has_max;
    }
    for (size_t i = 0; i < refinement->suggestions.count; i++) {
        const struct torch_suggestion *suggestion = &refinement->suggestions.items[i];
        if (suggestion->kind == SUGGESTION_RANGE && !dim_of_side(refinement, &suggestion->left)) {
            add_dim(refinement, suggestion->left.name, EVERY_SIZE)->is_new = true;
        }
    }
    for (size_t i = 0; i < refinement->suggestions.count; i++) {
        const struct suggestion_side *right = &refinement->suggestions.items[i].right;
        struct refined_dim *dim = dim_of_side(refinement, right);
        if (dim) {
            dim->is_built_on = true;
            dim->largest_scale =
                right->scale > dim->largest_scale ? right->scale : dim->largest_scale;
        }
    }
}

/* Up to 2.3, PyTorch's "no max" is 2^63 - 2, and a new root gets that over its multiplier. */
static void omit_endless_max(const struct refinement *refinement,
                             struct torch_suggestion *suggestion) {
    const struct refined_dim *dim = dim_of_side(refinement, &suggestion->left);
    const int64_t scale = dim->is_new && dim->largest_scale ? dim->largest_scale : 1;
    if (suggestion->range.high > INT32_MAX && suggestion->range.high >= INT64_MAX / scale - 2) {
        suggestion->range.high = NO_UPPER_BOUND;
    }
}

/* A Dim(...) of a new name is a new root only if another suggestion builds on it. */
static bool check_name(struct refinement *refinement, const struct torch_suggestion *suggestion,
                       const struct suggestion_side *side) {
    const struct refined_dim *dim = dim_of_side(refinement, side);
    if (!side->name || (dim && (!dim->is_new || dim->is_built_on))) {
        return true;
    }
    struct reporter *reporter = refinement->reporter;
    struct suggestion near = suggest_for(side->name, strlen(side->name));
    for (size_t i = 0; reporter->errors < MOST_SPELLING_SEARCHES && i < refinement->spec->dim_count;
         i++) {
        suggest_consider(&near, refinement->spec->dims[i].name);
    }
    report(reporter, RULE_BAD_FIX, suggestion->place, "the spec has no dim %s",
           quote(side->name).text);
    if (near.best) {
        report_help(reporter, "it has %s; was the export made with another spec?",
                    quote(near.best).text);
    } else {
        report_help(reporter, "the log is from another spec, or this one is refined already");
    }
    return false;
}

/* Solves `side` = `other` for the root of `side`, if that can be done in whole numbers. */
static bool solve_for_root(const struct torch_suggestion *suggestion, struct relation side,
                           struct relation other) {
    if (!side.dim || !relation_scale(&other, 1, -side.offset) || other.scale % side.scale ||
        other.offset % side.scale) {
        return false;
    }
    side.dim->value =
        (struct relation){other.dim, other.scale / side.scale, other.offset / side.scale};
    side.dim->changed_by = suggestion;
    return true;
}

static void warn_if_pinned_at_0_or_1(struct refinement *refinement,
                                     const struct torch_suggestion *suggestion) {
    struct refined_dim *dim = dim_of_side(refinement, &suggestion->left);
    if (!suggestion->right.name && shorten_chain(refinement, dim) && !dim->value.dim &&
        (dim->value.offset == 0 || dim->value.offset == 1)) {
        report(refinement->reporter, RULE_SPECIALIZING_FIX, suggestion->place,
               "this pins %s at %d, which may be only its size in the example",
               quote(dim->name).text, (int)dim->value.offset);
        report_help(
            refinement->reporter,
            "to keep it dynamic, export the old spec with an example where it is 2 or more");
    }
}

static void apply_equation(struct refinement *refinement,
                           const struct torch_suggestion *suggestion) {
    struct relation left;
    struct relation right;
    if (!resolve_side(refinement, suggestion, &suggestion->left, &left) ||
        !resolve_side(refinement, suggestion, &suggestion->right, &right)) {
        return;
    }
    if (right.dim == dim_of_side(refinement, &suggestion->left)) {
        refuse_suggestion(refinement, suggestion, "closes a cycle: it defines a dim by itself");
    } else if (left.dim == right.dim) {
        if (left.scale != right.scale || left.offset != right.offset) {
            refuse_suggestion(refinement, suggestion, "contradicts an earlier one");
        }
    } else if (solve_for_root(suggestion, left, right) || solve_for_root(suggestion, right, left)) {
        warn_if_pinned_at_0_or_1(refinement, suggestion);
    } else {
        refuse_suggestion(refinement, suggestion, "cannot be solved for a dim in whole numbers");
    }
}

static void shorten_all_chains(struct refinement *refinement) {
    for (size_t i = 0; i < refinement->dim_count && has_no_fault(refinement); i++) {
        shorten_chain(refinement, &refinement->dims[i]);
    }
}

bool solve_suggestions(struct refinement *refinement) {
    /* Both count things in memory, so the sum fits. */
    const size_t most = refinement->spec->dim_count + refinement->suggestions.count;
    refinement->dims = ARENA_ARRAY(refinement->arena, struct refined_dim, most);
    refinement->chain = ARENA_ARRAY(refinement->arena, struct refined_dim *, most);
    refinement->hint_replacements = ARENA_ARRAY(refinement->arena, const struct torch_suggestion **,
                                                refinement->spec->slot_count);
    if (!refinement->dims || !refinement->chain || !refinement->hint_replacements ||
        !map_reserve(&refinement->names, refinement->arena, most)) {
        return false;
    }
    declare_dims(refinement);
    place_hint_suggestions(refinement);
    for (size_t i = 0; i < refinement->suggestions.count; i++) {
        struct torch_suggestion *suggestion = &refinement->suggestions.items[i];
        if (suggestion->kind == SUGGESTION_RANGE) {
            omit_endless_max(refinement, suggestion);
        }
        if (suggestion->kind != SUGGESTION_ON_HINT &&
            check_name(refinement, suggestion, &suggestion->left)) {
            check_name(refinement, suggestion, &suggestion->right);
        }
    }
    for (size_t i = 0; i < refinement->suggestions.count && has_no_fault(refinement); i++) {
        if (refinement->suggestions.items[i].kind == SUGGESTION_EQUATION) {
            apply_equation(refinement, &refinement->suggestions.items[i]);
        }
    }
    shorten_all_chains(refinement);
    settle_ranges(refinement);
    shorten_all_chains(refinement);
    return has_no_fault(refinement);
}
