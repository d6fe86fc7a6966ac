/* A spec made from requests that a model has been given. */
#ifndef DYNSHAPE_TRAFFIC_H
#define DYNSHAPE_TRAFFIC_H

#include <dynshape/inputs.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What is known of the requests so far, in memory that does not grow with their number. One thread
 * uses it at a time. After DYNSHAPE_NO_MEMORY from dynshape_traffic_add it can only be freed. */
typedef struct dynshape_traffic dynshape_traffic;

DYNSHAPE_API dynshape_status dynshape_traffic_new(dynshape_traffic **traffic);
DYNSHAPE_API void dynshape_traffic_free(dynshape_traffic *traffic);

/* Counts a request, which need not outlive the call. `line` is where it stands in its log, for
 * messages. One whose structure or ranks differ from the first's is DYNSHAPE_INVALID, and changes
 * nothing. */
DYNSHAPE_API dynshape_status dynshape_traffic_add(dynshape_traffic *traffic,
                                                  const dynshape_inputs *request, size_t line,
                                                  dynshape_findings *findings);

/* The simplest tight spec that accepts every request counted; with none, this is misuse. More may
 * be added afterwards. Which spec is the simplest may differ between releases. */
DYNSHAPE_API dynshape_status dynshape_traffic_spec(const dynshape_traffic *traffic,
                                                   dynshape_findings *findings,
                                                   dynshape_spec **spec);

#ifdef __cplusplus
}
#endif

#endif
