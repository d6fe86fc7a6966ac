/* Imports bytes in memory, where dynshape_import needs a file. */
#ifndef FUZZ_IMPORTING_H
#define FUZZ_IMPORTING_H

#include "formats/reading.h"
#include "fuzz/properties.h"

typedef void source_reader(struct reading *reading, struct bytes source);

/* Each import gives a verdict, and any spec survives a round trip. `example` may be NULL. */
void expect_model_import(source_reader *read, enum model_format format, struct bytes source);
void expect_config_import(struct bytes source, const dynshape_inputs *example);

/* Calls a reader of model files on a stream of these bytes. */
void read_as_file(void (*read)(struct reading *), struct reading *reading, struct bytes source);

#endif
