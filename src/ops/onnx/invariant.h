/* What a loop carries, at any turn. It is guessed from the first turns, and then proved by
 * induction; whatever cannot be proved is given up for an unknown. */
#ifndef OPS_ONNX_INVARIANT_H
#define OPS_ONNX_INVARIANT_H

#include "ops/subgraph.h"

struct invariant;

struct first_turns {
    struct step *step;
    uint32_t first_inner_id;      /* symbols from this on were made within the first two turns */
    const struct expr *takes_one; /* true wherever the loop takes the first */
    const struct expr *takes_two;
};

/* `seen` holds the value before the first turn, and after each of the first two. */
struct invariant *guess_invariant(const struct first_turns *turns,
                                  const struct tensor *const seen[3]);

/* The value after this many turns. */
const struct tensor *invariant_after(struct step *step, const struct invariant *invariant,
                                     const struct expr *turns);

/* Whether, wherever `given` holds, `actual` is the value after this many turns. If not, the
 * invariant is weakened, and must be tried again. */
bool confirm_invariant(struct step *step, struct invariant *invariant, const struct tensor *actual,
                       const struct expr *turns, const struct expr *given);

#endif
