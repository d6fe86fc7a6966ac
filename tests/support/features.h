/* What a build that lacks libraries can still do. */
#ifndef SUPPORT_FEATURES_H
#define SUPPORT_FEATURES_H

#include <stdbool.h>
#include <string.h>

/* Whether the build reads each kind of model that the text names. */
static inline bool can_read_models(const char *text) {
    bool can_read = text != NULL;
#ifndef HAVE_LIBZIP
    can_read &= !strstr(text, ".pt2");
#endif
#ifndef HAVE_NANOPB
    can_read &= !strstr(text, ".onnx");
#endif
    return can_read;
}

static inline bool can_verify(const char *text) {
#ifdef HAVE_ISL
    return can_read_models(text);
#else
    (void)text;
    return false;
#endif
}

#endif
