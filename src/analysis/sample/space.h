/* The values that samples of a spec are drawn from. */
#ifndef ANALYSIS_SAMPLE_SPACE_H
#define ANALYSIS_SAMPLE_SPACE_H

#include "analysis/domain/domain.h"

#include <dynshape/inputs.h>

struct sample_slot {
    const char *text;      /* its JSON, if that never changes and is not made from its axes */
    size_t first_variable; /* that of axis 0 */
};

enum { OPEN_IN_MODEL = -1 };

struct slot_in_model {
    bool is_taken;        /* as one of its inputs, or an item of a sequence */
    const int64_t *sizes; /* of a tensor: for each axis, its fixed size or OPEN_IN_MODEL */
};

/* The variables are the roots, then one for each axis, which only hints and nulls use. Any choice
 * of values within `ranges` fits the spec and overflows no axis; in a restricted space, any that
 * the domain allows. */
struct sample_space {
    const dynshape_spec *spec;
    const char *text; /* the one document of a spec whose tree is null, or NULL */
    struct sample_slot *slots;
    struct interval *ranges; /* all bounded */
    size_t variable_count;
    size_t *varying; /* the variables that an axis uses and that have two values or more */
    size_t varying_count;
    bool is_restricted; /* by `values` or `constraints` */
    struct domain domain;
};

/* `example` is NULL, or fits the spec; `in_model` is NULL, or by slot. Sizes that none records are
 * reported, on the spec. The space is whole only if there is no error and `arena` has not failed.
 */
void sample_space_build(struct sample_space *space, const dynshape_spec *spec,
                        const dynshape_inputs *example, const struct slot_in_model *in_model,
                        struct reporter *reporter, struct arena *arena);

void sample_space_lowest(const struct sample_space *space, int64_t *values);

/* Raises each of the roots that is at 0 by a step, where that fits: a 0 hides the edge of a
 * product. */
void sample_space_lift(struct sample_space *space, int64_t *values, struct variables roots);

/* The size of an axis where the variables have these values; INT64_MAX if it would be more. */
int64_t sample_size(const struct sample_space *space, const int64_t *values,
                    const dynshape_node *leaf, size_t axis);

#endif
