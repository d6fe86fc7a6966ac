/* Writes an ONNX graph from a line of text. Statements are parted by ";", and the last one gives
 * the graph's outputs:
 *
 *   x = [n, 4]; a, b = Split(x, {1, 3}, axis=1); Reshape(b, Shape(x)), a
 *
 *   [n, 2*m, 3]  int64[n]     an input of float32, or of the type named
 *   @[8, 3]  @uint8[8]        a weight whose values are not in the file
 *   3  0.5  {1, -1}  {0.5}    constants: of int64, or of float32 if there is a "."
 *   {1, 2, 3, 4}[2, 2]        a constant of another shape
 *   _                         an input that is left out
 *   com.microsoft::Gelu(x)    a node; its attributes are a=3, a=0.5, a={1, 2}, a="text",
 *                             a=tensor {1}, and a=graph(i=int64[], c=bool[]) { statements }
 */
#ifndef SUPPORT_ONNX_TEXT_H
#define SUPPORT_ONNX_TEXT_H

#include "base/buffer.h"

#include <dynshape/verify.h>

/* Returns a graph's fields, and leaves `*cursor` after the last statement. Appends "name:axes;" to
 * `inputs` for each input, with commas between the axes. Bad text fails the test. */
struct buffer onnx_graph_from_text(const char **cursor, struct buffer *inputs);

/* The same, for text that may be bad: it then returns false, with `*cursor` at the fault. `graph`
 * is the caller's to free either way. */
bool try_graph_from_text(const char **cursor, struct buffer *inputs, struct buffer *graph);

/* Opens a model of these fields, which it frees. NULL if it does not open. */
dynshape_model *model_of_graph(struct buffer graph, int64_t opset, dynshape_findings *findings);

#endif
