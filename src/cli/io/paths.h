/* What a path stands for: the file behind its links, or an open descriptor. */
#ifndef CLI_IO_PATHS_H
#define CLI_IO_PATHS_H

#include "base/buffer.h"

#include <sys/stat.h>

enum { NO_DESCRIPTOR = -1, FOREIGN_DESCRIPTOR = -2 };

/* Up to and including the last slash. */
size_t folder_length(const char *path);

/* Unlike realpath, this also follows a link to a file that does not exist yet. Returns 0 or an
 * errno. */
int follow_links(const char *path, struct buffer *target);

/* The descriptor that /dev/stdout, /dev/fd/N, or any other way to them, names. One of another
 * process is FOREIGN_DESCRIPTOR. */
int named_descriptor(const char *path);

static inline bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
