/* Looks for an allowed point at which something is true, by halving boxes. Work is counted in
 * steps, so the time is bounded however wide the ranges are, and an answer is the same everywhere.
 */
#ifndef ANALYSIS_DOMAIN_SEARCH_H
#define ANALYSIS_DOMAIN_SEARCH_H

#include "analysis/domain/domain.h"
#include "symbolic/decide/solver.h"

struct goal {
    struct variables variables; /* all that it depends on; the others stay lowest */
    /* False only if it holds nowhere from `low` to `high`, and exact if they are equal. */
    bool (*may_hold)(const void *context, const int64_t *low, const int64_t *high);
    const void *context;
};

/* Each array has a place for every variable. */
struct domain_search {
    struct domain *domain;
    const struct interval *ranges;
    int64_t *point; /* lowest, except after a search that has found something */
    int64_t *ceiling;
    int64_t *corner;
};

/* Puts `point` at the low ends. Returns false if memory runs out. */
bool domain_search_start(struct domain_search *search, struct domain *domain,
                         const struct interval *ranges, int64_t *point, size_t count,
                         struct arena *arena);

/* With ANSWER_SOMETIMES the point is where the goal holds, and no point below it does. The steps
 * are for moving several variables at once: each one alone is always tried. */
enum answer domain_search_find(struct domain_search *search, const struct goal *goal,
                               uint64_t steps);

void domain_search_reset(struct domain_search *search, const struct goal *goal);

#endif
