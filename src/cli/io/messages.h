/* Text that is safe for a terminal, and complaints on standard error. */
#ifndef CLI_IO_MESSAGES_H
#define CLI_IO_MESSAGES_H

#include "cli/command.h"

/* Appends text for a terminal: all of it, with what is unprintable escaped. */
void write_printable(struct buffer *out, const char *text);

/* The same, but `escape` writes the ASCII characters that are in `reserved`. */
typedef void byte_escaper(struct buffer *out, char byte);
void write_escaped(struct buffer *out, const char *text, const char *reserved,
                   byte_escaper *escape);

/* These print one line on standard error, and return EXIT_TROUBLE. */
PRINTF_LIKE(1, 2) enum exit_code complain(const char *format, ...);
enum exit_code out_of_memory(void);

#endif
