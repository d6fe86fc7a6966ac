/* Explains the columns that vary by root dims, as far as the requests give evidence. */
#ifndef ANALYSIS_TRAFFIC_ROOTS_H
#define ANALYSIS_TRAFFIC_ROOTS_H

#include "analysis/traffic/columns.h"
#include "spec/affine.h"

struct root {
    struct interval range;
    int64_t first; /* its value in the first request */
    bool has_opt;
    int64_t opt;
};

struct explanation {
    const struct columns *columns;
    struct arena *arena;  /* a failure shows here */
    struct affine *forms; /* for each column of a tensor; its terms index `roots`, in any order */
    struct root *roots;   /* a sum may leave one unused */
    size_t root_count;
};

/* Fills in the forms as sizes, roots and derived dims. */
void find_roots(struct explanation *explanation);

/* Then replaces those that are sums of the others. */
void find_sums(struct explanation *explanation);

#endif
