/* One run of a model on a spec, and the shapes of that spec at which it works. */
#ifndef ANALYSIS_INFER_TRIAL_H
#define ANALYSIS_INFER_TRIAL_H

#include "analysis/verify/messages/inquiry.h"
#include "analysis/verify/verification.h"

/* One of the conditions, all of which hold wherever the model runs. */
struct demand {
    const struct expr *holds; /* has no position or turn of a loop in it */
    const struct fault *fault;
};

/* Start with trial_start and end with trial_free. It must not move. */
struct trial {
    struct verification verification;
    struct reporter on_model;
    struct inquiry inquiry;
    bool has_run; /* the inputs pair, and the graph is sound */
    bool fails;
    struct demand *demands; /* in the order of the layers */
    size_t demand_count;
    const struct expr *works; /* the spec's facts and the demands; true at every working shape */
    uint64_t proof_work;      /* what the solver spent before it began anew */
    uint64_t linked;          /* the symbol masks of the demands on several dims */
};

/* It reports nothing. `options` is as dynshape_verify has read it. A hasty trial may miss a failure
 * that dynshape_verify finds. */
void trial_start(struct trial *trial, dynshape_model *model, const dynshape_spec *spec,
                 const dynshape_verify_options *options, bool is_hasty);

/* All that it has spent, in steps of about equal cost. */
uint64_t trial_work(const struct trial *trial);

/* Returns false if memory ran out at any time. */
bool trial_free(struct trial *trial);

/* Whether a demand has the dim of this index in it. */
bool is_demanded(const struct trial *trial, size_t dim);

static inline bool has_symbol_in(const struct expr *e, const struct expr *symbol) {
    return e && symbol && (e->symbol_mask & symbol->symbol_mask);
}

/* Whether no shape is found at which `given` is true and `holds` is not. The next trial will tell.
 */
bool seems_enough(struct trial *trial, const struct expr *given, const struct expr *holds);

/* Narrows a condition, as far as it can, to where no dim is 0 or 1 and the runtime need not be
 * lenient. */
const struct expr *prefer_ordinary(struct trial *trial, const struct expr *condition);

#endif
