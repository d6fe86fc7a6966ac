/* Reading whole files, up to a limit. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/buffer.h"

/* Append to `contents` until the end, or until it holds more than `limit` bytes, so that a caller
 * can refuse an endless pipe. On DYNSHAPE_IO_ERROR, errno says why. */
dynshape_status read_descriptor(int descriptor, size_t limit, struct buffer *contents);
dynshape_status read_file(const char *path, size_t limit, struct buffer *contents);

/* Closes a descriptor that was only read, and leaves errno as it was. */
void close_quietly(int descriptor);

#endif
