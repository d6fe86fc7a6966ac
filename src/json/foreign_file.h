/* Tells by its content what a file is that is not JSON. */
#ifndef JSON_FOREIGN_FILE_H
#define JSON_FOREIGN_FILE_H

#include <stddef.h>

struct foreign_file {
    const char *what; /* completes "this is ..." */
    const char *help; /* for someone who gave it in place of a JSON document */
};

/* These say what a file is, or return NULL if it may be meant as JSON. The first needs only the
 * file's first bytes, and takes them as they are; the second takes terminated UTF-8. */
const struct foreign_file *identify_binary(const char *bytes, size_t length);
const struct foreign_file *identify_text(const char *text, size_t length);

/* What identify_binary returns for a format that it does not know. */
extern const struct foreign_file unknown_binary;

#endif
