/* Status codes, the version, and what every other header needs. */
#ifndef DYNSHAPE_COMMON_H
#define DYNSHAPE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DYNSHAPE_VERSION "0.1.0"

#if defined(__GNUC__)
#define DYNSHAPE_API __attribute__((visibility("default")))
#else
#define DYNSHAPE_API
#endif

/* The `max` of a range that has no upper end. */
#define DYNSHAPE_UNBOUNDED ((int64_t)-1)

/* The size of the largest spec, draft or inputs document. */
#define DYNSHAPE_MAX_DOCUMENT_BYTES ((size_t)64 << 20)

#ifdef __cplusplus
extern "C" {
#endif

typedef enum dynshape_status {
    DYNSHAPE_OK = 0,         /* there may be warnings among the findings */
    DYNSHAPE_INVALID = 1,    /* the input has faults, or does not fit; the findings say which */
    DYNSHAPE_NO_MEMORY = 2,  /* no verdict was reached */
    DYNSHAPE_MISUSE = 3,     /* the call broke its contract: a NULL argument, an unbalanced end */
    DYNSHAPE_IO_ERROR = 4,   /* a file could not be read; errno says why */
    DYNSHAPE_UNSUPPORTED = 5 /* the library was built without what this needs */
} dynshape_status;

/* Both ends are included. */
typedef struct dynshape_range {
    int64_t min;
    int64_t max; /* or DYNSHAPE_UNBOUNDED */
} dynshape_range;

/* The version of the library in use, which may be later than DYNSHAPE_VERSION. */
DYNSHAPE_API const char *dynshape_version(void);

/* A short phrase for any status. */
DYNSHAPE_API const char *dynshape_status_message(dynshape_status status);

/* Frees text that the library returned. Like every *_free function, it accepts NULL. */
DYNSHAPE_API void dynshape_free(char *text);

#ifdef __cplusplus
}
#endif

#endif
