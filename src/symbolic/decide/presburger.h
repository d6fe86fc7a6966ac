/* Asks isl, which is exact on sums, choices and division by constants, whatever the ranges. Each
 * other part, such as a product of dims, stands as an unknown within its bounds. */
#ifndef SYMBOLIC_DECIDE_PRESBURGER_H
#define SYMBOLIC_DECIDE_PRESBURGER_H

#include "symbolic/decide/solver.h"

#ifdef HAVE_ISL
/* ANSWER_NEVER is a proof. ANSWER_SOMETIMES is one only for an affine condition; if `wants_point`,
 * the program's symbols then have the least values that isl allows. `limit` is in isl's steps. */
enum answer presburger_find(struct solver *solver, struct program *program, bool wants_point,
                            unsigned long limit);

void presburger_free(struct solver *solver);
#else
/* Such a build opens no model's layers, so these serve only to link it. */
static inline enum answer presburger_find(struct solver *solver, struct program *program,
                                          bool wants_point, unsigned long limit) {
    (void)solver, (void)program, (void)wants_point, (void)limit;
    return ANSWER_UNKNOWN;
}

static inline void presburger_free(struct solver *solver) {
    (void)solver;
}
#endif

#endif
