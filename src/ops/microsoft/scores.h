/* The scores of attention, and what is added to them or masks them. */
#ifndef OPS_MICROSOFT_SCORES_H
#define OPS_MICROSOFT_SCORES_H

#include "ops/microsoft/operands.h"

/* The sizes of the scores, each query against each key. */
struct scores {
    const struct expr *batch;
    const struct expr *heads;
    const struct expr *queries;
    const struct expr *keys;
};

/* Both of these take a NULL tensor, and then ask nothing. */
void require_score_bias(struct step *step, const struct tensor *bias, struct scores scores);

/* A vector gives each row's length. If `is_lenient` it may give each row's end and start, and a
 * matrix may be one column that masks nothing. */
void require_mask(struct step *step, const struct tensor *mask, struct scores scores,
                  bool is_lenient);

#endif
