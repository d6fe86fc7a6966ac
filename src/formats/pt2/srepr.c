/* Turns sympy's srepr, such as `Mul(Integer(2), Symbol('s0', integer=True))`, into infix text. */
#include "base/identifier.h"
#include "base/text.h"
#include "formats/pt2/pt2.h"
#include "spec/expression.h"

enum { MAX_SREPR_DEPTH = 64 };

static const struct operation {
    const char *opening;
    const char *infix;
    bool encloses_operands;
    const char *call; /* what precedes its operands, which a ")" follows */
} OPERATIONS[] = {
    {"Add(", " + ", false, NULL},
    {"Mul(", "*", true, NULL},
    {"FloorDiv(", "//", true, NULL},
    {"CleanDiv(", "//", true, NULL},
    {"Mod(", " % ", true, NULL},
    {"PythonMod(", " % ", true, NULL},
    {"Pow(", "**", true, NULL},
    {"PowByNatural(", "**", true, NULL},
    {"Max(", ", ", false, "max("},
    {"Min(", ", ", false, "min("},
    {"Equality(", " == ", false, NULL},
    {"Unequality(", " != ", false, NULL},
    {"GreaterThan(", " >= ", false, NULL},
    {"LessThan(", " <= ", false, NULL},
    {"StrictGreaterThan(", " > ", false, NULL},
    {"StrictLessThan(", " < ", false, NULL},
    {"Or(", " or ", true, NULL},
    {"And(", " and ", true, NULL},
    {"Not(", "", false, "not ("},
};

/* The first so many operations are those of a size. */
enum { SIZE_OPERATIONS = 10 };

/* symbol: "Symbol('" name "'" (", " assumption)* ")" */
static bool convert_symbol(const char **cursor, struct buffer *infix) {
    const size_t length = identifier_length(*cursor);
    buffer_append(infix, *cursor, length);
    *cursor += length;
    if (!length || !take(cursor, "'")) {
        return false;
    }
    *cursor += strcspn(*cursor, "()");
    return take(cursor, ")");
}

/* term: symbol | "Integer(" integer ")" | operation "(" term ("," term)* ")" */
static bool convert(const char **cursor, struct buffer *infix, const struct operation *outer,
                    size_t known, size_t depth) {
    skip_spaces(cursor);
    if (take(cursor, "Symbol('")) {
        return convert_symbol(cursor, infix);
    }
    int64_t integer = 0;
    if (take(cursor, "Integer(")) {
        const bool fits = take_integer(cursor, &integer);
        buffer_integer(infix, integer);
        return fits && take(cursor, ")");
    }
    size_t index = 0;
    while (index < known && !take(cursor, OPERATIONS[index].opening)) {
        index++;
    }
    if (index == known || depth == MAX_SREPR_DEPTH) {
        return false;
    }
    const struct operation *operation = &OPERATIONS[index];
    const bool is_enclosed = outer && outer->encloses_operands;
    buffer_string(infix, is_enclosed ? "(" : "");
    const char *separator = operation->call ? operation->call : "";
    do {
        buffer_string(infix, separator);
        separator = operation->infix;
        if (!convert(cursor, infix, operation, known, depth + 1)) {
            return false;
        }
    } while (infix->length <= MAX_EXPRESSION_BYTES && take(cursor, ","));
    buffer_string(infix, operation->call ? ")" : "");
    buffer_string(infix, is_enclosed ? ")" : "");
    return take(cursor, ")");
}

static bool convert_whole(const char *srepr, struct buffer *infix, size_t known) {
    return convert(&srepr, infix, NULL, known, 0) && !*srepr &&
           infix->length <= MAX_EXPRESSION_BYTES;
}

bool pt2_srepr_to_infix(const char *srepr, struct buffer *infix) {
    return convert_whole(srepr, infix, SIZE_OPERATIONS);
}

bool pt2_srepr_to_condition(const char *srepr, struct buffer *infix) {
    return convert_whole(srepr, infix, COUNT_OF(OPERATIONS));
}
