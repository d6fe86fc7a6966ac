/* The first pass over a file, which finds out whether it is ONNX and passes over its nodes. */
#ifndef FORMATS_ONNX_INTERFACE_H
#define FORMATS_ONNX_INTERFACE_H

#include "formats/onnx/wire.h"

/* Gives the model its arguments and their symbols. Returns the text of its ranges, or NULL. */
const char *read_interface(struct wire *wire);

#endif
