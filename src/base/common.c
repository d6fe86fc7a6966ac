#include <dynshape/common.h>

#include <stdlib.h>

const char *dynshape_version(void) {
    return DYNSHAPE_VERSION;
}

const char *dynshape_status_message(dynshape_status status) {
    switch (status) {
    case DYNSHAPE_OK:
        return "no error";
    case DYNSHAPE_INVALID:
        return "the input has faults";
    case DYNSHAPE_NO_MEMORY:
        return "out of memory";
    case DYNSHAPE_MISUSE:
        return "a call broke its contract";
    case DYNSHAPE_IO_ERROR:
        return "a file could not be read";
    case DYNSHAPE_UNSUPPORTED:
        return "this build lacks support for that format";
    }
    return "unknown status";
}

void dynshape_free(char *text) {
    free(text);
}
