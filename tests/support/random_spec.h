/* Random specs that load without an error. They may draw warnings, unused-dim among them. */
#ifndef SUPPORT_RANDOM_SPEC_H
#define SUPPORT_RANDOM_SPEC_H

#include <stdbool.h>
#include <stdint.h>

struct random_spec_options {
    bool small_ranges; /* every root has at most 5 values, so that a test can try them all */
    bool no_hints;     /* nor nulls: every size is recorded */
    bool no_sums;
    bool constraints; /* on two more dims, "count" and "listed", which has values and an opt */
    bool outputs;     /* over one more dim, "pinned"; the first axis is "pinned*pinned // 2" */
    /* 0 is plain. Any other value seeds the white space, escapes, order of dims and keys, and
     * spelling of expressions, and leaves the meaning alone. */
    uint64_t spelling;
};

/* The same arguments give the same JSON, which holds no ' and is the caller's to free. */
char *random_spec_json(uint64_t seed, struct random_spec_options options);

#endif
