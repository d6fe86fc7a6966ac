/* Fixes are equations, so their order does not matter: each replaces one root by a multiple of
 * another, as in union-find. Ranges are settled afterwards, on the roots that remain. */
#include "analysis/refine_solve.h"

#include "analysis/refine_ranges.h"
#include "base/suggest.h"
#include "base/text.h"

enum { MOST_SUGGESTIONS = 16 }; /* each looks at every dim */

static struct refined_dim *add_dim(struct refinement *refinement, const char *name,
                                   dynshape_range range) {
    struct refined_dim *dim = &refinement->dims[refinement->dim_count++];
    *dim = (struct refined_dim){.name = name, .value = {dim, 1, 0}, .range = range};
    map_add(&refinement->names, refinement->arena, name, dim);
    return dim;
}

static void declare_dims(struct refinement *refinement) {
    const dynshape_spec *spec = refinement->spec;
    for (size_t i = 0; i < spec->dim_count; i++) {
        add_dim(refinement, spec->dims[i].name, dynshape_dim_range(spec, i));
    }
    for (size_t i = 0; i < refinement->fixes.count; i++) {
        const struct fix *fix = &refinement->fixes.items[i];
        if (fix->is_range && !dim_of_side(refinement, &fix->left)) {
            add_dim(refinement, fix->left.name, (dynshape_range){0, DYNSHAPE_UNBOUNDED})->is_new =
                true;
        }
    }
    for (size_t i = 0; i < refinement->fixes.count; i++) {
        struct refined_dim *dim = dim_of_side(refinement, &refinement->fixes.items[i].right);
        if (dim) {
            dim->is_needed = true;
        }
    }
}

/* A Dim(...) of a new name is a new root only if another fix builds on it. */
static bool check_name(struct refinement *refinement, const struct fix *fix,
                       const struct fix_side *side) {
    const struct refined_dim *dim = dim_of_side(refinement, side);
    if (!side->name || (dim && (!dim->is_new || dim->is_needed))) {
        return true;
    }
    struct reporter *reporter = refinement->reporter;
    struct suggestion near = suggest_for(side->name, strlen(side->name));
    for (size_t i = 0; reporter->errors < MOST_SUGGESTIONS && i < refinement->spec->dim_count;
         i++) {
        suggest_consider(&near, refinement->spec->dims[i].name);
    }
    report(reporter, RULE_BAD_FIX, fix->place, "the spec has no dim %s", quote(side->name).text);
    if (near.best) {
        report_help(reporter, "it has %s; was the export made with another spec?",
                    quote(near.best).text);
    } else {
        report_help(reporter, "the log is from another spec, or this one is refined already");
    }
    return false;
}

/* Solves `side` = `other` for the root of `side`, if that can be done in whole numbers. */
static bool eliminate(const struct fix *fix, struct relation side, struct relation other) {
    if (!side.dim || !relation_scale(&other, 1, -side.b) || other.a % side.a || other.b % side.a) {
        return false;
    }
    side.dim->value = (struct relation){other.dim, other.a / side.a, other.b / side.a};
    side.dim->fix = fix;
    return true;
}

static void warn_if_specialized(struct refinement *refinement, const struct fix *fix) {
    struct refined_dim *dim = dim_of_side(refinement, &fix->left);
    if (!fix->right.name && shorten_chain(refinement, dim) && !dim->value.dim &&
        (dim->value.b == 0 || dim->value.b == 1)) {
        report(refinement->reporter, RULE_SPECIALIZING_FIX, fix->place,
               "this pins %s at %d, which may be only its size in the example",
               quote(dim->name).text, (int)dim->value.b);
        report_help(
            refinement->reporter,
            "to keep it dynamic, export the old spec with an example where it is 2 or more");
    }
}

static void apply_equation(struct refinement *refinement, const struct fix *fix) {
    struct relation left;
    struct relation right;
    if (!resolve_side(refinement, fix, &fix->left, &left) ||
        !resolve_side(refinement, fix, &fix->right, &right)) {
        return;
    }
    if (right.dim == dim_of_side(refinement, &fix->left)) {
        refuse_fix(refinement, fix, "closes a cycle: it defines a dim by itself");
    } else if (left.dim == right.dim) {
        if (left.a != right.a || left.b != right.b) {
            refuse_fix(refinement, fix, "contradicts an earlier one");
        }
    } else if (eliminate(fix, left, right) || eliminate(fix, right, left)) {
        warn_if_specialized(refinement, fix);
    } else {
        refuse_fix(refinement, fix, "does not make one dim a whole size or a multiple of another");
    }
}

static void shorten_all_chains(struct refinement *refinement) {
    for (size_t i = 0; i < refinement->dim_count && is_well(refinement); i++) {
        shorten_chain(refinement, &refinement->dims[i]);
    }
}

bool solve_fixes(struct refinement *refinement) {
    /* Both count things in memory, so the sum fits. */
    const size_t most = refinement->spec->dim_count + refinement->fixes.count;
    refinement->dims = ARENA_ARRAY(refinement->arena, struct refined_dim, most);
    refinement->chain = ARENA_ARRAY(refinement->arena, struct refined_dim *, most);
    if (!refinement->dims || !refinement->chain ||
        !map_reserve(&refinement->names, refinement->arena, most)) {
        return false;
    }
    declare_dims(refinement);
    for (size_t i = 0; i < refinement->fixes.count; i++) {
        const struct fix *fix = &refinement->fixes.items[i];
        if (check_name(refinement, fix, &fix->left)) {
            check_name(refinement, fix, &fix->right);
        }
    }
    for (size_t i = 0; i < refinement->fixes.count && is_well(refinement); i++) {
        if (!refinement->fixes.items[i].is_range) {
            apply_equation(refinement, &refinement->fixes.items[i]);
        }
    }
    shorten_all_chains(refinement);
    settle_ranges(refinement);
    shorten_all_chains(refinement);
    return is_well(refinement);
}
