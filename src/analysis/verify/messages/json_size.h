/* A size as an item of a shape in JSON. */
#ifndef ANALYSIS_VERIFY_MESSAGES_JSON_SIZE_H
#define ANALYSIS_VERIFY_MESSAGES_JSON_SIZE_H

#include "symbolic/print.h"

/* A number, an expression in quotes, or null for NULL; after a comma, unless `axis` is 0. */
static inline void write_json_size(struct buffer *out, size_t axis, const struct expr *size) {
    buffer_string(out, axis ? ", " : "");
    if (!size) {
        buffer_string(out, "null");
        return;
    }
    const char *mark = size->kind == EXPR_INTEGER ? "" : "\"";
    buffer_string(out, mark);
    expr_write(out, size);
    buffer_string(out, mark);
}

#endif
