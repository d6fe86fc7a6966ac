#include "cli/io/document.h"

#include "base/file.h"
#include "base/text.h"
#include "cli/io/messages.h"
#include "json/encoding.h"

#include <errno.h>
#include <unistd.h>

const char *document_name(const char *path) {
    return equals(path, "-") ? STDIN_NAME : path;
}

int document_read(struct document *document, const char *path) {
    *document = (struct document){.name = document_name(path)};
    const dynshape_status status =
        equals(path, "-")
            ? read_descriptor(STDIN_FILENO, DYNSHAPE_MAX_DOCUMENT_BYTES, &document->bytes)
            : read_file(path, DYNSHAPE_MAX_DOCUMENT_BYTES, &document->bytes);
    if (status == DYNSHAPE_OK) {
        return 0;
    }
    return status == DYNSHAPE_NO_MEMORY ? ENOMEM : errno;
}

void document_free(struct document *document) {
    buffer_free(&document->bytes);
    buffer_free(&document->decoded);
}

const struct buffer *document_text(struct document *document) {
    const struct buffer *bytes = &document->bytes;
    const struct detected_encoding detected = detect_encoding(bytes->bytes, bytes->length);
    if (detected.encoding == ENCODING_UTF8 && !detected.mark_length) {
        return bytes;
    }
    if (!document->decoded.length) {
        decode_text(bytes->bytes, bytes->length, &document->decoded);
    }
    return &document->decoded;
}

enum exit_code cannot_read(const char *path, int error) {
    return complain("cannot read %s: %s", document_name(path), strerror(error));
}
