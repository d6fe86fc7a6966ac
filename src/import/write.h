/* Describes a model's arguments and roots to a builder. */
#ifndef IMPORT_WRITE_H
#define IMPORT_WRITE_H

#include "import/symbols.h"
#include "spec/builder.h"

/* NULL after a failure, which the reporter then holds. */
dynshape_builder *write_spec(const struct symbols *symbols);

#endif
