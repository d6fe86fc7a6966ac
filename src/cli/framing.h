/* Cuts a stream into JSON documents: one to a line, or each laid out over many. */
#ifndef CLI_FRAMING_H
#define CLI_FRAMING_H

#include "cli/document.h"
#include "cli/lines.h"

struct framer {
    struct line_reader lines;
    struct buffer held; /* a line that was read ahead, and begins the next document */
    bool is_log;        /* a whole document has stood on one line, so every line is one */
    bool is_cut;        /* the latest document passed the size limit in mid-line */
};

/* Puts the next document, faulty or not, in `document`. Returns false at the end, or on a failure,
 * which shows in `lines.error`. */
bool next_document(struct framer *framer, struct document *document);

void framer_close(struct framer *framer);

#endif
