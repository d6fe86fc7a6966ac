/* Bytes to a spec, a draft or inputs. */
#ifndef SERDE_LOAD_H
#define SERDE_LOAD_H

#include "spec/outline.h"
#include "json/value.h"

#include <dynshape/inputs.h>

struct dynshape_inputs {
    struct arena arena; /* holds all of the inputs but this struct */
    struct source source;
    const dynshape_node *tree; /* a list or a dict */
};

/* As dynshape_spec_load. A draft comes out as a spec whose tree may hold axis maps. */
dynshape_status load_document(const char *text, size_t length, const char *name,
                              enum outline_kind kind, dynshape_findings *findings,
                              dynshape_spec **result);

#endif
