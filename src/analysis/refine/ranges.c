#include "analysis/refine/ranges.h"

#include "analysis/refine/limits.h"

/* Narrows a root so that `value` is at least `min`. */
static void require_min(struct relation value, int64_t min,
                        const struct torch_suggestion *suggestion) {
    const struct interval sizes = {min, NO_UPPER_BOUND};
    const int64_t least = interval_preimage(sizes, value.scale, value.offset).low;
    if (least > value.dim->range.low) {
        value.dim->range.low = least;
        value.dim->changed_by = suggestion;
    }
}

/* The same for at most `max`. Returns false if it never is. A max of 2^63-1 is a bound here, which
 * a preimage would take for none. */
static bool require_max(struct relation value, int64_t max,
                        const struct torch_suggestion *suggestion) {
    struct refined_dim *root = value.dim;
    const struct affine form = {&(dynshape_term){value.scale, 0}, 1, value.offset};
    struct affine_solution most;
    if (affine_solve(&form, max, &most) && (!root->has_max || most.root < root->range.high)) {
        root->range.high = most.root;
        root->has_max = true;
        root->changed_by = suggestion;
    }
    return max >= value.offset;
}

/* A bound that a suggestion gives a root takes the place of the spec's, even if it is wider. */
static void forget_replaced_bounds(struct refinement *refinement,
                                   const struct torch_suggestion *suggestion) {
    struct refined_dim *dim = dim_of_side(refinement, &suggestion->left);
    if (!is_root(dim)) {
        return;
    }
    dim->changed_by = suggestion;
    if (suggestion->range.low != NO_LOWER_BOUND) {
        dim->is_min_replaced = true;
        dim->range.low = 0;
    }
    if (suggestion->range.high != NO_UPPER_BOUND) {
        dim->is_max_replaced = true;
        dim->has_max = false;
        dim->range.high = NO_UPPER_BOUND;
    }
}

static void apply_range(struct refinement *refinement, const struct torch_suggestion *suggestion) {
    struct relation value;
    if (!resolve_side(refinement, suggestion, &suggestion->left, &value)) {
        return;
    }
    const bool has_max = suggestion->range.high != NO_UPPER_BOUND;
    if (value.dim) {
        require_min(value, suggestion->range.low, suggestion);
    }
    if (value.dim ? has_max && !require_max(value, suggestion->range.high, suggestion)
                  : !interval_holds(suggestion->range, value.offset)) {
        refuse_suggestion(refinement, suggestion,
                          "allows none of the sizes that the other fixes leave the dim");
    }
}

/* A new root takes the bounds that its suggestion omits from the dims that it replaces. */
static void inherit_bounds(struct refinement *refinement, const struct refined_dim *dim) {
    const struct refined_dim *root = dim->value.dim;
    if (!root || !root->is_new) {
        return;
    }
    if (!root->is_min_replaced) {
        require_min(dim->value, dim->range.low, root->changed_by);
    }
    if (!root->is_max_replaced && dim->has_max &&
        !require_max(dim->value, dim->range.high, root->changed_by)) {
        refuse_suggestion(refinement, dim->changed_by,
                          "makes the dim larger than its max in the spec");
    }
}

/* "b = a - 1" rules out a = 0, though PyTorch, which reasons from 2 up, does not say so. */
static void rule_out_negative_size(const struct refinement *refinement, const struct affine *form) {
    struct relation total = {NULL, 0, form->constant};
    const struct torch_suggestion *suggestion = NULL;
    for (size_t i = 0; i < form->count; i++) {
        const struct refined_dim *dim = &refinement->dims[form->terms[i].dim];
        struct relation term = dim->value;
        if ((term.dim && total.dim && term.dim != total.dim) ||
            !relation_scale(&term, form->terms[i].coefficient, total.offset) ||
            !add_int64(total.scale, term.scale, &total.scale)) {
            return;
        }
        total = (struct relation){term.dim ? term.dim : total.dim, total.scale, term.offset};
        suggestion = dim->changed_by ? dim->changed_by : suggestion;
    }
    if (total.dim && suggestion) {
        require_min(total, 0, suggestion);
    }
}

static void settle_range(struct refinement *refinement, struct refined_dim *root) {
    if (root->has_max && root->range.low == root->range.high) {
        root->value = (struct relation){.offset = root->range.low};
    } else if (interval_is_empty(root->range)) {
        report(refinement->reporter, RULE_BAD_FIX, root->changed_by->place,
               "the fix %s leaves %s no size: its range would be %s",
               quote(root->changed_by->text).text, quote(root->name).text,
               range_text(refined_range(root)).text);
        report_help(refinement->reporter, "a bound that a fix omits is kept from the spec, and "
                                          "all the fixes in the log apply together");
    }
}

void settle_ranges(struct refinement *refinement) {
    const dynshape_spec *spec = refinement->spec;
    for (size_t i = 0; i < refinement->suggestions.count && has_no_fault(refinement); i++) {
        if (refinement->suggestions.items[i].kind == SUGGESTION_RANGE) {
            forget_replaced_bounds(refinement, &refinement->suggestions.items[i]);
        }
    }
    for (size_t i = 0; i < refinement->suggestions.count && has_no_fault(refinement); i++) {
        const struct torch_suggestion *suggestion = &refinement->suggestions.items[i];
        const bool replaces_hint = suggestion->kind == SUGGESTION_ON_HINT && suggestion->left.name;
        if (suggestion->kind == SUGGESTION_RANGE || replaces_hint) {
            apply_range(refinement, suggestion);
        }
    }
    for (size_t i = 0; i < spec->dim_count && has_no_fault(refinement); i++) {
        inherit_bounds(refinement, &refinement->dims[i]);
    }
    for (size_t i = 0; i < spec->slot_count && has_no_fault(refinement); i++) {
        const dynshape_node *leaf = spec->slots[i];
        for (size_t j = 0; j < dynshape_node_axis_count(leaf); j++) {
            if (leaf->axes[j].kind == DYNSHAPE_AXIS_EXPRESSION) {
                rule_out_negative_size(refinement, &leaf->axes[j].form);
            }
        }
    }
    carry_values(refinement);
    for (size_t i = 0; i < refinement->dim_count && has_no_fault(refinement); i++) {
        if (is_root(&refinement->dims[i]) && refinement->dims[i].changed_by) {
            settle_range(refinement, &refinement->dims[i]);
        }
    }
}
