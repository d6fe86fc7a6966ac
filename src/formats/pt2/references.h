/* The arguments as guards refer to them, as in `L['cache'][0].keys.size()[2]`. */
#ifndef FORMATS_PT2_REFERENCES_H
#define FORMATS_PT2_REFERENCES_H

#include "graph/model.h"

/* A guard that spells a longer key is not understood. */
enum { PT2_MAX_KEY_BYTES = 512 };

struct pt2_referent {
    struct map children;       /* key, field name or decimal index to pt2_referent */
    const struct value *value; /* of a tensor or a symbolic integer, else NULL */
};

struct pt2_references {
    struct pt2_referent by_name;
    struct pt2_referent by_position; /* the leaves, flattened */
};

/* Reads the reference at `*cursor`, and returns the size or the integer that the file stores for
 * it. NULL for anything else, such as a stride, or the size of a view's `_base`. */
const struct expr *pt2_take_reference(const struct pt2_references *references, const char **cursor);

#endif
