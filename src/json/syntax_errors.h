/* Names the ordinary mistakes behind faulty JSON. Pointers are into the reporter's source. */
#ifndef JSON_SYNTAX_ERRORS_H
#define JSON_SYNTAX_ERRORS_H

#include "json/source.h"

/* If a comment begins at `at`, reports it and returns its end; otherwise NULL. */
const char *report_comment(struct reporter *reporter, const char *at);

/* Returns the end of the value if it is clear where that is and the scan may go on, else NULL. */
const char *report_bad_value(struct reporter *reporter, const char *at);

/* Reports, and returns true, if what begins at `at` is plainly not a JSON document. */
bool report_foreign_text(struct reporter *reporter, const char *at);

void report_bad_key(struct reporter *reporter, const char *at);
void report_bad_string(struct reporter *reporter, const char *open_quote, const char *at);
void report_bad_separator(struct reporter *reporter, const char *open_bracket, const char *item_end,
                          const char *at);
void report_trailing_text(struct reporter *reporter, const char *at);
void report_unexpected(struct reporter *reporter, const char *at, const char *expected);

#endif
