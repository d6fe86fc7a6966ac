#include "graph/axis_text.h"

#include "base/text.h"
#include "spec/expression.h"
#include "spec/hint.h"
#include "spec/identifier.h"
#include "symbolic/parse.h"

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

static const struct expr *size_named(struct model *model, const char *name, size_t length) {
    const struct model_symbol *symbol = model_symbol(model, name, length, EVERY_SIZE);
    return symbol ? symbol->expr : NULL;
}

static const struct expr *read_name(void *model, const char **cursor) {
    const char *name = *cursor;
    const size_t length = identifier_length(name);
    *cursor += length;
    return length && **cursor != '(' ? size_named(model, name, length) : NULL;
}

static const struct expr *size_from_text(struct model *model, const char *text) {
    struct hint hint;
    if (hint_parse(text, &hint) == HINT_OK) {
        return NULL;
    }
    /* Python would also read names such as "True" and "rows or columns". */
    struct expression arithmetic;
    expression_parse(&arithmetic, text);
    if (is_identifier(text) || (arithmetic.syntax && !calls_a_function(text))) {
        return size_named(model, text, strlen(text));
    }
    struct expr_reader reader = {
        .algebra = &model->algebra, .read_name = read_name, .context = model};
    const struct expr *size = parse_python(&reader, text);
    /* Whoever wrote "row-row" did not mean 0. */
    const bool names_cancel = arithmetic.name_count && expr_is_integer(size, NULL);
    return size && !size->is_real && !names_cancel ? size : NULL;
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
