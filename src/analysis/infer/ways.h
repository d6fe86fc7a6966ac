/* Picks the changes to a region that one failing trial calls for. */
#ifndef ANALYSIS_INFER_WAYS_H
#define ANALYSIS_INFER_WAYS_H

#include "analysis/infer/account.h"

/* Each function returns whether it has changed the region, after which the trial is out of date. */
struct chooser {
    struct trial *trial; /* of the region's latest spec */
    struct region *region;
    struct account *account;
    const struct expr *wanted; /* the working shapes to keep first: the example, or ordinary ones */
    const struct expr *kept;   /* the ordinary working shapes, and the example */
    bool has_example;
};

/* ranges.c: drops each value of a dim at which nothing works, as far as a progression can. */
bool narrow_to_hulls(struct chooser *chooser);

/* Keeps values of one dim at which all works, whatever the others are. */
bool narrow_one_alone(struct chooser *chooser);

/* Keeps the values of each dim that work while the others are at a wanted shape. */
bool narrow_to_slices(struct chooser *chooser);

/* relations.c: the ties, and the constraints, that are true at every working shape. */
bool tie_all_working(struct chooser *chooser);
bool constrain_all_working(struct chooser *chooser);

/* Those that are true at every kept shape. */
bool relate_all_kept(struct chooser *chooser);

/* A tie or a constraint that meets a demand on several dims, and leaves some wanted shape. */
bool relate_to_meet_demand(struct chooser *chooser);

#endif
