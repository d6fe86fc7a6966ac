/* The changes between two texts, as `patch -p0` reads them. */
#ifndef CLI_REPORTS_UNIFIED_DIFF_H
#define CLI_REPORTS_UNIFIED_DIFF_H

#include "base/buffer.h"

/* Neither text holds a NUL. Running out of memory shows in `out`. */
void write_unified_diff(struct buffer *out, const char *name, const char *old, const char *new);

#endif
