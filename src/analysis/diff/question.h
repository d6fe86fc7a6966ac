/* The state behind the questions that a diff asks of a searched region. */
#ifndef ANALYSIS_DIFF_QUESTION_H
#define ANALYSIS_DIFF_QUESTION_H

#include "analysis/diff/region.h"

/* An axis that gives a root of the other spec. Without one, the root counts as its minimum. */
struct tie {
    const struct affine *own; /* or NULL */
    const struct affine *other;
};

struct questioner {
    struct region *region;
    const dynshape_spec *other;
    bool is_thorough; /* worth more than a short effort */
    struct arena *arena;
    struct tie *ties; /* these three are by root of the other spec */
    int64_t *roots;
    const struct expr **root_exprs;
    const struct expr **exprs; /* by variable of the region */
    struct goal goal;          /* of the last question */
    struct algebra algebra;
    struct solver solver;
};

/* It is about a form, a root or a constraint. */
struct question {
    struct questioner *questioner;
    const struct affine *form; /* with `limit` */
    int64_t limit;
    size_t root;
    const struct constraint *constraint; /* with `roots` */
    struct variables roots;
};

#endif
