/* Tells by its content what a file is, and hands it to its reader. */
#ifndef FORMATS_OPEN_H
#define FORMATS_OPEN_H

#include "graph/model.h"

/* Starts `model` whatever the outcome, so end with model_free. The file may be a pipe.
 *
 * Text that may be JSON is not read here: the model is an empty MODEL_CONFIG, which a caller that
 * needs layers should refuse, and the text goes to `config`, an empty buffer, unless that is NULL.
 *
 * DYNSHAPE_INVALID and DYNSHAPE_UNSUPPORTED, for a library that is lacking, come with a finding.
 * On DYNSHAPE_IO_ERROR, errno says why. The reporter is left for the caller to finish. */
dynshape_status open_model(const char *path, enum model_depth depth, struct reporter *reporter,
                           struct model *model, struct buffer *config);

#endif
