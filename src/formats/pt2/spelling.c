#include "formats/pt2/spelling.h"

#include "base/buffer.h"
#include "base/text.h"
#include "symbolic/parse.h"

enum { MAX_SPELT_BYTES = 1024 };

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

/* symbol: "Symbol('" name "'" (", " assumption)* ")" */
static bool spell_symbol(const char **cursor, struct buffer *infix) {
    const size_t length = strcspn(*cursor, "'");
    buffer_append(infix, *cursor, length);
    *cursor += length;
    if (!length || !take(cursor, "'")) {
        return false;
    }
    *cursor += strcspn(*cursor, "()");
    return take(cursor, ")");
}

/* term: symbol | "Integer(" integer ")" | operation "(" term ("," term)* ")" */
static bool spell(const char **cursor, struct buffer *infix, const struct operation *outer,
                  size_t depth) {
    skip_spaces(cursor);
    if (take(cursor, "Symbol('")) {
        return spell_symbol(cursor, infix);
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
    if (index == COUNT_OF(OPERATIONS) || depth == MAX_PARSE_DEPTH) {
        return false;
    }
    const struct operation *operation = &OPERATIONS[index];
    const bool is_enclosed = outer && outer->encloses_operands;
    buffer_string(infix, is_enclosed ? "(" : "");
    const char *separator = operation->call ? operation->call : "";
    do {
        buffer_string(infix, separator);
        separator = operation->infix;
        if (!spell(cursor, infix, operation, depth + 1)) {
            return false;
        }
    } while (infix->length <= MAX_SPELT_BYTES && take(cursor, ","));
    buffer_string(infix, operation->call ? ")" : "");
    buffer_string(infix, is_enclosed ? ")" : "");
    return take(cursor, ")");
}

const char *pt2_spell(struct arena *arena, const char *srepr) {
    struct buffer infix = {0};
    const char *cursor = srepr;
    const bool is_spelt =
        spell(&cursor, &infix, NULL, 0) && !*cursor && infix.length <= MAX_SPELT_BYTES;
    const char *text = arena_string(arena, is_spelt ? buffer_text(&infix) : srepr);
    arena->failed |= infix.failed;
    buffer_free(&infix);
    return text;
}
