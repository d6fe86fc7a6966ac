/* The model of --model, which gives names and fixed sizes to a command that proves nothing. */
#ifndef ANALYSIS_VERIFY_GIVEN_MODEL_H
#define ANALYSIS_VERIFY_GIVEN_MODEL_H

#include "graph/model.h"
#include "spec/spec.h"

/* Unlike dynshape_model_open, this works in a build that cannot verify. Call model_free whatever it
 * returns. */
dynshape_status open_given_model(const char *path, dynshape_findings *findings,
                                 struct model *model);

/* Whether the model fixes this axis of an input that is taken to have `rank` axes. */
bool model_fixes_axis(const struct value *input, size_t rank, size_t axis, int64_t *size);

/* A hint or a null gives way to the model's size. Anything else must be that size already. */
bool axis_takes_fixed_size(const dynshape_spec *spec, const dynshape_axis *axis, int64_t size);
void report_fixed_size(struct reporter *reporter, struct place place, const char *path,
                       dynshape_range range, int64_t size);

#endif
