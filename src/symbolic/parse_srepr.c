/* sympy's srepr with PyTorch's functions, such as `FloorDiv(Symbol('s0'), Integer(2))`. */
#include "base/compiler.h"
#include "base/text.h"
#include "symbolic/node.h"
#include "symbolic/parse.h"

struct call {
    const char *name;
    size_t length;
    const struct expr *arguments[MAX_TERMS];
    size_t count;
};

static bool calls(const struct call *call, const char *name, size_t count) {
    return call->count == count && span_equals(call->name, call->length, name);
}

static const struct expr *apply_operator(struct expr_reader *reader, const struct call *call) {
    static const struct {
        const char *name;
        enum number_operator operation;
        bool takes_many;
    } operators[] = {{"Add", NUMBER_ADD, true},
                     {"Mul", NUMBER_MULTIPLY, true},
                     {"Min", NUMBER_MIN, true},
                     {"Max", NUMBER_MAX, true},
                     {"FloorDiv", NUMBER_FLOOR_DIVIDE, false},
                     {"CleanDiv", NUMBER_FLOOR_DIVIDE, false},
                     {"Mod", NUMBER_REMAINDER, false},
                     {"PythonMod", NUMBER_REMAINDER, false},
                     {"IntTrueDiv", NUMBER_TRUE_DIVIDE, false},
                     {"FloatTrueDiv", NUMBER_TRUE_DIVIDE, false},
                     {"Pow", NUMBER_POWER, false},
                     {"PowByNatural", NUMBER_POWER, false},
                     {"FloatPow", NUMBER_POWER, false},
                     {"BitwiseFn_bitwise_and", NUMBER_BITWISE_AND, false},
                     {"Equality", NUMBER_EQUAL, false},
                     {"Unequality", NUMBER_NOT_EQUAL, false},
                     {"GreaterThan", NUMBER_GREATER_EQUAL, false},
                     {"LessThan", NUMBER_LESS_EQUAL, false},
                     {"StrictGreaterThan", NUMBER_GREATER, false},
                     {"StrictLessThan", NUMBER_LESS, false}};
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (calls(call, operators[i].name, operators[i].takes_many ? call->count : 2)) {
            const struct expr *value = call->arguments[0];
            for (size_t j = 1; j < call->count; j++) {
                value =
                    apply_read_operator(reader, operators[i].operation, value, call->arguments[j]);
            }
            return value;
        }
    }
    return NULL;
}

static const struct expr *apply_unary(const struct call *call) {
    static const struct {
        const char *name;
        enum expr_kind rounding;
        bool gives_real;
    } roundings[] = {{"FloorToInt", EXPR_FLOOR, false}, {"floor", EXPR_FLOOR, false},
                     {"CeilToInt", EXPR_CEIL, false},   {"ceiling", EXPR_CEIL, false},
                     {"TruncToInt", EXPR_TRUNC, false}, {"TruncToFloat", EXPR_TRUNC, true},
                     {"RoundToInt", EXPR_ROUND, false}};
    const struct expr *a = call->arguments[0];
    for (size_t i = 0; i < COUNT_OF(roundings); i++) {
        if (calls(call, roundings[i].name, 1)) {
            const struct expr *whole = real_round(a, roundings[i].rounding);
            return roundings[i].gives_real ? real_of(whole) : whole;
        }
    }
    return calls(call, "Integer", 1) || calls(call, "Identity", 1) ? a
           : calls(call, "ToFloat", 1)                             ? real_of(a)
           : calls(call, "OpaqueUnaryFn_sqrt", 1)                  ? real_sqrt(a)
           : calls(call, "Abs", 1)                                 ? number_abs(a)
           : calls(call, "Not", 1)                                 ? expr_not(a)
                                                                   : NULL;
}

/* The arguments are values and conditions in turn. */
static const struct expr *apply_piecewise(const struct call *call) {
    if (call->count % 2 || !expr_is_constant(call->arguments[call->count - 1], 1)) {
        return NULL;
    }
    const struct expr *value = call->arguments[call->count - 2];
    for (size_t i = call->count - 2; i > 0; i -= 2) {
        value = number_choice(call->arguments[i - 1], call->arguments[i - 2], value);
    }
    return value;
}

