/* The second pass over a file, for its functions and its graph. */
#ifndef FORMATS_ONNX_LAYERS_H
#define FORMATS_ONNX_LAYERS_H

#include "formats/onnx/wire.h"

/* Gives the model its graph. It has its arguments already. */
void read_layers(struct wire *wire);

#endif
