#include "analysis/verify/messages/listed_advice.h"

#include <inttypes.h>

enum { MOST_ADVISED_VALUES = 16 };

static bool is_safe(struct run *run, const struct fault *fault, const struct expr *dim,
                    int64_t value) {
    const struct expr *there = expr_and(fault->given, expr_is(dim, value));
    return solver_find(&run->solver, there, NULL) == ANSWER_SOMETIMES &&
           solver_find(&run->solver, expr_and(there, expr_not(fault->works)), NULL) == ANSWER_NEVER;
}

static bool advise_on(struct buffer *out, struct verification *verification,
                      const struct fault *fault, size_t index) {
    const struct dim *dim = &verification->spec->dims[index];
    int64_t safe[MOST_ADVISED_VALUES];
    size_t count = 0;
    for (size_t i = 0; i < dim->value_count; i++) {
        if (is_safe(&verification->run, fault, verification->dims[index], dim->values[i])) {
            safe[count++] = dim->values[i];
        }
    }
    if (!count) {
        return false;
    }
    buffer_format(out, "this does not happen where %s is ", escaped(dim->name).text);
    for (size_t i = 0; i < count; i++) {
        buffer_format(out, "%s%" PRId64, !i ? "" : i + 1 < count ? ", " : " or ", safe[i]);
    }
    buffer_string(out, count > 1 ? "; list only those values" : "; write that size in the spec");
    return true;
}

bool write_listed_advice(struct buffer *out, struct verification *verification,
                         const struct fault *fault) {
    for (size_t i = 0; fault->works && i < verification->spec->dim_count; i++) {
        const size_t count = verification->spec->dims[i].value_count;
        if (count && count <= MOST_ADVISED_VALUES &&
            (fault->works->symbol_mask & verification->dims[i]->symbol_mask) &&
            advise_on(out, verification, fault, i)) {
            return true;
        }
    }
    return false;
}
