/* From a model to a spec. */
#ifndef IMPORT_IMPORT_H
#define IMPORT_IMPORT_H

#include "graph/model.h"

#include <dynshape/import.h>

/* Takes a model and a config as open_model leaves them, and finishes the reporter. It makes no spec
 * if the reporter already holds a failure. */
dynshape_status import_model(struct model *model, const struct buffer *config,
                             const dynshape_import_options *options, struct reporter *reporter,
                             dynshape_spec **spec);

#endif
