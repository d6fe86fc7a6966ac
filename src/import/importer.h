/* What every step of an import is given. */
#ifndef IMPORT_IMPORTER_H
#define IMPORT_IMPORTER_H

#include "graph/model.h"
#include "import/examples.h"

#include <dynshape/import.h>

struct importer {
    struct model *model;
    struct arena *arena; /* the model's; a failure shows here */
    const dynshape_import_options *options;
    struct examples examples;
    struct reporter *reporter;
};

#endif
