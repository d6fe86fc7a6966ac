#include "ops/microsoft/scores.h"

void require_score_bias(struct step *step, const struct tensor *bias, struct scores scores) {
    if (!bias) {
        return;
    }
    require_shape(step, bias, SHAPE(NULL, NULL, scores.queries, scores.keys));
    for (size_t i = 0; i < 2; i++) {
        const struct expr *due = i ? scores.heads : scores.batch;
        require(step, expr_or(expr_is(bias->sizes[i], 1), expr_equal(bias->sizes[i], due)),
                "needs the size 1 or {} on axis {} of the attention bias {}", due, i, bias,
                axis_of(bias, i));
    }
}

void require_mask(struct step *step, const struct tensor *mask, struct scores scores,
                  bool is_lenient) {
    if (!mask) {
        return;
    }
    require_rank(step, mask, 1, 3);
    const struct expr *rows = mask->sizes[0];
    const struct expr *fits = expr_equal(rows, scores.batch);
    const struct expr *also = number(step, 0);
    if (mask->rank == 1) {
        also = expr_equal(rows, expr_times(scores.batch, 2));
        fits = expr_or(fits, expr_equal(rows, expr_plus(expr_times(scores.batch, 3), 2)));
    } else if (mask->rank == 2) {
        also = expr_and(expr_is(mask->sizes[1], 1), expr_or(fits, expr_is(rows, 1)));
        fits = has_shape(mask, SHAPE(scores.batch, scores.keys));
    } else {
        fits = has_shape(mask, SHAPE(scores.batch, scores.queries, scores.keys));
    }
    require(step, is_lenient ? expr_or(fits, also) : fits,
            "has the mask {} for a batch of {} with {} queries and {} keys", mask, scores.batch,
            scores.queries, scores.keys, last_axis(mask));
    if (mask->rank < 3) {
        trust_only(step,
                   expr_or(expr_at_least(scores.queries, 1),
                           expr_is(expr_min(scores.batch, scores.keys), 0)),
                   "masks {} keys for no query, and the runtime then writes out of bounds",
                   scores.keys);
    }
}
