/* Says where a spec's ranges are not the model's. */
#ifndef IMPORT_RANGE_FINDINGS_H
#define IMPORT_RANGE_FINDINGS_H

#include "import/symbols.h"

/* Ranges that an ONNX file stores under names which none of its axes has. */
void report_unmatched_ranges(const struct symbols *symbols);

/* Faulty, widened and doubtful ranges of the roots, which have their names by now. */
void report_changed_ranges(const struct symbols *symbols);

#endif
