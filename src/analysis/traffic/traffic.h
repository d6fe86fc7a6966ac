/* The inside of a dynshape_traffic. */
#ifndef ANALYSIS_TRAFFIC_TRAFFIC_H
#define ANALYSIS_TRAFFIC_TRAFFIC_H

#include "analysis/traffic/columns.h"
#include "spec/tree.h"

#include <dynshape/traffic.h>

struct dynshape_traffic {
    struct arena arena;
    bool has_failed; /* for lack of memory */
    const char *name;
    size_t first_line;
    /* The first request without its sizes, or NULL. A leaf's `slot` is its first column, of which a
     * scalar has one; a dict's is its finder. */
    const dynshape_node *layout;
    struct child_finder *finders;
    size_t finder_count;
    int64_t *row; /* room for one request's sizes */
    struct columns columns;
};

#endif
