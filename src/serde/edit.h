/* Applies the edits of findings to JSON text, and leaves all other text as it was. */
#ifndef SERDE_EDIT_H
#define SERDE_EDIT_H

#include "json/value.h"

/* `edits` is reordered. `document` was parsed from `source`. */
void apply_edits(const struct source *source, const json_value *document, struct edit *edits,
                 size_t count, struct buffer *out);

#endif
