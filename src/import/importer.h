/* What every step of an import is given. */
#ifndef IMPORT_IMPORTER_H
#define IMPORT_IMPORTER_H

#include "graph/model.h"
#include "import/examples.h"

#include <dynshape/import.h>

struct importer {
    struct model *model;
    struct arena *arena; /* a failure shows here */
    const dynshape_import_options *options;
    struct examples examples;
    struct map opts; /* the int64_t opt size of a symbol, by its name */
    struct reporter *reporter;
    bool is_declaration; /* as for dynshape_model_spec: no axis that a dim can say is left a hint */
};

#endif
