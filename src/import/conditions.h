/* A spec has no place for a model's guards and assertions, but its ranges may imply them. */
#ifndef IMPORT_CONDITIONS_H
#define IMPORT_CONDITIONS_H

#include "import/symbols.h"

void report_lost_conditions(const struct symbols *symbols);

#endif
