/* Runs one of import's readers on bytes in memory, where dynshape_import needs a file. */
#ifndef FUZZ_IMPORTING_H
#define FUZZ_IMPORTING_H

#include "fuzz/properties.h"
#include "import/importer.h"

typedef void source_reader(struct importer *importer, struct bytes source);

/* The import gives a verdict, and any spec survives a round trip. `example` may be NULL. */
void expect_import(source_reader *read, struct bytes source, const dynshape_inputs *example);

/* Calls a reader of binary sources on a stream of these bytes. */
void read_as_file(void (*read)(struct importer *, FILE *, int64_t), struct importer *importer,
                  struct bytes source);

#endif
