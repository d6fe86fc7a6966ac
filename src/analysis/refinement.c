#include "analysis/refinement.h"

#include "base/checked.h"
#include "base/quote.h"

void refuse_fix(struct refinement *refinement, const struct fix *fix, const char *cause) {
    report(refinement->reporter, RULE_BAD_FIX, fix->place, "the fix %s %s", quote(fix->text).text,
           cause);
    report_help(refinement->reporter, "pass the log of one export, made with this spec");
}

bool relation_scale(struct relation *value, int64_t a, int64_t b) {
    struct relation scaled = *value;
    if (!multiply_int64(value->a, a, &scaled.a) || !multiply_int64(value->b, a, &scaled.b) ||
        !add_int64(scaled.b, b, &scaled.b) || scaled.b == INT64_MIN) {
        return false;
    }
    *value = scaled;
    return true;
}

struct refined_dim *dim_of_side(const struct refinement *refinement, const struct fix_side *side) {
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
            if (!relation_scale(&value, link->value.a, link->value.b)) {
                refuse_fix(refinement, link->fix, "overflows 64 bits together with the others");
                return false;
            }
            link->value = value;
        }
    }
    return true;
}

bool resolve_side(struct refinement *refinement, const struct fix *fix, const struct fix_side *side,
                  struct relation *value) {
    struct refined_dim *dim = dim_of_side(refinement, side);
    if (!shorten_chain(refinement, dim)) {
        return false;
    }
    *value = dim ? dim->value : (struct relation){0};
    if (!relation_scale(value, side->a, side->b)) {
        refuse_fix(refinement, fix, "overflows 64 bits together with the others");
        return false;
    }
    return true;
}
