/* The state that the steps of a diff share. */
#ifndef ANALYSIS_DIFF_DIFFER_H
#define ANALYSIS_DIFF_DIFFER_H

#include "analysis/diff/containment.h"

#include <dynshape/diff.h>

struct dynshape_difference {
    struct arena arena;
    dynshape_verdict verdict;
    dynshape_change *changes;
    size_t change_count;
    struct buffer counterexample; /* empty if there is none */
};

struct differ {
    dynshape_difference *difference;
    const dynshape_spec *specs[2];
    struct region old_region;
    struct shared_axis *axes;
    size_t axis_count;
    struct arena scratch;
    struct buffer text;
};

PRINTF_LIKE(4, 5)
void add_change(struct differ *differ, dynshape_verdict verdict, const dynshape_node *node,
                const char *format, ...);

/* The verdict on a change that the old region's point shows to be a break. The first such point
 * becomes the counterexample. */
dynshape_verdict witness_break(struct differ *differ);

#endif
