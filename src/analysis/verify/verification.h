/* What the parts of `verify` share. */
#ifndef ANALYSIS_VERIFY_VERIFICATION_H
#define ANALYSIS_VERIFY_VERIFICATION_H

#include "analysis/verify/judge.h"
#include "spec/spec.h"

#include <dynshape/verify.h>

/* An unbounded root is proved up to its minimum plus this. */
enum { UNBOUNDED_REACH = 1 << 20 };

struct dynshape_model {
    struct model model;
    const char *name;
};

struct verification {
    struct run run;
    struct reporter reporter; /* on the spec */
    const dynshape_spec *spec;
    const dynshape_verify_options *options;
    const struct expr **dims;    /* as the spec's */
    const struct tensor **slots; /* for each leaf of the spec, or NULL */
    struct judgement judgement;
};

/* bind.c: gives each input of the model its tensor. Returns false if the two cannot be paired. */
bool bind_inputs(struct verification *verification);

/* explain.c */
void report_fault(struct verification *verification, const struct fault *fault);
void write_counterexample(struct buffer *out, struct verification *verification,
                          struct bindings point);
void write_json_shape(struct buffer *out, const struct tensor *tensor);

#endif
