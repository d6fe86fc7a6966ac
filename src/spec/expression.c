#include "spec/expression.h"

#include "base/checked.h"
#include "base/identifier.h"
#include "base/text.h"
#include "base/utf8.h"

/* The terms form a stack. A value's terms run from `first` to the top, and after a syntax fault
 * every parse function returns at once. */
struct parser {
    struct expression *expression;
    const char *at;
};

struct value {
    size_t first;
    int64_t constant;
    bool is_opaque; /* a part of a formula that is not affine, and whose terms mean nothing */
};

static struct span span_between(const struct parser *parser, const char *start, const char *end) {
    return (struct span){(uint32_t)(start - parser->expression->text), (uint32_t)(end - start)};
}

static void note_first(struct span *fault, struct span span) {
    if (!fault->length) {
        *fault = span;
    }
}

static void fail(struct parser *parser, enum syntax_fault fault, const char *token) {
    if (!parser->expression->syntax) {
        size_t length = is_digit(*token) ? strspn(token, "0123456789") : identifier_length(token);
        length = length ? length : utf8_decode_name(token, 4).length;
        parser->expression->syntax = fault;
        parser->expression->syntax_span = span_between(parser, token, token + length);
    }
}

/* Overflow saturates: signs stay right, and a wrong sign is the fault that is reported first.
 * INT64_MIN counts as overflow, since it could not be printed and read again. */
static int64_t add(struct parser *parser, int64_t a, int64_t b, struct span blame) {
    int64_t sum = 0;
    if (add_int64(a, b, &sum) && sum != INT64_MIN) {
        return sum;
    }
    note_first(&parser->expression->overflow_span, blame);
    return a < 0 ? -INT64_MAX : INT64_MAX;
}

static int64_t multiply(struct parser *parser, int64_t a, int64_t b, struct span blame) {
    int64_t product = 0;
    if (multiply_int64(a, b, &product) && product != INT64_MIN) {
        return product;
    }
    note_first(&parser->expression->overflow_span, blame);
    return (a < 0) != (b < 0) ? -INT64_MAX : INT64_MAX;
}

static void scale(struct parser *parser, struct value *value, int64_t factor, struct span blame) {
    struct expression *expression = parser->expression;
    value->constant = multiply(parser, value->constant, factor, blame);
    if (factor == 0) {
        expression->term_count = value->first;
    }
    for (size_t i = value->first; i < expression->term_count; i++) {
        struct expression_term *term = &expression->terms[i];
        term->coefficient = multiply(parser, term->coefficient, factor, blame);
        term->blame = factor < 0 ? blame : term->blame;
    }
}

/* Adds `right`, whose terms lie on top of those of `left`, and drops terms that cancel. */
static void combine(struct parser *parser, struct value *left, struct value right,
                    struct span blame) {
    struct expression *expression = parser->expression;
    struct expression_term *terms = expression->terms;
    left->constant = add(parser, left->constant, right.constant, blame);
    left->is_opaque |= right.is_opaque;
    size_t end = right.first;
    for (size_t i = right.first; i < expression->term_count; i++) {
        const struct expression_term term = terms[i];
        size_t same = left->first;
        while (same < end && terms[same].name != term.name) {
            same++;
        }
        if (same == end) {
            terms[end++] = term;
            continue;
        }
        terms[same].coefficient = add(parser, terms[same].coefficient, term.coefficient, blame);
        terms[same].blame = term.coefficient < 0 ? term.blame : terms[same].blame;
        if (terms[same].coefficient == 0) {
            terms[same] = terms[--end];
        }
    }
    expression->term_count = end;
}

static struct span span_since(const struct parser *parser, const char *start) {
    const char *end = parser->at;
    while (end > start && end[-1] == ' ') {
        end--;
    }
    return span_between(parser, start, end);
}

static int64_t parse_number(struct parser *parser) {
    const char *start = parser->at;
    int64_t number = INT64_MAX;
    if (!take_integer(&parser->at, &number)) {
        parser->at += strspn(start, "0123456789");
        note_first(&parser->expression->overflow_span, span_since(parser, start));
    }
    if (*start == '0' && number != 0) {
        fail(parser, SYNTAX_LEADING_ZERO, start);
    }
    return number;
}

static void parse_name(struct parser *parser, size_t length) {
    struct expression *expression = parser->expression;
    const struct span span = span_between(parser, parser->at, parser->at + length);
    size_t name = 0;
    while (name < expression->name_count &&
           (expression->names[name].length != length ||
            memcmp(expression->text + expression->names[name].start, parser->at, length) != 0)) {
        name++;
    }
    if (name == expression->name_count) {
        expression->names[expression->name_count++] = span;
    }
    expression->terms[expression->term_count++] = (struct expression_term){1, name, span};
    parser->at += length;
}

static struct value parse_sum(struct parser *parser);

