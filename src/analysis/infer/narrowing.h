/* Picks the changes to a region that one failing trial calls for. */
#ifndef ANALYSIS_INFER_NARROWING_H
#define ANALYSIS_INFER_NARROWING_H

#include "analysis/infer/account.h"

/* Each function returns whether it has changed the region, after which the trial is out of date. */
struct narrowing {
    struct trial *trial; /* of the region's latest spec */
    struct region *region;
    struct account *account;
    const struct expr *wanted; /* the working shapes to keep first: the example, or ordinary ones */
    const struct expr *kept;   /* the ordinary working shapes, and the example */
    bool has_example;
};

/* ranges.c: drops each value of a dim at which nothing works, as far as a progression can. */
bool narrow_to_hulls(struct narrowing *narrowing);

/* Keeps values of one dim at which all works, whatever the others are. */
bool narrow_one_alone(struct narrowing *narrowing);

/* Keeps the values of each dim that work while the others are at a wanted shape. */
bool narrow_to_slices(struct narrowing *narrowing);

/* relations.c: the ties, and the constraints, that are true at every working shape. */
bool tie_all_working(struct narrowing *narrowing);
bool constrain_all_working(struct narrowing *narrowing);

/* Those that are true at every kept shape. */
bool relate_all_kept(struct narrowing *narrowing);

/* A tie or a constraint that meets a demand on several dims, and leaves some wanted shape. */
bool relate_to_meet_demand(struct narrowing *narrowing);

#endif
