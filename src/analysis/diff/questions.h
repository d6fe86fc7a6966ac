/* Whether a searched region has a point that another spec refuses, where a few points cannot tell.
 * With ANSWER_SOMETIMES, the region's point is there until questioner_reset. */
#ifndef ANALYSIS_DIFF_QUESTIONS_H
#define ANALYSIS_DIFF_QUESTIONS_H

#include "analysis/diff/question.h"

/* Returns false if memory runs out, and there is then nothing to free. */
bool questioner_start(struct questioner *questioner, struct region *region,
                      const dynshape_spec *other, bool is_thorough, struct arena *arena);
void questioner_free(struct questioner *questioner);
void questioner_tie(struct questioner *questioner, const struct affine *own,
                    const struct affine *other);
void questioner_reset(struct questioner *questioner);

/* `form` is the region's own. */
enum answer ask_size_above(struct questioner *questioner, const struct affine *form, int64_t limit);

/* These are about the other spec. The root is tied, to an axis that keeps to its range and steps.
 */
enum answer ask_unlisted_value(struct questioner *questioner, size_t root);
enum answer ask_constraint_broken(struct questioner *questioner,
                                  const struct constraint *constraint);

#endif
