/* JSON to a spec or a draft. */
#ifndef SERDE_READ_SPEC_H
#define SERDE_READ_SPEC_H

#include "model/outline.h"
#include "json/value.h"

/* Reports what is wrong with the document's keys and types, then validates the rest. */
void read_spec(const json_value *document, enum outline_kind kind, struct reporter *reporter,
               dynshape_spec *spec);

#endif
