/* Uses one part of a conjunction to simplify the rest. With h >= 4 or h % 8 == 0 built into the
 * symbol, the normal form settles much that no search over a product of dims could. */
#ifndef SYMBOLIC_DECIDE_NARROWING_H
#define SYMBOLIC_DECIDE_NARROWING_H

#include "symbolic/program.h"

/* The conjunction can be true just where `rest` can, and the symbol then has that value. */
struct narrowing {
    struct binding change;
    const struct expr *rest; /* NULL if no part allows it */
};

struct narrowing narrow_conjunction(const struct expr *conjunction);

#endif
