/* Reads an ONNX file. The arguments are the graph's inputs, less those that are weights. */
#ifndef FORMATS_ONNX_ONNX_H
#define FORMATS_ONNX_ONNX_H

#include "formats/reading.h"

void read_onnx(struct reading *reading);

#endif
