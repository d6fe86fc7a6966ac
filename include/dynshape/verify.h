/* Whether a model runs at every shape that a spec allows. No weight is read, and nothing is run. */
#ifndef DYNSHAPE_VERIFY_H
#define DYNSHAPE_VERIFY_H

#include <dynshape/ops.h>
#include <dynshape/spec.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The graph of an .onnx or a .pt2. It is used by one thread at a time. */
typedef struct dynshape_model dynshape_model;

/* `name` is the file name for findings, or NULL for the path. DYNSHAPE_UNSUPPORTED means that the
 * library was built without what this needs; a finding names it. */
DYNSHAPE_API dynshape_status dynshape_model_open(const char *path, const char *name,
                                                 dynshape_findings *findings,
                                                 dynshape_model **model);
DYNSHAPE_API void dynshape_model_free(dynshape_model *model);

/* What the model declares of its inputs, as a spec to verify it against. A minimum that the file
 * does not give is 1, and a dynamic axis with no name gets a dim of its own. Only errors are
 * reported. */
DYNSHAPE_API dynshape_status dynshape_model_spec(dynshape_model *model, dynshape_findings *findings,
                                                 dynshape_spec **spec);

/* Start from {sizeof(dynshape_verify_options)}; later releases may add fields. */
typedef struct dynshape_verify_options {
    size_t size;
    const char *const *names; /* the model's name for each of the spec's tensors, in order */
    size_t name_count;
    const dynshape_ops *ops; /* rules for operators of your own, or NULL */
} dynshape_verify_options;

/* Test for DYNSHAPE_PROOF_HOLDS: nothing else is a yes. */
typedef enum dynshape_proof_verdict {
    DYNSHAPE_PROOF_UNDECIDED = 0,
    DYNSHAPE_PROOF_HOLDS = 1,
    DYNSHAPE_PROOF_FAILS = 2
} dynshape_proof_verdict;

typedef struct dynshape_model_output {
    const char *name;
    const char *shape; /* JSON: null, or an array of sizes, nulls and expressions over the dims */
} dynshape_model_output;

/* The library allocates it, and later releases may add fields. It needs neither the model nor the
 * spec to stay alive. */
typedef struct dynshape_proof {
    dynshape_proof_verdict verdict;
    const char *summary;        /* a few sentences on what was proved, and how far */
    const char *counterexample; /* JSON inputs that fit the spec and break the model, or NULL */
    const char *node_name;      /* the first layer that breaks there, or NULL */
    const char *node_op;
} dynshape_proof;

/* Gives a proof with DYNSHAPE_OK if the verdict is "holds" or "undecided", and with
 * DYNSHAPE_INVALID if it is "fails". DYNSHAPE_INVALID with no proof means a damaged graph, a
 * faulty option, or inputs that pair with the spec in two ways. `options` may be NULL. */
DYNSHAPE_API dynshape_status dynshape_verify(dynshape_model *model, const dynshape_spec *spec,
                                             const dynshape_verify_options *options,
                                             dynshape_findings *findings, dynshape_proof **proof);

DYNSHAPE_API void dynshape_proof_free(dynshape_proof *proof);

/* In the model's order; NULL past the last. Lent for the life of the proof. */
DYNSHAPE_API const dynshape_model_output *dynshape_proof_output(const dynshape_proof *proof,
                                                                size_t index);

#ifdef __cplusplus
}
#endif

#endif
