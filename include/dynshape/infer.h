/* Narrowing a spec to the shapes at which a model runs. */
#ifndef DYNSHAPE_INFER_H
#define DYNSHAPE_INFER_H

#include <dynshape/inputs.h>
#include <dynshape/verify.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Start from {sizeof(dynshape_infer_options)}; later releases may add fields. */
typedef struct dynshape_infer_options {
    size_t size;
    const dynshape_verify_options *verify; /* or NULL */
    const dynshape_inputs *example;        /* inputs that the result must accept, or NULL */
} dynshape_infer_options;

/* Makes a spec that lies within `spec`, and at which dynshape_verify finds no failure. To start
 * from what the model declares, pass the result of dynshape_model_spec. A lossy-conversion warning
 * says that shapes which work are left out. `options` may be NULL.
 *
 * Unless they are NULL, `proof` receives the proof of the result, which may be undecided, and
 * `changes` receives prose for people, a line for each change: "" if there is none.
 *
 * DYNSHAPE_INVALID means that no working shape was found, or that the spec or the model refuses the
 * example. */
DYNSHAPE_API dynshape_status dynshape_infer(dynshape_model *model, const dynshape_spec *spec,
                                            const dynshape_infer_options *options,
                                            dynshape_findings *findings, dynshape_spec **inferred,
                                            dynshape_proof **proof, char **changes);

#ifdef __cplusplus
}
#endif

#endif
