#include "base/options.h"

#include <string.h>

/* A size past this was never set, and following it would run off the caller's memory. */
enum { MOST_OPTIONS_BYTES = 1024 };

const void *read_options(const void *given, size_t first_size, void *copy, size_t copy_size) {
    memset(copy, 0, copy_size);
    if (!given) {
        return copy;
    }
    const size_t size = *(const size_t *)given;
    if (size < first_size || size > MOST_OPTIONS_BYTES) {
        return NULL;
    }
    for (size_t i = copy_size; i < size; i++) {
        if (((const unsigned char *)given)[i]) {
            return NULL;
        }
    }
    return memcpy(copy, given, size < copy_size ? size : copy_size);
}
