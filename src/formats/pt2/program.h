/* The JSON of an exported program. */
#ifndef FORMATS_PT2_PROGRAM_H
#define FORMATS_PT2_PROGRAM_H

#include "formats/reading.h"

/* The text is terminated, and may be altered. The reading's file is not used. */
void read_pt2_program(struct reading *reading, char *text, size_t length);

#endif
