/* What a reader of a model file is given. */
#ifndef FORMATS_READING_H
#define FORMATS_READING_H

#include "graph/model.h"

#include <stdio.h>

struct reading {
    struct reporter *reporter; /* faults are bad-model or limit-exceeded, at origin 0 */
    struct model *model;       /* started, and whole only if no failure is recorded */
    enum model_depth depth;
    FILE *file; /* seekable, and at its start */
    int64_t size;
    int io_error;       /* the errno of a failed read, which is no fault of the file */
    bool lacks_library; /* the reader has reported one that it cannot load */
};

#endif
