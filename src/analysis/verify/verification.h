/* What the parts of `verify` share. */
#ifndef ANALYSIS_VERIFY_VERIFICATION_H
#define ANALYSIS_VERIFY_VERIFICATION_H

#include "analysis/verify/given.h"
#include "analysis/verify/judge.h"
#include "spec/spec.h"

#include <dynshape/verify.h>

struct verification {
    struct run run;
    struct reporter reporter; /* on the spec */
    const dynshape_spec *spec;
    bool is_declared; /* the spec is the model's own declaration, and has no file */
    const dynshape_verify_options *options;
    const struct expr **dims;    /* as the spec's */
    const struct tensor **slots; /* for each leaf of the spec, or NULL */
    struct given_inputs given;
    struct judgement judgement;

    struct output_claim *claims; /* one for each requirement from `first_claim` on */
    size_t claim_count;
    size_t first_claim;
};

/* verify.c: as read_options; NULL if they are faulty. */
const dynshape_verify_options *read_verify_options(const dynshape_verify_options *given,
                                                   dynshape_verify_options *copy);

/* Follows bind_inputs. Returns false if the graph is damaged, or memory ran out. */
bool run_and_judge(struct verification *verification);

/* facts.c: fills in `dims`, and the facts of the run. A failure shows in its arena. */
void bind_dims(struct verification *verification);
/* Is called once there is a verdict, while the run still stands. It may report on the model, and
 * shows a lack of memory in the run's arena. */
struct inspector {
    void (*inspect)(void *context, struct verification *verification, const dynshape_proof *proof);
    void *context;
};

/* dynshape_verify, with an inspector that may be {0}. */
dynshape_status verify_and_inspect(dynshape_model *model, const dynshape_spec *spec,
                                   const dynshape_verify_options *options,
                                   dynshape_findings *findings, struct inspector inspector,
                                   dynshape_proof **proof);

/* bind.c: gives each input of the model its tensor. Unless they pair, the run cannot go on. */
enum pairing_outcome bind_inputs(struct verification *verification);
const struct expr *form_expr(struct verification *verification, const struct affine *form);

/* counterexample.c: the second returns false, and does nothing, for a fault of another kind. */
void write_counterexample(struct buffer *out, struct verification *verification,
                          struct bindings point);
bool report_size_mismatch(struct verification *verification, const struct fault *fault);

/* confirm.c: gives each failure a whole point and its first layer, or else another kind. */
void confirm_failures(struct verification *verification);

/* stored_conditions.c: the ranges and guards of a .pt2, once its symbols are bound. */
void require_stored_conditions(struct run *run);

/* explain.c */
void report_judgement(struct verification *verification);

/* summary.c */
void write_proof_summary(struct buffer *out, const struct verification *verification,
                         dynshape_proof_verdict verdict);
void write_json_shape(struct buffer *out, struct verification *verification,
                      const struct tensor *tensor);

/* Appends nothing, and returns false, unless the size is known in the spec's dims. */
bool write_size(struct buffer *out, struct verification *verification, const struct expr *size);

#endif
