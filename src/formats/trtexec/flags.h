/* The shape flags of a trtexec command line, as plain data. */
#ifndef FORMATS_TRTEXEC_FLAGS_H
#define FORMATS_TRTEXEC_FLAGS_H

#include "base/map.h"
#include "base/report.h"

enum shape_point { POINT_MIN, POINT_OPT, POINT_MAX, POINT_COUNT };

struct flag_size {
    int64_t value;
    struct place place;
};

struct flag_shape {
    const char *name;
    struct place place; /* of the name */
    struct flag_size *sizes;
    size_t rank;
    struct flag_shape *next;
};

struct shape_flag {
    const char *name; /* as in "--minShapes"; NULL if it is not given */
    struct place place;
    const char *value;
    struct flag_shape *first;
    struct map shapes; /* by name */
};

struct flag_profile {
    struct shape_flag points[POINT_COUNT];
    struct flag_profile *next;
};

struct trtexec_flags {
    struct flag_profile *first; /* each has a flag at least */
    struct shape_flag run;      /* --shapes */
};

const char *flag_of_point(enum shape_point point);

/* Whether text, in any encoding that a spec may have, is a trtexec command line or log. */
bool is_trtexec_text(struct arena *arena, const struct buffer *bytes);

/* Reads the reporter's source into `flags`, which is zeroed. A failure shows in the reporter or
 * the arena. */
void read_trtexec_flags(struct reporter *reporter, struct arena *arena,
                        struct trtexec_flags *flags);

#endif
