/* Turns sympy's srepr, such as `Mul(Integer(2), Symbol('s0', integer=True))`, into infix text. */
#include "base/text.h"
#include "interop/pt2.h"
#include "model/expression.h"
#include "model/identifier.h"

enum { MAX_SREPR_DEPTH = 64 };

static const struct operation {
    const char *opening;
    const char *infix;
    bool encloses_operands;
} OPERATIONS[] = {
    {"Add(", " + ", false},    {"Mul(", "*", true},           {"FloorDiv(", "//", true},
    {"CleanDiv(", "//", true}, {"Mod(", " % ", true},         {"PythonMod(", " % ", true},
    {"Pow(", "**", true},      {"PowByNatural(", "**", true},
};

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
                    size_t depth) {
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
    while (index < COUNT_OF(OPERATIONS) && !take(cursor, OPERATIONS[index].opening)) {
        index++;
    }
    if (index == COUNT_OF(OPERATIONS) || depth == MAX_SREPR_DEPTH) {
        return false;
    }
    const struct operation *operation = &OPERATIONS[index];
    const bool is_enclosed = outer && outer->encloses_operands;
    const char *separator = is_enclosed ? "(" : "";
    do {
        buffer_string(infix, separator);
        separator = operation->infix;
        if (!convert(cursor, infix, operation, depth + 1)) {
            return false;
        }
    } while (infix->length <= MAX_EXPRESSION_BYTES && take(cursor, ","));
    buffer_string(infix, is_enclosed ? ")" : "");
    return take(cursor, ")");
}

bool pt2_srepr_to_infix(const char *srepr, struct buffer *infix) {
    return convert(&srepr, infix, NULL, 0) && !*srepr && infix->length <= MAX_EXPRESSION_BYTES;
}

bool pt2_srepr_to_comparison(const char *srepr, struct buffer *infix) {
    static const struct operation relations[] = {
        {"Equality(", " == ", false},         {"Unequality(", " != ", false},
        {"GreaterThan(", " >= ", false},      {"LessThan(", " <= ", false},
        {"StrictGreaterThan(", " > ", false}, {"StrictLessThan(", " < ", false}};
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        if (take(&srepr, relations[i].opening)) {
            const bool has_left = convert(&srepr, infix, NULL, 0) && take(&srepr, ",");
            buffer_string(infix, relations[i].infix);
            return has_left && convert(&srepr, infix, NULL, 0) && equals(srepr, ")");
        }
    }
    return false;
}
