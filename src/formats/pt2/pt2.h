/* Reads the .pt2 files of PyTorch 2.6 to 2.14. */
#ifndef FORMATS_PT2_PT2_H
#define FORMATS_PT2_PT2_H

#include "formats/reading.h"

void read_pt2(struct reading *reading);

#endif
