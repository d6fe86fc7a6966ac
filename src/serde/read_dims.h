/* Reads the "dims" of a spec or a draft into its outline. */
#ifndef SERDE_READ_DIMS_H
#define SERDE_READ_DIMS_H

#include "serde/read_fields.h"

#define DIM_EXAMPLE "{\"min\": 1, \"max\": 64, \"derived\": []}"

void read_dims(struct reader *reader, struct field field);

#endif
