/* A file that a command has read. */
#ifndef CLI_IO_DOCUMENT_H
#define CLI_IO_DOCUMENT_H

#include "cli/command.h"

#define STDIN_NAME "<stdin>"

struct document {
    const char *name; /* as findings name it */
    struct buffer bytes;
    struct buffer decoded; /* filled by document_text if the bytes are not plain UTF-8 */
    size_t lines_before;   /* of a document that is one line of a log */
};

/* The name under which a path, or "-", is shown. */
const char *document_name(const char *path);

/* Reads just past the size limit at most. Returns 0 or an errno. */
int document_read(struct document *document, const char *path);
void document_free(struct document *document);

/* The text that findings count their offsets in. */
const struct buffer *document_text(struct document *document);

/* Says why a file could not be read, and returns EXIT_TROUBLE. */
enum exit_code cannot_read(const char *path, int error);

#endif
