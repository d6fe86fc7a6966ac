/* Where text goes: a standard stream, or a file that is replaced atomically. */
#ifndef CLI_IO_OUTPUT_H
#define CLI_IO_OUTPUT_H

#include "cli/io/messages.h"

/* Append to `text`, and end with output_commit or output_discard. */
struct output {
    struct buffer text;      /* not yet written */
    const char *path;        /* NULL for a stream */
    bool appends;            /* the path names a descriptor of another process */
    int descriptor;          /* -1 until the file is opened, at the first write */
    int error;               /* the errno of the first failure */
    struct buffer target;    /* `path` with its symbolic links followed */
    struct buffer temporary; /* empty if the target is written directly, as a device is */
};

struct output output_to_stream(int descriptor);

/* For -o. A path that names a descriptor, as /dev/stdout does, gives a stream. */
struct output output_to_path(const char *path);

/* Both return whether all is well so far. output_drain writes only once much is waiting. */
bool output_flush(struct output *output);
bool output_drain(struct output *output);

/* Writes the rest and puts the file in place. On a failure, says so and leaves the old file. */
enum exit_code output_commit(struct output *output);

/* Leaves the old file as it was. A standard stream still gets what is waiting. */
void output_discard(struct output *output);

/* Keeps the mode, the group, and the owner as far as the system allows. */
enum exit_code replace_file(const char *path, const char *text);

#endif
