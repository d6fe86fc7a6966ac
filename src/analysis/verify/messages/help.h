/* Says what to change for a fault to go away: the spec, or the export. */
#ifndef ANALYSIS_VERIFY_MESSAGES_HELP_H
#define ANALYSIS_VERIFY_MESSAGES_HELP_H

#include "analysis/verify/messages/advice.h"
#include "analysis/verify/messages/sources.h"
#include "analysis/verify/verification.h"

/* For a fault that is certain. */
void write_remedy(struct buffer *out, struct verification *verification, const struct fault *fault,
                  const struct advice *advice, struct fixed_sizes fixed);

/* As in "h is a multiple of 8 and w is at most 64", with `verb` for "is". */
void write_advice(struct buffer *out, const struct verification *verification,
                  const struct advice *advice, const char *verb);

#endif
