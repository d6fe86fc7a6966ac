/* The ranges that PyTorch's dynamo exporter leaves in a graph's metadata. They are keyed by its own
 * symbols even where it gave the axes the user's names, and nothing records which became which. */
#ifndef FORMATS_ONNX_RANGES_H
#define FORMATS_ONNX_RANGES_H

#include "formats/onnx/wire.h"

#define RANGES_KEY "pkg.torch.export.ExportedProgram.range_constraints"

/* Gives the model all the ranges in `text`, or none and a warning if their notation is unknown. */
void read_ranges(struct wire *wire, const char *text);

#endif
