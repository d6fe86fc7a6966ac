/* Whether a new spec accepts all the inputs that an old one did. */
#ifndef DYNSHAPE_DIFF_H
#define DYNSHAPE_DIFF_H

#include <dynshape/spec.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum dynshape_verdict {
    DYNSHAPE_COMPATIBLE = 0,
    DYNSHAPE_UNDECIDED = 1, /* the model has the last word, or a search reached its limit */
    DYNSHAPE_BREAKING = 2
} dynshape_verdict;

/* Lent for the life of its difference. */
typedef struct dynshape_change {
    dynshape_verdict verdict;
    const char *path; /* of the input, as in messages: escaped, and clipped if long */
    const char *message;
} dynshape_change;

/* It needs neither spec to stay alive. */
typedef struct dynshape_difference dynshape_difference;

/* Compares the sets of accepted inputs, so renaming or rescaling a dim is no change. The status is
 * DYNSHAPE_OK whatever the verdict. The time does not depend on the width of any range. */
DYNSHAPE_API dynshape_status dynshape_diff(const dynshape_spec *old_spec,
                                           const dynshape_spec *new_spec,
                                           dynshape_difference **difference);

DYNSHAPE_API void dynshape_difference_free(dynshape_difference *difference);

/* The worst verdict among the changes. */
DYNSHAPE_API dynshape_verdict dynshape_difference_verdict(const dynshape_difference *difference);

/* NULL past the last. */
DYNSHAPE_API const dynshape_change *
dynshape_difference_change(const dynshape_difference *difference, size_t index);

/* The JSON of inputs that the old spec accepts and the new one refuses. NULL if nothing breaks, or
 * if all that breaks is an axis that became STATIC. */
DYNSHAPE_API const char *dynshape_difference_counterexample(const dynshape_difference *difference);

#ifdef __cplusplus
}
#endif

#endif
