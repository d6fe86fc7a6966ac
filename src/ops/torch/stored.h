/* The shapes that a .pt2 stores, and how far they can be believed.
 *
 * Tracing takes every symbol to be at least 2, and drops each check that follows from this. The
 * loaded module does not enforce it. So at 0 or 1 an operator may fail though the guards pass, and
 * a stored shape may be wrong: x[:2] is stored with 2 rows. */
#ifndef OPS_TORCH_STORED_H
#define OPS_TORCH_STORED_H

#include "ops/torch/arguments.h"

/* The least size down to which an operator behaves as it did in the trace. */
enum safe_from {
    SAFE_FROM_ZERO,
    SAFE_FROM_ONE,
    SAFE_FROM_TWO,
    SAFE_WITH_BATCH_OF_ONE /* from two, but from one on the first axis unless `dim` names that */
};

/* Where the node's inputs have their stored shapes, and each symbol in those and in its other
 * arguments is at least 2. */
const struct expr *is_as_traced(struct step *step);

/* Whether this is a file that keeps the guards of its trace, so that where is_as_traced holds, so
 * does whatever the operator's meta function checks. */
static inline bool has_guards(const struct step *step) {
    return step->run->model->stores_guards;
}

/* Gives the outputs their stored shapes, on PyTorch's word. */
void take_stored_shapes(struct step *step, enum safe_from least);

/* After a rule: puts each stored size in the place of the rule's own where they must be equal, so
 * that later layers find the sizes that they were traced with. */
void adopt_stored_sizes(struct step *step);

/* A size of the first output that depends on the elements of `source`: from `least`, if `most`
 * allows that, to `most`. The symbol that the file stores for that axis stands for it from then on.
 */
const struct expr *unbacked_size(struct step *step, size_t axis, const struct tensor *source,
                                 int64_t least, const struct expr *most);

/* If `stored` is a value-dependent symbol that nothing has bound yet, it becomes `meaning`. */
void bind_unbacked(struct step *step, const struct expr *stored, const struct expr *meaning);

/* PyTorch's words for whether the inputs' shapes decide a symbol. */
enum symbol_backing { SYMBOL_BACKED, SYMBOL_UNBACKED };

bool has_symbol(const struct model *model, const struct expr *stored, enum symbol_backing backing);

#endif
