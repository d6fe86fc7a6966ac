#include "spec/torch_names.h"

#include "base/compiler.h"
#include "base/utf8.h"
#include "spec/portable_ranges.inc"

#include <stdlib.h>
#include <string.h>

/* Rows, not pointers, so that starting a program relocates nothing here. */
static const char reserved_names[][32] = {
#include "spec/reserved_names.inc"
};

static int compare_with_reserved(const void *name, const void *reserved) {
    return strcmp(name, reserved);
}

bool is_reserved_name(const char *name) {
    return bsearch(name, reserved_names, COUNT_OF(reserved_names), sizeof *reserved_names,
                   compare_with_reserved) != NULL;
}

bool is_portable_name(const char *name) {
    for (; *name; name++) {
        if ((unsigned char)*name >= 0xC0 &&
            !code_point_in(utf8_decode(name, 4).value, portable_characters,
                           COUNT_OF(portable_characters))) {
            return false;
        }
    }
    return true;
}
