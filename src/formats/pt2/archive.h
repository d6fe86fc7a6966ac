/* The zip around a .pt2. Only its directory and the members that are asked for are read. */
#ifndef FORMATS_PT2_ARCHIVE_H
#define FORMATS_PT2_ARCHIVE_H

#include "formats/reading.h"

struct pt2_archive;

/* Returns NULL after a failure, which is recorded in the reading. */
struct pt2_archive *pt2_archive_open(struct reading *reading);
void pt2_archive_close(struct pt2_archive *archive);

size_t pt2_archive_count(const struct pt2_archive *archive);

/* The name lasts until the archive is closed. The size is the unpacked one, as declared. */
const char *pt2_archive_name(const struct pt2_archive *archive, size_t index);
uint64_t pt2_archive_size(const struct pt2_archive *archive, size_t index);

/* Fills the empty `bytes` with a member whose size the caller has found acceptable, and terminates
 * them. Messages call it `what`, as in "its graph". A failure is recorded in the reading. */
bool pt2_archive_read(struct pt2_archive *archive, size_t index, const char *what,
                      struct buffer *bytes);

#endif