/* factor = ("+" | "-") factor | number | name | "(" sum ")" */
static struct value parse_factor(struct parser *parser) {
    skip_spaces(&parser->at);
    const char *start = parser->at;
    struct value value = {.first = parser->expression->term_count};
    if (take(&parser->at, "+")) {
        value = parse_factor(parser);
    } else if (take(&parser->at, "-")) {
        value = parse_factor(parser);
        scale(parser, &value, -1, span_since(parser, start));
    } else if (take(&parser->at, "(")) {
        value = parse_sum(parser);
        if (!take(&parser->at, ")")) {
            fail(parser, *parser->at ? SYNTAX_NO_OPERATOR : SYNTAX_UNCLOSED,
                 *parser->at ? parser->at : start);
        }
    } else if (is_digit(*start)) {
        value.constant = parse_number(parser);
    } else if (identifier_length(start)) {
        parse_name(parser, identifier_length(start));
    } else {
        fail(parser, SYNTAX_NO_OPERAND, start);
    }
    skip_spaces(&parser->at);
    return value;
}

/* In a formula. Only a quotient of constants has a value here. */
static void divide(struct parser *parser, struct value *left, struct value right,
                   bool left_is_constant, struct span sign) {
    struct expression *expression = parser->expression;
    const bool right_is_constant = expression->term_count == right.first && !right.is_opaque;
    if (right_is_constant && right.constant == 0) {
        note_first(&expression->zero_divisor_span, sign);
    }
    if (left_is_constant && right_is_constant && right.constant != 0) {
        const bool rounds_up =
            left->constant % right.constant && (left->constant < 0) != (right.constant < 0);
        left->constant = left->constant / right.constant - rounds_up;
    } else {
        *left = (struct value){.first = left->first, .is_opaque = true};
        expression->term_count = left->first;
    }
}

/* product = factor (("*" | "**" | "/" | "//" | "%" | "^") factor)*
 * Only "*" is linear. The others are parsed so that they can be named as the fault. */
static struct value parse_product(struct parser *parser) {
    struct expression *expression = parser->expression;
    skip_spaces(&parser->at);
    const char *start = parser->at;
    struct value left = parse_factor(parser);
    while (!expression->syntax && *parser->at && strchr("*/%^", *parser->at)) {
        const char *sign = parser->at;
        if (!take(&parser->at, "**") && !take(&parser->at, "//")) {
            parser->at++;
        }
        const struct span sign_span = span_since(parser, sign);
        const struct value right = parse_factor(parser);
        const bool left_is_constant = right.first == left.first && !left.is_opaque;
        const bool right_is_constant = expression->term_count == right.first && !right.is_opaque;
        const bool is_product = *sign == '*' && sign_span.length == 1;

        if (expression->is_formula && *sign == '/' && sign_span.length == 2) {
            divide(parser, &left, right, left_is_constant, sign_span);
        } else if (!is_product || !(left_is_constant || right_is_constant)) {
            if (!is_product || !expression->is_formula) {
                note_first(&expression->non_linear_span, sign_span);
            }
            left.is_opaque = expression->is_formula;
            expression->term_count = right.first;
        } else if (right_is_constant) {
            scale(parser, &left, right.constant, span_since(parser, start));
        } else {
            const int64_t factor = left.constant;
            left = right;
            scale(parser, &left, factor, span_since(parser, start));
        }
    }
    return left;
}

/* sum = product (("+" | "-") product)* */
static struct value parse_sum(struct parser *parser) {
    struct value left = parse_product(parser);
    while (!parser->expression->syntax && (*parser->at == '+' || *parser->at == '-')) {
        const char *sign = parser->at++;
        struct value right = parse_product(parser);
        if (*sign == '-') {
            scale(parser, &right, -1, span_since(parser, sign));
        }
        combine(parser, &left, right, span_since(parser, sign));
    }
    return left;
}

static void parse(struct expression *expression, const char *text, bool is_formula) {
    memset(expression, 0, offsetof(struct expression, terms));
    expression->text = text;
    expression->is_formula = is_formula;
    if (strnlen(text, MAX_EXPRESSION_BYTES + 1) > MAX_EXPRESSION_BYTES) {
        expression->syntax = SYNTAX_TOO_LONG;
        return;
    }
    struct parser parser = {expression, text};
    const struct value value = parse_sum(&parser);
    expression->constant = value.constant;
    expression->is_affine = !value.is_opaque;
    if (*parser.at) {
        fail(&parser, SYNTAX_NO_OPERATOR, parser.at);
    }
}

void expression_parse(struct expression *expression, const char *text) {
    parse(expression, text, false);
}

void expression_parse_formula(struct expression *expression, const char *text) {
    parse(expression, text, true);
}

bool expression_is_sound(const struct expression *expression) {
    for (size_t i = 0; i < expression->term_count; i++) {
        if (expression->terms[i].coefficient < 0) {
            return false;
        }
    }
    return !expression->syntax && !expression->non_linear_span.length &&
           !expression->overflow_span.length && expression->term_count;
}

const struct span *expression_foreign_name(const struct expression *expression, const char *root) {
    for (size_t i = 0; i < expression->name_count; i++) {
        const struct span *name = &expression->names[i];
        if (!span_equals(expression->text + name->start, name->length, root)) {
            return name;
        }
    }
    return NULL;
}
