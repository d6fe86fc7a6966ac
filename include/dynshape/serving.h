/* Checking the shapes of a request by slot, with no JSON and no strings.
 *
 * The slots of a spec are its tensors, integer arguments and nulls, in document order. A server
 * looks them up once, then passes an array with one shape a slot for each request. A slot for
 * which the spec gives no size may be left as {NULL, 0}: a null, an integer argument, `[]`, or an
 * array of nulls.
 */
#ifndef DYNSHAPE_SERVING_H
#define DYNSHAPE_SERVING_H

#include <dynshape/inputs.h>

#ifdef __cplusplus
extern "C" {
#endif

DYNSHAPE_API size_t dynshape_slot_count(const dynshape_spec *spec);

/* NULL past the last. */
DYNSHAPE_API const dynshape_node *dynshape_slot_node(const dynshape_spec *spec, size_t slot);

/* `path` is as dynshape_node_path gives it: "mask", "kv[0][1]". If keys with dots or brackets give
 * two slots one path, this finds the first. It may also be a flat name: "kv_0_1", "kv.0.1", or
 * torch.onnx's spelling. An ambiguous one is not found. The first search for one allocates an
 * index, and finds nothing if memory runs out. */
DYNSHAPE_API bool dynshape_slot_find(const dynshape_spec *spec, const char *path, size_t *slot);

/* Whether the shapes fit. It allocates nothing and writes only to `bindings`, which has room for
 * dynshape_dim_count values. If they fit, it holds each dim's value, or DYNSHAPE_UNBOUND for one
 * that no axis uses. No argument is checked for NULL. */
DYNSHAPE_API bool dynshape_fits(const dynshape_spec *spec, const dynshape_shape *shapes,
                                int64_t *bindings);

/* The same verdict as a status, with a finding for each reason. The findings point into the spec
 * and have no position. This allocates, so call it once dynshape_fits has refused. */
DYNSHAPE_API dynshape_status dynshape_explain_shapes(const dynshape_spec *spec,
                                                     const dynshape_shape *shapes,
                                                     dynshape_findings *findings);

#ifdef __cplusplus
}
#endif

#endif
