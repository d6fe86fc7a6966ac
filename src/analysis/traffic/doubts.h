/* Warns of sound requests that were probably meant another way. */
#ifndef ANALYSIS_TRAFFIC_DOUBTS_H
#define ANALYSIS_TRAFFIC_DOUBTS_H

#include "spec/tree.h"

/* Of the first list such as [2.0, 3.0] or ["2", "3"]; returns whether there is one. The reporter's
 * source is the request's. */
bool warn_of_misspelt_shape(struct reporter *reporter, const dynshape_node *node);

/* For the only request of a log: an array of objects may be the log itself. */
void warn_of_array_of_requests(struct reporter *reporter, const dynshape_node *top);

#endif
