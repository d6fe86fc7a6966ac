#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { LEAST_READ = 4096 };

dynshape_status read_descriptor(int descriptor, size_t limit, struct buffer *contents) {
    while (contents->length <= limit) {
        if (!buffer_reserve(contents, LEAST_READ)) {
            return DYNSHAPE_NO_MEMORY;
        }
        const size_t room = contents->capacity - contents->length - 1;
        const size_t allowed = limit - contents->length;
        const ssize_t count = read(descriptor, contents->bytes + contents->length,
                                   room > allowed ? allowed + 1 : room);
        if (count == 0) {
            break;
        }
        if (count > 0) {
            contents->length += (size_t)count;
            contents->bytes[contents->length] = '\0';
        } else if (errno != EINTR) {
            return DYNSHAPE_IO_ERROR;
        }
    }
    return DYNSHAPE_OK;
}

dynshape_status read_file(const char *path, size_t limit, struct buffer *contents) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return DYNSHAPE_IO_ERROR;
    }
    const dynshape_status status = read_descriptor(descriptor, limit, contents);
    close_quietly(descriptor);
    return status;
}

void close_quietly(int descriptor) {
    const int cause = errno;
    close(descriptor);
    errno = cause;
}
