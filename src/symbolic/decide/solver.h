/* Decides whether a condition can be true: by its normal form and bounds, then by isl, and by
 * search only for what is left. Work is counted in steps, so an answer is the same everywhere. */
#ifndef SYMBOLIC_DECIDE_SOLVER_H
#define SYMBOLIC_DECIDE_SOLVER_H

#include "symbolic/program.h"

enum answer { ANSWER_UNKNOWN, ANSWER_NEVER, ANSWER_SOMETIMES };

/* Start from {0}, and end with solver_free. It serves one algebra. */
struct solver {
    struct isl_ctx *isl;
    uint64_t isl_steps;
    uint64_t search_steps;
    uint64_t max_work; /* of the algebra, past which no new answer is sought; 0 for no limit */
    unsigned long first_isl_limit; /* 0 for the usual; a test stops isl at each step with it */
    bool is_hasty; /* set it while answers matter little: long searches are then left out */
};

void solver_free(struct solver *solver);

/* With ANSWER_SOMETIMES, adds to `witness`, which may be NULL, small values of the symbols at which
 * the condition has been evaluated and is true. */
enum answer solver_find(struct solver *solver, const struct expr *condition,
                        struct bindings *witness);

/* Whether a short effort shows that the condition is true wherever `given` is. */
bool solver_proves(struct solver *solver, const struct expr *given, const struct expr *condition);

/* Gives each symbol of `e` that has no value yet the one of its range that is nearest to 0. */
void complete_point(struct bindings *point, const struct expr *e);

#endif
