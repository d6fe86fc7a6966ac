/* Says what was changed, and which layers asked for it. */
#ifndef ANALYSIS_INFER_ACCOUNT_H
#define ANALYSIS_INFER_ACCOUNT_H

#include "analysis/infer/region.h"
#include "analysis/infer/trial.h"

enum { MAX_CAUSES = 3 };

struct causes {
    const char *names[MAX_CAUSES];
    size_t count;
};

/* Its memory is the region's. */
struct account {
    struct region *region;
    struct causes *of_dims;        /* as the region's */
    struct causes *of_constraints; /* as the region's, up to the last that has any */
    size_t constraint_count;
    bool has_chosen; /* a change was one of several, and may have dropped shapes that work */
};

/* What asks for the shapes of `dropped` to go, among the demands on a dim of `subject`: the last
 * that has any left to refuse. NULL if none has. */
const struct requirement *find_cause(struct trial *trial, const struct expr *dropped,
                                     const struct expr *subject);

/* These lay on a cause, which may be NULL, what has become of a dim, and the region's constraints
 * from `first` on. */
void credit_dim(struct account *account, const struct requirement *cause,
                const struct region_dim *dim);
void credit_constraints(struct account *account, const struct requirement *cause, size_t first);

/* A line for each dim and constraint that is not as in the given spec. */
void write_changes(struct buffer *out, const struct account *account);

#endif
