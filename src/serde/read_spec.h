/* JSON to a spec or a draft. */
#ifndef SERDE_READ_SPEC_H
#define SERDE_READ_SPEC_H

#include "spec/outline.h"
#include "json/value.h"

/* Reports what is wrong with the document's keys and types, and fills in the outline, which then
 * needs the document no more. Returns false if there is nothing to validate. */
bool read_outline(const json_value *document, struct reporter *reporter, dynshape_spec *spec,
                  struct outline *outline);

#endif
