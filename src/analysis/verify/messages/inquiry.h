/* Finds where a condition on dims holds, in a number of questions that grows only with the
 * logarithm of their ranges. */
#ifndef ANALYSIS_VERIFY_MESSAGES_INQUIRY_H
#define ANALYSIS_VERIFY_MESSAGES_INQUIRY_H

#include "symbolic/decide/solver.h"

struct inquiry {
    struct solver *solver;
    size_t patience;   /* once more questions than this were too hard, no other is asked */
    size_t unanswered; /* so far */
};

/* The values from `low` to `high` in steps of `stride`. */
struct progression {
    const struct expr *dim;
    int64_t low;
    int64_t high;
    int64_t stride;
};

enum answer inquire(struct inquiry *inquiry, const struct expr *condition,
                    struct bindings *witness);

/* `condition` and `wish`, or `condition` alone if the two are not known to go together. */
const struct expr *prefer(struct inquiry *inquiry, const struct expr *condition,
                          const struct expr *wish);

const struct expr *in_progression(struct progression progression);

static inline bool is_whole_range(struct progression progression) {
    const struct interval range = expr_bounds(progression.dim);
    return progression.stride == 1 && progression.low == range.low &&
           progression.high == range.high;
}

/* The greatest or least value of a dim at which the condition can be true. */
bool find_end(struct inquiry *inquiry, const struct expr *condition, const struct expr *dim,
              bool is_greatest, int64_t *end);

/* The least progression with every value of `hull->dim` at which the condition can be true. */
bool find_hull(struct inquiry *inquiry, const struct expr *condition, struct progression *hull);

/* Values at which a condition on `found->dim` alone holds: the first progression that spans most of
 * them, or else the highest, since low ones tend to work only because 1 broadcasts. It has `*kept`,
 * at which the condition must hold, unless that is NULL. */
bool find_progression(struct inquiry *inquiry, const struct expr *works, const int64_t *kept,
                      struct progression *found);

/* Lists up to `room` of the comparisons in `e` that are on several dims and on nothing else. */
size_t find_relations(const struct expr *e, const struct expr **relations, size_t room);

#endif
