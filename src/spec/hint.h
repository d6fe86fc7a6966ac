/* The text of hints: "_DimHint.DYNAMIC(min=4, max=77)". */
#ifndef SPEC_HINT_H
#define SPEC_HINT_H

#include "base/buffer.h"
#include "base/interval.h"

#include <dynshape/spec.h>

#define DYNAMIC_AXIS_HELP "for a dynamic axis, write the name of a dim or \"_DimHint.AUTO\""

struct hint {
    dynshape_axis_kind kind;
    bool has_min;
    bool has_max;
    struct interval bounds; /* the ends of EVERY_SIZE where none is written */
    bool is_python;         /* spelt "Dim.AUTO", which only a draft may do */
};

enum hint_fault {
    HINT_OK,
    HINT_NOT_A_HINT,
    HINT_UNKNOWN,
    HINT_MALFORMED_BOUNDS,
    HINT_STATIC_WITH_BOUNDS,
    HINT_EMPTY_BOUNDS
};

enum hint_fault hint_parse(const char *text, struct hint *hint);

/* A hint that writes only the bounds that say something. */
struct hint hint_with_bounds(dynshape_axis_kind kind, dynshape_range bounds);

/* "_DimHint.AUTO" and so on. */
const char *hint_name(dynshape_axis_kind kind);

/* The canonical spelling. */
void hint_write(struct buffer *out, const struct hint *hint);

static inline bool is_hint_kind(dynshape_axis_kind kind) {
    return kind == DYNSHAPE_AXIS_STATIC || kind == DYNSHAPE_AXIS_AUTO ||
           kind == DYNSHAPE_AXIS_DYNAMIC;
}

#endif
