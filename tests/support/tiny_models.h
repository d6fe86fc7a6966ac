/* Model files written by hand, for what no exporter can be asked to produce. */
#ifndef SUPPORT_TINY_MODELS_H
#define SUPPORT_TINY_MODELS_H

#include "base/buffer.h"

#define TINY_MODEL_PATH "/tmp/dynshape-test-XXXXXX"

/* A .pt2 whose input x has the sizes 2*s0 and s1, with s0 in 3..4 and s1 in 3..9, and one guard. */
struct buffer tiny_pt2(const char *guard);

/* An .onnx with the inputs x, of the sizes "s0" and unknown, "shapeless", "sequence", and "sparse",
 * which is an initializer. `ranges` is the text in which PyTorch records the range of s0. */
struct buffer tiny_onnx(const char *ranges);

/* Writes a new file. `path` holds TINY_MODEL_PATH, and receives the name. */
void write_temporary(char *path, const char *bytes, size_t length);

#endif
