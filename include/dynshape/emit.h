/* Carrying a spec to PyTorch and to deployment tools. */
#ifndef DYNSHAPE_EMIT_H
#define DYNSHAPE_EMIT_H

#include <dynshape/inputs.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum dynshape_target {
    DYNSHAPE_TARGET_TORCH = 0,         /* a spec that PyTorch's loader takes */
    DYNSHAPE_TARGET_PYTHON = 1,        /* source that defines dynamic_shapes */
    DYNSHAPE_TARGET_TRTEXEC = 2,       /* three flags, quoted for a POSIX shell */
    DYNSHAPE_TARGET_ONNXRUNTIME = 3,   /* options of its TensorRT provider, as JSON */
    DYNSHAPE_TARGET_OPENVINO = 4,      /* the value of ovc --input */
    DYNSHAPE_TARGET_DYNAMIC_AXES = 5,  /* for torch.onnx, as JSON */
    DYNSHAPE_TARGET_TRITON = 6,        /* config.pbtxt; needs `model_path` */
    DYNSHAPE_TARGET_TORCH_TENSORRT = 7 /* source that defines inputs */
} dynshape_target;

/* The size of a root dim that a TensorRT profile is tuned for. If no dim has the name, it may be
 * that of an input of rank 1. */
typedef struct dynshape_opt_size {
    const char *dim;
    int64_t size;
} dynshape_opt_size;

/* The whole shape of one input to tune for, which gives the sizes of its dims. */
typedef struct dynshape_opt_shape {
    const char *input; /* the name that the target gets, or one that dynshape_slot_find takes */
    const int64_t *sizes;
    size_t rank;
} dynshape_opt_shape;

/* Start from {sizeof(dynshape_emit_options)}; later releases may add fields. */
typedef struct dynshape_emit_options {
    size_t size;
    const dynshape_inputs *example; /* gives names, opt sizes and unrecorded sizes, or NULL */
    const dynshape_opt_size *opt_sizes;
    size_t opt_size_count;
    const char *const *names; /* one for each tensor in order, in place of its joined path */
    size_t name_count;
    const char *model_path; /* an .onnx or a .pt2: gives names, order, types and fixed sizes */
    const dynshape_opt_shape *opt_shapes;
    size_t opt_shape_count;
} dynshape_emit_options;

/* Writes the spec in the target's form, with a final newline. `options` may be NULL.
 * DYNSHAPE_INVALID if the target cannot express the spec, or an option, the example or the model
 * does not fit it. Each constraint that the target drops draws a lossy-conversion warning.
 * DYNSHAPE_IO_ERROR and DYNSHAPE_UNSUPPORTED are about the model, as in dynshape_import. */
DYNSHAPE_API dynshape_status dynshape_emit(const dynshape_spec *spec, dynshape_target target,
                                           const dynshape_emit_options *options,
                                           dynshape_findings *findings, char **text);

#ifdef __cplusplus
}
#endif

#endif
