#include "analysis/refine/refinement.h"

#include "base/checked.h"
#include "base/quote.h"

void refuse_suggestion(struct refinement *refinement, const struct torch_suggestion *suggestion,
                       const char *cause) {
    report(refinement->reporter, RULE_BAD_FIX, suggestion->place, "the fix %s %s",
           quote(suggestion->text).text, cause);
    report_help(refinement->reporter, "pass the log of one export, made with this spec");
}

bool relation_scale(struct relation *value, int64_t a, int64_t b) {
    struct relation scaled = *value;
    if (!multiply_int64(value->scale, a, &scaled.scale) ||
        !multiply_int64(value->offset, a, &scaled.offset) ||
        !add_int64(scaled.offset, b, &scaled.offset) || scaled.offset == INT64_MIN) {
        return false;
    }
    *value = scaled;
    return true;
}

struct refined_dim *dim_of_side(const struct refinement *refinement,
                                const struct suggestion_side *side) {
    return side->name ? map_get(&refinement->names, side->name) : NULL;
}

bool shorten_chain(struct refinement *refinement, struct refined_dim *dim) {
    size_t count = 0;
    for (; dim && !is_root(dim); dim = dim->value.dim) {
        refinement->chain[count++] = dim;
    }
    while (count) {
        struct refined_dim *link = refinement->chain[--count];
        if (link->value.dim) {
            struct relation value = link->value.dim->value;
            if (!relation_scale(&value, link->value.scale, link->value.offset)) {
                refuse_suggestion(refinement, link->changed_by,
                                  "overflows 64 bits together with the others");
                return false;
            }
            link->value = value;
        }
    }
    return true;
}

bool resolve_side(struct refinement *refinement, const struct torch_suggestion *suggestion,
                  const struct suggestion_side *side, struct relation *value) {
    struct refined_dim *dim = dim_of_side(refinement, side);
    if (!shorten_chain(refinement, dim)) {
        return false;
    }
    *value = dim ? dim->value : (struct relation){0};
    if (!relation_scale(value, side->scale, side->offset)) {
        refuse_suggestion(refinement, suggestion, "overflows 64 bits together with the others");
        return false;
    }
    return true;
}
