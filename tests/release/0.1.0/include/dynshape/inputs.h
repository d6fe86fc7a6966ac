/* Concrete arguments: checking them against a spec, and completing a draft from them. */
#ifndef DYNSHAPE_INPUTS_H
#define DYNSHAPE_INPUTS_H

#include <dynshape/spec.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An inputs document. It never changes, so threads may share it. */
typedef struct dynshape_inputs dynshape_inputs;

/* The sizes of one tensor. An integer argument has rank 1, with its value as the size. */
typedef struct dynshape_shape {
    const int64_t *sizes;
    size_t rank;
} dynshape_shape;

/* In bindings: no axis gave this dim a value. */
#define DYNSHAPE_UNBOUND ((int64_t)-1)

/* Flags of dynshape_check. */
enum {
    DYNSHAPE_CHECK_TRACING = 1 /* the inputs are an example for torch.export: warn of 0 and 1 */
};

/* Flags of dynshape_complete_draft. */
enum {
    DYNSHAPE_TORCH_EXACT = 1 /* PyTorch's layout: no top-level names, STATIC for a null tensor */
};

/* Parameters are as for dynshape_spec_load. */
DYNSHAPE_API dynshape_status dynshape_inputs_load(const char *text, size_t length, const char *name,
                                                  dynshape_findings *findings,
                                                  dynshape_inputs **inputs);

DYNSHAPE_API void dynshape_inputs_free(dynshape_inputs *inputs);

/* DYNSHAPE_OK if the inputs fit, DYNSHAPE_INVALID if not. Findings are placed in the inputs.
 * `bindings` is NULL, or has room for dynshape_dim_count values and receives each dim's. */
DYNSHAPE_API dynshape_status dynshape_check(const dynshape_spec *spec,
                                            const dynshape_inputs *inputs, unsigned flags,
                                            dynshape_findings *findings, int64_t *bindings);

/* Makes a spec from the JSON of a draft and from example inputs, which must fit it. */
DYNSHAPE_API dynshape_status dynshape_complete_draft(const char *text, size_t length,
                                                     const char *name,
                                                     const dynshape_inputs *example, unsigned flags,
                                                     dynshape_findings *findings,
                                                     dynshape_spec **spec);

#ifdef __cplusplus
}
#endif

#endif
