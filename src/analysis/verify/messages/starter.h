/* A rule to start from, for an operator that has none. */
#ifndef ANALYSIS_VERIFY_MESSAGES_STARTER_H
#define ANALYSIS_VERIFY_MESSAGES_STARTER_H

#include "ops/run.h"

/* One line of JSON that --ops loads, from the shapes that the layer was given and those that the
 * file stores for its outputs. */
void write_starter_rule(struct buffer *out, const struct step *step);

#endif
