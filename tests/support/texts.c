#include "support/texts.h"

#include "base/file.h"
#include "support/unit.h"

void append_copies(struct buffer *text, const char *piece, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_string(text, piece);
    }
}

void append_file(struct buffer *text, const char *path) {
    REQUIRE(read_file(path, DYNSHAPE_MAX_DOCUMENT_BYTES, text) == DYNSHAPE_OK,
            "cannot read %s; tests run from the top of the repository", path);
}
