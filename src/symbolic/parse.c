/* Python's expressions. `and` and `or` give 0 or 1, so they are read only between conditions. */
#include "symbolic/parse.h"

#include "base/compiler.h"
#include "base/text.h"
#include "symbolic/node.h"

#include <locale.h>
#include <stdlib.h>

struct parser {
    struct expr_reader *reader;
    const char *cursor;
    size_t depth;
};

struct infix {
    const char *token;
    enum number_operator operation;
};

static const struct expr *parse_choice(struct parser *parser);

const struct expr *take_number(struct algebra *algebra, const char **cursor) {
    const char *digits = *cursor + (**cursor == '-');
    const char after = digits[strspn(digits, "0123456789")];
    int64_t integer = 0;
    if (!is_digit(*digits) || (after != '.' && after != 'e')) {
        return take_integer(cursor, &integer) ? expr_integer(algebra, integer) : NULL;
    }
    const locale_t plain_locale = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    if (!plain_locale) {
        algebra->arena->failed = true;
        return NULL;
    }
    const locale_t callers_locale = uselocale(plain_locale);
    char *end = NULL;
    const double value = strtod(*cursor, &end);
    uselocale(callers_locale);
    freelocale(plain_locale);
    *cursor = end;
    return expr_real(algebra, value);
}

const struct expr *apply_read_operator(struct expr_reader *reader, enum number_operator operation,
                                       const struct expr *a, const struct expr *b) {
    const struct expr *zero = expr_integer(reader->algebra, 0);
    if (operation == NUMBER_TRUE_DIVIDE || operation == NUMBER_FLOOR_DIVIDE ||
        operation == NUMBER_REMAINDER) {
        reader->is_defined = expr_and(reader->is_defined, number_apply(NUMBER_NOT_EQUAL, b, zero));
    } else if (operation == NUMBER_POWER) {
        /* A negative power divides by the base. */
        reader->is_defined =
            expr_and(reader->is_defined, expr_implies(number_apply(NUMBER_LESS, b, zero),
                                                      number_apply(NUMBER_NOT_EQUAL, a, zero)));
    }
    return number_apply(operation, a, b);
}

static bool accept(struct parser *parser, const char *token) {
    return take_token(&parser->cursor, token);
}

static bool accept_word(struct parser *parser, const char *word) {
    const char *at = parser->cursor;
    if (!take_token(&at, word) || is_word_byte(*at) || (unsigned char)*at >= 0x80) {
        return false;
    }
    parser->cursor = at;
    return true;
}

static bool accept_call(struct parser *parser, const char *name) {
    const char *at = parser->cursor;
    (void)(take(&at, "math.") || take(&at, "torch.sym_") || take(&at, "torch._sym_"));
    if (!take(&at, name) || !take(&at, "(")) {
        return false;
    }
    parser->cursor = at;
    return true;
}

static const struct expr *closed(struct parser *parser, const struct expr *value) {
    return value && accept(parser, ")") ? value : NULL;
}

/* extreme: choice ("," choice)* ")" */
static const struct expr *parse_extreme(struct parser *parser, enum number_operator operation) {
    const struct expr *value = parse_choice(parser);
    while (value && accept(parser, ",")) {
        value = number_apply(operation, value, parse_choice(parser));
    }
    return closed(parser, value);
}

/* piecewise: "(" choice "," choice ")" ("," piecewise | ")"), whose last condition is true */
static const struct expr *parse_piecewise(struct parser *parser) {
    const struct expr *value = accept(parser, "(") ? parse_choice(parser) : NULL;
    const struct expr *condition =
        value && accept(parser, ",") ? closed(parser, parse_choice(parser)) : NULL;
    if (!condition || !accept(parser, ",")) {
        return expr_is_constant(condition, 1) ? closed(parser, value) : NULL;
    }
    const struct expr *rest = parser->depth++ < MAX_PARSE_DEPTH ? parse_piecewise(parser) : NULL;
    parser->depth--;
    return rest ? number_choice(condition, value, rest) : NULL;
}

/* primary: number | "True" | "False" | name | function? "(" choice ("," choice)* ")" */
static const struct expr *parse_primary(struct parser *parser) {
    static const struct {
        const char *name;
        const struct expr *(*apply)(const struct expr *a);
    } functions[] = {
        {"abs", number_abs}, {"float", real_of}, {"sqrt", real_sqrt}, {"f32", real_single}};
    static const struct {
        const char *name;
        enum expr_kind rounding;
    } roundings[] = {{"floor", EXPR_FLOOR}, {"ceil", EXPR_CEIL}, {"ceiling", EXPR_CEIL},
                     {"trunc", EXPR_TRUNC}, {"int", EXPR_TRUNC}, {"round", EXPR_ROUND}};
    struct expr_reader *reader = parser->reader;
    if (accept(parser, "(")) {
        return closed(parser, parse_choice(parser));
    }
    if (is_digit(*parser->cursor)) {
        return take_number(reader->algebra, &parser->cursor);
    }
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (accept_call(parser, functions[i].name)) {
            return functions[i].apply(closed(parser, parse_choice(parser)));
        }
    }
    for (size_t i = 0; i < COUNT_OF(roundings); i++) {
        if (accept_call(parser, roundings[i].name)) {
            return real_round(closed(parser, parse_choice(parser)), roundings[i].rounding);
        }
    }
    if (accept_call(parser, "min") || accept_call(parser, "Min")) {
        return parse_extreme(parser, NUMBER_MIN);
    }
    if (accept_call(parser, "max") || accept_call(parser, "Max")) {
        return parse_extreme(parser, NUMBER_MAX);
    }
    if (accept_call(parser, "Piecewise")) {
        return parse_piecewise(parser);
    }
    const bool is_true = accept_word(parser, "True");
    if (is_true || accept_word(parser, "False")) {
        return expr_integer(reader->algebra, is_true);
    }
    return reader->read_name(reader->context, &parser->cursor);
}

