/* Checks an inputs document against a spec. */
#ifndef ANALYSIS_CHECK_CHECK_H
#define ANALYSIS_CHECK_CHECK_H

#include "base/rules.h"

#include <dynshape/inputs.h>

/* dynshape_check, with some more warnings ignored. */
dynshape_status check_inputs(const dynshape_spec *spec, const dynshape_inputs *inputs,
                             unsigned flags, rule_set ignored, dynshape_findings *findings,
                             int64_t *bindings);

#endif
