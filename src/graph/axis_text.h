/* Axes that a file gives by name, as ONNX and configs do. */
#ifndef GRAPH_AXIS_TEXT_H
#define GRAPH_AXIS_TEXT_H

#include "graph/model.h"

/* Whether the text stands for "unknown", as "?" and "-1" do. As a name it would tie unrelated axes
 * together. */
bool is_placeholder(const char *text);

/*   "8"                   a size, with no text
 *   "2*n", "Max(1, n)"    an expression over the model's symbols, which it adds to
 *   "n", "batch size"     one symbol
 *   "n^2", "Dim.AUTO"     only text, since it is not understood
 *   "?", "-1"             neither a size nor text
 * The text is UTF-8, and is not copied. A failure shows in the model's arena. */
struct stored_axis axis_from_text(struct model *model, const char *text);

#endif
