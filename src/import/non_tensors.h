/* What a spec keeps of arguments that are no tensors: an integer's bounds, and nothing else. */
#ifndef IMPORT_NON_TENSORS_H
#define IMPORT_NON_TENSORS_H

#include "import/symbols.h"

/* For a dynamic integer. */
struct interval integer_bounds(const struct symbols *symbols, const struct value *integer);

void report_non_tensors(const struct symbols *symbols);

#endif
