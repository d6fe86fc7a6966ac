/* Looks for a point at which a condition is true, nearest the least corner first. It halves boxes,
 * and passes over each whose bounds already settle the condition. */
#ifndef SYMBOLIC_DECIDE_SEARCH_H
#define SYMBOLIC_DECIDE_SEARCH_H

#include "symbolic/decide/solver.h"

/* With ANSWER_SOMETIMES, the program's symbols have the values found. A step is one instruction. */
enum answer search_find(struct solver *solver, struct program *program, uint64_t limit);

/* Tries points from all over the ranges, the same each time, and moves the first that serves
 * toward the least corner. It never gives ANSWER_NEVER. */
enum answer search_far(struct solver *solver, struct program *program, uint64_t limit);

/* In the ranges of the program's symbols, up to UINT64_MAX. */
uint64_t count_points(const struct program *program);

/* The value of a range that a person would try first: the nearest to 0. */
static inline int64_t plainest_value(struct interval range) {
    return range.low > 0 ? range.low : range.high < 0 ? range.high : 0;
}

#endif
