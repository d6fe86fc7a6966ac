#ifndef FORMATS_PT2_CONSTANTS_H
#define FORMATS_PT2_CONSTANTS_H

#include "formats/pt2/archive.h"

/* Gives the graph's small integer constants, such as the list in x[[0, 5]], their elements. `graph`
 * is the member that the program was read from. A constant that is pickled, as all are before
 * PyTorch 2.9, stays unread. */
void pt2_read_constants(struct reading *reading, struct pt2_archive *archive, size_t graph);

#endif
