/* Reads a stream a line at a time, in memory that does not grow with its length. */
#ifndef CLI_IO_LINES_H
#define CLI_IO_LINES_H

#include "json/encoding.h"

struct line_reader {
    int descriptor;
    int error;     /* the errno of a failure, which ends the stream */
    size_t number; /* of the latest line, from 1 */

    enum encoding encoding;
    bool knows_encoding;
    bool is_at_end;
    bool follows_return; /* the latest line ended in CR, so an LF may come next */
    struct buffer raw;   /* read, and not yet decoded */
    struct buffer text;  /* decoded; what lies before `start` is used up */
    size_t start;
    struct buffer head; /* the first bytes, if they are those of a known binary format */
};

/* `path` may be "-". Returns 0 or an errno; close the reader either way. */
int lines_open(struct line_reader *reader, const char *path);
void lines_close(struct line_reader *reader);

/* Appends the next line as UTF-8, without its LF, CRLF or CR, and returns false if there is none.
 * Once `line` holds more than `limit` bytes this returns, and the rest of the line is left. */
bool lines_next(struct line_reader *reader, struct buffer *line, size_t limit);

/* Passes over the rest of a line that lines_next cut short. */
void lines_skip_rest(struct line_reader *reader);

/* Whether lines_next would have to wait for the stream. */
bool lines_must_read(const struct line_reader *reader);

#endif
