/* Works out what the dims must be for a fault to go away. Nothing is advised that is not proved. */
#ifndef ANALYSIS_VERIFY_MESSAGES_ADVICE_H
#define ANALYSIS_VERIFY_MESSAGES_ADVICE_H

#include "analysis/verify/judge.h"
#include "analysis/verify/messages/inquiry.h"

enum { MAX_ADVISED_DIMS = 6 };

enum advice_kind {
    ADVICE_NONE,
    ADVICE_HOPELESS,   /* no shape is free of the fault */
    ADVICE_SUFFICIENT, /* some shapes meet the advice, and none of them has the fault */
    ADVICE_EXACT       /* and every other shape has a fault */
};

/* All its parts must hold. */
struct advice {
    enum advice_kind kind;
    const struct expr *relation; /* a printable condition on dims, or NULL */
    struct progression parts[MAX_ADVISED_DIMS];
    size_t count;
};

/* It covers the fault's repeats. `is_sure` says that the rules are right at every shape, so that
 * the model fails wherever the fault's `given` is false. */
struct advice advise(struct run *run, const struct fault *fault, bool is_sure);

#endif
