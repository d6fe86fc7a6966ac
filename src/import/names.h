/* Gives each root the name of a dim. */
#ifndef IMPORT_NAMES_H
#define IMPORT_NAMES_H

#include "import/symbols.h"

/* Applies the caller's renamings too. A failure shows in the arena. */
void name_roots(struct symbols *symbols);

#endif
