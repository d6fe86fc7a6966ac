/* Inputs made from a spec: ones that fit, to test a model, and near misses, to test a server. */
#ifndef DYNSHAPE_SAMPLE_H
#define DYNSHAPE_SAMPLE_H

#include <dynshape/inputs.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An endless series of inputs documents, in constant memory. One thread uses it at a time. */
typedef struct dynshape_sampler dynshape_sampler;

enum {
    DYNSHAPE_SAMPLE_INVALID = 1 /* near misses, each of which dynshape_check refuses */
};

/* Zero the struct, then set `size` to its sizeof. */
typedef struct dynshape_sample_options {
    size_t size;
    unsigned flags;
    uint64_t seed;                  /* a seed gives the same series until the next release */
    const dynshape_inputs *example; /* NULL, or the source of sizes that the spec does not record */
    const char *model_path;   /* NULL, or an .onnx or a .pt2: gives flat names and fixed sizes */
    const char *const *names; /* as in dynshape_verify_options; only with `model_path` */
    size_t name_count;
} dynshape_sample_options;

/* `options` may be NULL. The spec must outlive the sampler; the example need not. DYNSHAPE_INVALID
 * if the example or the model does not fit, a size is recorded nowhere, or no near miss exists.
 * DYNSHAPE_IO_ERROR and DYNSHAPE_UNSUPPORTED are about the model, as in dynshape_import. */
DYNSHAPE_API dynshape_status dynshape_sampler_new(const dynshape_spec *spec,
                                                  const dynshape_sample_options *options,
                                                  dynshape_findings *findings,
                                                  dynshape_sampler **sampler);

DYNSHAPE_API void dynshape_sampler_free(dynshape_sampler *sampler);

/* How many documents come before the random ones: at least 1. */
DYNSHAPE_API size_t dynshape_sampler_boundary_count(const dynshape_sampler *sampler);

/* Lends the next document until the next call: JSON on one line, with no line end. */
DYNSHAPE_API dynshape_status dynshape_sampler_next(dynshape_sampler *sampler, const char **json);

#ifdef __cplusplus
}
#endif

#endif
