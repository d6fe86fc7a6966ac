/* Convolution, for the operators that fuse it with something or move its channels. */
#ifndef OPS_ONNX_CONVOLUTION_H
#define OPS_ONNX_CONVOLUTION_H

#include "ops/onnx/window.h"

struct convolution {
    const struct tensor *image;
    const struct tensor *weights;
    const struct tensor *bias; /* or NULL */
    enum layout layout;        /* of the image and the result */
    enum layout weight_layout;
};

/* States Conv's conditions, with the node's attributes, and gives the shape of its result. */
struct shape convolution_shape(struct step *step, struct convolution convolution);

/* The whole rule of QLinearConv. */
void quantized_convolution(struct step *step, enum layout layout);

#endif