/* factor: ("-" | "+") factor | primary ("**" factor)? */
static const struct expr *parse_factor(struct parser *parser) {
    if (parser->depth >= MAX_PARSE_DEPTH) {
        return NULL;
    }
    parser->depth++;
    const struct expr *value = accept(parser, "-")   ? number_negate(parse_factor(parser))
                               : accept(parser, "+") ? parse_factor(parser)
                                                     : parse_primary(parser);
    if (value && accept(parser, "**")) {
        value = apply_read_operator(parser->reader, NUMBER_POWER, value, parse_factor(parser));
    }
    parser->depth--;
    return value;
}

static const struct infix *accept_infix(struct parser *parser, const struct infix *choices) {
    while (choices->token && !accept(parser, choices->token)) {
        choices++;
    }
    return choices->token ? choices : NULL;
}

/* level 0: level 1 ("&" level 1)*
 * level 1: level 2 (("+" | "-") level 2)*
 * level 2: factor (("*" | "//" | "/" | "%") factor)* */
static const struct expr *parse_arithmetic(struct parser *parser, size_t level) {
    static const struct infix levels[][5] = {{{"&", NUMBER_BITWISE_AND}},
                                             {{"+", NUMBER_ADD}, {"-", NUMBER_SUBTRACT}},
                                             {{"*", NUMBER_MULTIPLY},
                                              {"//", NUMBER_FLOOR_DIVIDE},
                                              {"/", NUMBER_TRUE_DIVIDE},
                                              {"%", NUMBER_REMAINDER}}};
    if (level == COUNT_OF(levels)) {
        return parse_factor(parser);
    }
    const struct expr *value = parse_arithmetic(parser, level + 1);
    const struct infix *infix = NULL;
    while (value && (infix = accept_infix(parser, levels[level]))) {
        value = apply_read_operator(parser->reader, infix->operation, value,
                                    parse_arithmetic(parser, level + 1));
    }
    return value;
}

/* comparison: arithmetic (("==" | "!=" | "<=" | ">=" | "<" | ">") arithmetic)* */
static const struct expr *parse_comparison(struct parser *parser) {
    static const struct infix relations[] = {{"==", NUMBER_EQUAL},
                                             {"!=", NUMBER_NOT_EQUAL},
                                             {"<=", NUMBER_LESS_EQUAL},
                                             {">=", NUMBER_GREATER_EQUAL},
                                             {"<", NUMBER_LESS},
                                             {">", NUMBER_GREATER},
                                             {0}};
    const struct expr *left = parse_arithmetic(parser, 0);
    const struct expr *value = left;
    const struct infix *relation = NULL;
    for (size_t links = 0; value && (relation = accept_infix(parser, relations)); links++) {
        const struct expr *right = parse_arithmetic(parser, 0);
        const struct expr *link = number_apply(relation->operation, left, right);
        value = links && link ? expr_and(value, link) : link;
        left = right;
    }
    return value;
}

/* negation: "not"* comparison */
static const struct expr *parse_negation(struct parser *parser) {
    size_t count = 0;
    while (accept_word(parser, "not")) {
        count++;
    }
    const struct expr *value = parse_comparison(parser);
    return count == 0 ? value : count % 2 ? expr_not(value) : expr_truth(value);
}

/* disjunction: conjunction ("or" conjunction)*
 * conjunction: negation ("and" negation)* */
static const struct expr *parse_junction(struct parser *parser, bool is_or) {
    const struct expr *value = is_or ? parse_junction(parser, false) : parse_negation(parser);
    while (value && accept_word(parser, is_or ? "or" : "and")) {
        const struct expr *next = is_or ? parse_junction(parser, false) : parse_negation(parser);
        if (!next || !is_condition(value) || !is_condition(next)) {
            return NULL;
        }
        value = is_or ? expr_or(value, next) : expr_and(value, next);
    }
    return value;
}

/* choice: disjunction ("if" disjunction "else" choice)? */
static const struct expr *parse_choice(struct parser *parser) {
    const struct expr *value = parse_junction(parser, true);
    if (!value || !accept_word(parser, "if")) {
        return value;
    }
    const struct expr *condition = parse_junction(parser, true);
    parser->depth++;
    const struct expr *otherwise =
        condition && accept_word(parser, "else") ? parse_choice(parser) : NULL;
    parser->depth--;
    return otherwise ? number_choice(condition, value, otherwise) : NULL;
}

const struct expr *parse_python(struct expr_reader *reader, const char *text) {
    struct parser parser = {reader, text, 0};
    reader->is_defined = expr_integer(reader->algebra, 1);
    const struct expr *value = parse_choice(&parser);
    skip_spaces(&parser.cursor);
    return *parser.cursor ? NULL : value;
}
