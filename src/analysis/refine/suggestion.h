/* One line of PyTorch's "Suggested fixes", in the forms that its versions print. */
#ifndef ANALYSIS_REFINE_SUGGESTION_H
#define ANALYSIS_REFINE_SUGGESTION_H

#include "base/arena.h"
#include "base/interval.h"
#include "base/report.h"

#define SUGGESTION_SIGN " = "
#define SOURCE_START "L[" /* of PyTorch's name for an axis that has no Dim: L['x'].size()[0] */

/* scale*name + offset with scale > 0, or the size `offset` if `name` is NULL. */
struct suggestion_side {
    const char *name;
    int64_t scale;
    int64_t offset;
};

enum suggestion_kind {
    SUGGESTION_EQUATION, /* left = right, where the left side has a name */
    SUGGESTION_RANGE,    /* left = Dim('left', min=, max=) */
    SUGGESTION_ON_HINT,  /* L['x'].size()[0] = right; see hinted_axes.h */

    /* The rest cannot be applied. */
    SUGGESTION_UNREADABLE,
    SUGGESTION_WITHOUT_SIZE, /* n = None */
    SUGGESTION_DECREASING,   /* b = 32 - a */
    SUGGESTION_SUM,          /* c = a + b */
    SUGGESTION_NOT_LINEAR    /* b = a//2 */
};

struct torch_suggestion {
    enum suggestion_kind kind;
    const char *text;
    struct place place;
    struct suggestion_side left;
    struct suggestion_side right;
    struct interval range; /* open where a bound is omitted */
};

static inline bool suggestion_is_usable(const struct torch_suggestion *suggestion) {
    return suggestion->kind < SUGGESTION_UNREADABLE;
}

/* `text`, which may end in a comment, is cut and kept. Its left side has `left_length` bytes.
 * All but the place is filled in; a failure shows in `arena->failed`. */
struct torch_suggestion parse_suggestion(struct arena *arena, char *text, size_t left_length);

/* Says why a suggestion is not usable. */
void report_unapplied(struct reporter *reporter, const struct torch_suggestion *suggestion);

#endif
