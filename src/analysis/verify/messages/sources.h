/* Says where the sizes in a fault came from. */
#ifndef ANALYSIS_VERIFY_MESSAGES_SOURCES_H
#define ANALYSIS_VERIFY_MESSAGES_SOURCES_H

#include "ops/run.h"

/* What in the model holds a size still. */
struct fixed_sizes {
    const struct step *frozen_in; /* a layer in which the export wrote one as a number, or NULL */
    const struct value *weight;   /* a stored tensor that has one, or NULL */
};

/* Appends lines, each with a line end before it. */
struct fixed_sizes write_sources(struct buffer *out, const struct requirement *requirement,
                                 struct bindings *point);

#endif
