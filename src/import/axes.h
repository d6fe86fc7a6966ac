/* What a spec can say of each axis of a model. */
#ifndef IMPORT_AXES_H
#define IMPORT_AXES_H

#include "import/symbols.h"
#include "spec/builder.h"

/* Adds an axis of a leaf to the tensor that is open. `text` is an empty buffer to work in. */
void write_axis(dynshape_builder *builder, const struct symbols *symbols,
                const struct argument *leaf, size_t index, struct buffer *text);

/* Those that become DYNAMIC, though the model says more. */
void report_lost_axes(const struct symbols *symbols);

#endif
