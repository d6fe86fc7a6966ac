/* What terminals, launchers and browsers add to the lines that a program prints. */
#ifndef BASE_LOG_TEXT_H
#define BASE_LOG_TEXT_H

#include <stddef.h>

#define NO_BREAK_SPACE "\xC2\xA0" /* indents a log that was copied from a web page */

/* Passes over the terminal control sequences at `offset` of terminated text. */
size_t skip_colour(const char *text, size_t offset);

/* What tells a process's lines from those of others, such as "[rank3", or a length of 0. */
const char *find_process_tag(const char *text, size_t *length);

#endif
