#include "analysis/refine/ranges.h"

/* Narrows a root so that `value` is at least `min`, which is not negative. */
static void require_min(struct relation value, int64_t min,
                        const struct torch_suggestion *suggestion) {
    if (min <= value.offset) {
        return;
    }
    const uint64_t least = ((uint64_t)min - (uint64_t)value.offset - 1) / (uint64_t)value.scale + 1;
    if (least > (uint64_t)value.dim->range.min) {
        value.dim->range.min = least > INT64_MAX ? INT64_MAX : (int64_t)least;
        value.dim->changed_by = suggestion;
    }
}

/* The same for at most `max`. Returns false if it never is. */
static bool require_max(struct relation value, int64_t max,
                        const struct torch_suggestion *suggestion) {
    if (max < value.offset) {
        return false;
    }
    const uint64_t most = ((uint64_t)max - (uint64_t)value.offset) / (uint64_t)value.scale;
    dynshape_range *range = &value.dim->range;
    if (most <= INT64_MAX && (range->max == DYNSHAPE_UNBOUNDED || (int64_t)most < range->max)) {
        range->max = (int64_t)most;
        value.dim->changed_by = suggestion;
    }
    return true;
}

/* A bound that a suggestion gives a root takes the place of the spec's, even if it is wider. */
static void forget_replaced_bounds(struct refinement *refinement,
                                   const struct torch_suggestion *suggestion) {
    struct refined_dim *dim = dim_of_side(refinement, &suggestion->left);
    if (!is_root(dim)) {
        return;
    }
    dim->changed_by = suggestion;
    if (suggestion->min != BOUND_OMITTED) {
        dim->has_min = true;
        dim->range.min = 0;
    }
    if (suggestion->max != BOUND_OMITTED) {
        dim->has_max = true;
        dim->range.max = DYNSHAPE_UNBOUNDED;
    }
}

static void apply_range(struct refinement *refinement, const struct torch_suggestion *suggestion) {
    struct relation value;
    if (!resolve_side(refinement, suggestion, &suggestion->left, &value)) {
        return;
    }
    const bool has_max = suggestion->max != BOUND_OMITTED;
    if (value.dim && suggestion->min != BOUND_OMITTED) {
        require_min(value, suggestion->min, suggestion);
    }
    if (value.dim ? has_max && !require_max(value, suggestion->max, suggestion)
                  : value.offset < suggestion->min || (has_max && value.offset > suggestion->max)) {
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
    if (!root->has_min) {
        require_min(dim->value, dim->range.min, root->changed_by);
    }
    if (!root->has_max && dim->range.max != DYNSHAPE_UNBOUNDED &&
        !require_max(dim->value, dim->range.max, root->changed_by)) {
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
    if (root->range.min == root->range.max) {
        root->value = (struct relation){.offset = root->range.min};
    } else if (!range_holds(root->range, root->range.min)) {
        report(refinement->reporter, RULE_BAD_FIX, root->changed_by->place,
               "the fix %s leaves %s no size: its range would be %s",
               quote(root->changed_by->text).text, quote(root->name).text,
               range_text(root->range).text);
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
        if (refinement->suggestions.items[i].kind == SUGGESTION_RANGE) {
            apply_range(refinement, &refinement->suggestions.items[i]);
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
    for (size_t i = 0; i < refinement->dim_count && has_no_fault(refinement); i++) {
        if (is_root(&refinement->dims[i]) && refinement->dims[i].changed_by) {
            settle_range(refinement, &refinement->dims[i]);
        }
    }
}