static const struct expr *apply(struct expr_reader *reader, const struct call *call) {
    const struct expr *const *x = call->arguments;
    const bool is_and = calls(call, "And", call->count);
    if (is_and || calls(call, "Or", call->count)) {
        const struct expr *value = x[0];
        for (size_t i = 1; i < call->count; i++) {
            value = is_and ? expr_and(value, x[i]) : expr_or(value, x[i]);
        }
        return value;
    }
    if (calls(call, "Piecewise", call->count)) {
        return apply_piecewise(call);
    }
    if (calls(call, "Where", 3)) {
        return number_choice(x[0], x[1], x[2]);
    }
    if (calls(call, "CeilDiv", 2)) {
        return number_negate(
            apply_read_operator(reader, NUMBER_FLOOR_DIVIDE, number_negate(x[0]), x[1]));
    }
    if (calls(call, "ModularIndexing", 3)) {
        return apply_read_operator(reader, NUMBER_REMAINDER,
                                   apply_read_operator(reader, NUMBER_FLOOR_DIVIDE, x[0], x[1]),
                                   x[2]);
    }
    if (calls(call, "LShift", 2) || calls(call, "RShift", 2)) {
        const struct expr *scale =
            number_apply(NUMBER_POWER, expr_integer(reader->algebra, 2), x[1]);
        return call->name[0] == 'L' ? expr_multiply(x[0], scale) : expr_divide(x[0], scale);
    }
    return call->count == 1 ? apply_unary(call) : apply_operator(reader, call);
}

/* quoted: text "'" (", " keyword)* ")" */
static const struct expr *after_quoted(const char **cursor, const struct expr *value) {
    if (!value || !take(cursor, "'")) {
        return NULL;
    }
    *cursor += strcspn(*cursor, "()");
    return take(cursor, ")") ? value : NULL;
}

static const struct expr *parse_term(struct expr_reader *reader, const char **cursor, size_t depth);

/* arguments: (term | "ExprCondPair(" arguments) ("," ...)* ")" */
static bool parse_arguments(struct expr_reader *reader, const char **cursor, size_t depth,
                            struct call *call) {
    if (depth >= MAX_PARSE_DEPTH) {
        return false;
    }
    do {
        if (take_token(cursor, "ExprCondPair(")) {
            if (!parse_arguments(reader, cursor, depth + 1, call)) {
                return false;
            }
            continue;
        }
        const struct expr *argument = parse_term(reader, cursor, depth + 1);
        if (!argument || call->count == MAX_TERMS) {
            return false;
        }
        call->arguments[call->count++] = argument;
    } while (take(cursor, ","));
    return take(cursor, ")");
}

/* term: number | "true" | "false" | ("Symbol('" | "Float('") quoted | name "(" arguments */
static const struct expr *parse_term(struct expr_reader *reader, const char **cursor,
                                     size_t depth) {
    if (take_token(cursor, "Symbol('")) {
        return after_quoted(cursor, reader->read_name(reader->context, cursor));
    }
    if (take(cursor, "Float('")) {
        return after_quoted(cursor, real_of(take_number(reader->algebra, cursor)));
    }
    const bool is_true = take(cursor, "true") || take(cursor, "True");
    if (is_true || take(cursor, "false") || take(cursor, "False")) {
        return expr_integer(reader->algebra, is_true);
    }
    if (!is_letter(**cursor)) {
        return take_number(reader->algebra, cursor);
    }
    struct call call = {.name = *cursor};
    while (is_word_byte(call.name[call.length])) {
        call.length++;
    }
    *cursor += call.length;
    return take(cursor, "(") && parse_arguments(reader, cursor, depth, &call) ? apply(reader, &call)
                                                                              : NULL;
}

const struct expr *parse_srepr(struct expr_reader *reader, const char *text) {
    reader->is_defined = expr_integer(reader->algebra, 1);
    const struct expr *value = parse_term(reader, &text, 0);
    return *text ? NULL : value;
}
