/* Cuts a stream into JSON documents: one to a line, or each laid out over many. */
#ifndef CLI_IO_FRAMING_H
#define CLI_IO_FRAMING_H

#include "cli/io/document.h"
#include "cli/io/lines.h"
#include "cli/io/output.h"

struct framer {
    struct line_reader lines;
    struct output *verdicts; /* flushed before a wait, for someone who follows a live log */
    struct buffer held; /* lines that were read ahead; each ends in LF unless it passed the limit */
    size_t start;       /* in `held`, of the first line that is not handed out yet */
    size_t lines_before;
    bool has_begun;
    bool is_in_foreign_text; /* it has been named, so its other lines are passed over */
    bool is_log; /* a whole document has stood on one line, so a faulty one ends with its line */
    bool is_cut; /* the latest document passed the size limit in mid-line */
};

/* Puts the next document, faulty or not, in `document`. Returns false at the end, or on a failure,
 * which shows in `lines.error` or in `verdicts`. */
bool next_document(struct framer *framer, struct document *document);

void framer_close(struct framer *framer);

#endif
