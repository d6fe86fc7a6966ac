/* Puts a question about a form or a constraint to the solver. */
#ifndef ANALYSIS_DIFF_ASK_SOLVER_H
#define ANALYSIS_DIFF_ASK_SOLVER_H

#include "analysis/diff/question.h"

/* A quick effort can only rule the goal out. With ANSWER_SOMETIMES, the region's point is there. */
enum answer ask_solver(const struct question *question, bool is_quick);

#endif
