/* The sizes and other numbers that a program stores, and the symbols in them. */
#ifndef FORMATS_PT2_SIZES_H
#define FORMATS_PT2_SIZES_H

#include "formats/pt2/reader.h"

/* Reads the name of a symbol at `*cursor`. A new one may be any integer. */
const struct expr *pt2_take_symbol(struct pt2_reader *reader, const char **cursor);

/* These two return NULL, and report nothing, for text that is not understood. */
const struct expr *pt2_parse_infix(struct pt2_reader *reader, const char *text);
struct stored_condition pt2_parse_assertion(struct pt2_reader *reader, const char *srepr);

/* The srepr of a SymInt, a SymBool or a SymFloat, or NULL if it is a plain number. */
static inline const char *pt2_srepr_of(const json_value *number) {
    return json_string(json_get(json_get(number, "as_expr"), "expr_str"));
}

/* A finite number or a boolean of the program as a constant, else NULL. */
const struct expr *pt2_literal(struct pt2_reader *reader, const json_value *literal);

/* These return false, and report nothing, for what is no size of a tensor, or no such number. */
bool pt2_read_size(struct pt2_reader *reader, const json_value *size, struct stored_axis *axis);
bool pt2_read_number(struct pt2_reader *reader, const json_value *number, const char *literal_key,
                     struct stored_axis *axis);

#endif
