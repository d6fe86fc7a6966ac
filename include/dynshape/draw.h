/* A model's layers, each with its shapes in the dims of a spec. */
#ifndef DYNSHAPE_DRAW_H
#define DYNSHAPE_DRAW_H

#include <dynshape/verify.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum dynshape_drawing_form {
    DYNSHAPE_DRAW_TABLE = 0,
    DYNSHAPE_DRAW_JSON = 1,
    DYNSHAPE_DRAW_DOT = 2,
    DYNSHAPE_DRAW_TENSORBOARD = 3 /* binary, for a file with "tfevents" in its name */
} dynshape_drawing_form;

/* Start from {sizeof(dynshape_draw_options)}; later releases may add fields. */
typedef struct dynshape_draw_options {
    size_t size;
    const dynshape_verify_options *verify; /* or NULL */
    bool shows_all; /* constants and shape arithmetic are drawn as other layers are */
} dynshape_draw_options;

/* Verifies the model, with the findings of dynshape_verify, and draws it. A model that fails is
 * drawn too: the status is DYNSHAPE_OK, and the layer is marked. `*bytes` has a terminator past its
 * `*length`; free it with dynshape_free. `options` and `length` may be NULL. */
DYNSHAPE_API dynshape_status dynshape_draw(dynshape_model *model, const dynshape_spec *spec,
                                           dynshape_drawing_form form,
                                           const dynshape_draw_options *options,
                                           dynshape_findings *findings, char **bytes,
                                           size_t *length);

#ifdef __cplusplus
}
#endif

#endif
