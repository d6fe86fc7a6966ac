#include "graph/axis_text.h"

#include "base/identifier.h"
#include "base/text.h"
#include "symbolic/parse.h"

/* As in a spec. Longer text is a name, whatever it holds. */
enum { MAX_FORMULA_BYTES = 1024 };

static bool is_word(const char *text, size_t length, const char *lower_word) {
    size_t same = 0;
    while (same < length && lower_case(text[same]) == lower_word[same]) {
        same++;
    }
    return same == length && !lower_word[same];
}

bool is_placeholder(const char *text) {
    static const char marks[] = " ?*-_.<>";
    static const char *const words[] = {"none", "null", "unk", "unknown", "undefined"};
    int64_t size = 0;
    if (parse_integer(text, &size)) {
        return size < 0;
    }
    size_t length = strlen(text);
    if (strspn(text, marks) == length) {
        return true;
    }
    if (text[0] == '<' && text[length - 1] == '>') {
        text++;
        length -= 2;
    }
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (is_word(text, length, words[i])) {
            return true;
        }
    }
    return false;
}

/* Whether the text calls one of the functions with which sympy and PyTorch print a size. */
static bool calls_a_function(const char *text) {
    static const char *const functions[] = {
        "max",        "min",        "abs",          "floor",      "ceiling",
        "ceil",       "floordiv",   "ceildiv",      "cleandiv",   "truediv",
        "inttruediv", "mod",        "pythonmod",    "floortoint", "ceiltoint",
        "trunctoint", "roundtoint", "powbynatural", "piecewise"};
    while (*text) {
        const size_t length = identifier_length(text);
        for (size_t i = 0; text[length] == '(' && i < COUNT_OF(functions); i++) {
            if (is_word(text, length, functions[i])) {
                return true;
            }
        }
        text += length ? length : 1;
    }
    return false;
}

/* operand: ("+" | "-" | "(")* (name | integer) ")"* */
static bool take_operand(const char **cursor, int *depth) {
    for (; **cursor && strchr(" +-(", **cursor); ++*cursor) {
        *depth += **cursor == '(';
    }
    const size_t digits = strspn(*cursor, "0123456789");
    const size_t length = digits ? digits : identifier_length(*cursor);
    const bool has_leading_zero = **cursor == '0' && strspn(*cursor, "0") < digits;
    *cursor += length;
    while (*depth && take_token(cursor, ")")) {
        --*depth;
    }
    skip_spaces(cursor);
    return length && !has_leading_zero;
}

/* Python would also take names such as "rows or columns" and "1.5" for expressions. */
static bool is_arithmetic(const char *text) {
    int depth = 0;
    while (take_operand(&text, &depth)) {
        if (!*text || !strchr("+-*/%^", *text)) {
            return !*text && !depth;
        }
        text += starts_with(text, "**") || starts_with(text, "//") ? 2 : 1;
    }
    return false;
}

/* PyTorch's words for an axis that it is left to work out. */
static bool is_hint(const char *text) {
    return (take(&text, "Dim.") || take(&text, "_DimHint.")) &&
           (take(&text, "AUTO") || take(&text, "STATIC") || take(&text, "DYNAMIC")) &&
           (!*text || *text == '(');
}

static const struct expr *size_named(struct model *model, const char *name, size_t length) {
    const struct model_symbol *symbol = model_symbol(model, name, length, EVERY_SIZE);
    return symbol ? symbol->expr : NULL;
}

struct formula {
    struct model *model;
    bool has_name;
};

static const struct expr *read_name(void *context, const char **cursor) {
    struct formula *formula = context;
    const char *name = *cursor;
    const size_t length = identifier_length(name);
    *cursor += length;
    formula->has_name = true;
    return length && **cursor != '(' ? size_named(formula->model, name, length) : NULL;
}

static const struct expr *read_formula(struct model *model, const char *text) {
    struct formula formula = {.model = model};
    struct expr_reader reader = {
        .algebra = &model->algebra, .read_name = read_name, .context = &formula};
    const struct expr *size = parse_python(&reader, text);
    /* Whoever wrote "row-row" did not mean 0. */
    const bool names_cancel = formula.has_name && expr_is_integer(size, NULL);
    return size && !size->is_real && !names_cancel ? size : NULL;
}

static const struct expr *size_from_text(struct model *model, const char *text) {
    const size_t length = strlen(text);
    if (is_hint(text)) {
        return NULL;
    }
    const bool is_formula =
        !is_identifier(text) &&
        ((length <= MAX_FORMULA_BYTES && is_arithmetic(text)) || calls_a_function(text));
    return is_formula ? read_formula(model, text) : size_named(model, text, length);
}

struct stored_axis axis_from_text(struct model *model, const char *text) {
    int64_t size = 0;
    if (is_placeholder(text)) {
        return (struct stored_axis){0};
    }
    if (parse_integer(text, &size)) {
        return (struct stored_axis){.size = expr_integer(&model->algebra, size)};
    }
    return (struct stored_axis){.size = size_from_text(model, text), .text = text};
}
