/* What the profiles of a trtexec command line allow. */
#ifndef FORMATS_TRTEXEC_PROFILE_H
#define FORMATS_TRTEXEC_PROFILE_H

#include "formats/trtexec/flags.h"

struct profile_axis {
    int64_t at[POINT_COUNT]; /* in order of size */
};

struct profile_input {
    const struct flag_shape *source; /* where it is first named, which gives its name and rank */
    struct profile_axis *axes;
    struct profile_input *next;
};

/* The inputs in order, which live in `arena`; NULL after a finding, or if memory runs out. */
const struct profile_input *read_trtexec(struct reporter *reporter, struct arena *arena,
                                         const struct buffer *text);

#endif
