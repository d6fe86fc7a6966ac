/* Advice on a dim that lists its values, for which a bound or a multiple would mislead: it holds
 * only among those values. */
#ifndef ANALYSIS_VERIFY_MESSAGES_LISTED_ADVICE_H
#define ANALYSIS_VERIFY_MESSAGES_LISTED_ADVICE_H

#include "analysis/verify/verification.h"

/* Names the values of one dim at which the fault is proved not to occur. Returns false, and writes
 * nothing, if no dim has such values. */
bool write_listed_advice(struct buffer *out, struct verification *verification,
                         const struct fault *fault);

#endif
