#include "symbolic/print.h"

#include "symbolic/polynomial.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_PRINTED_NODES = 400 };

/* Python's, loosest first. Products and quotients differ only so that `2*(h // 8)` and
 * `(3*h) // 8` both get parentheses. */
enum precedence { CHOICE, OR, AND, NOT, COMPARISON, SUM, QUOTIENT, PRODUCT, ATOM };

static void write_expr(struct buffer *out, const struct expr *e, enum precedence context);

static bool has_spelling(const struct expr *e) {
    if (e->kind == EXPR_LOOKUP || e->kind == EXPR_LOG || (e->kind == EXPR_SYMBOL && !e->name)) {
        return false;
    }
    for (size_t i = 0; i < e->count; i++) {
        if (!has_spelling(expr_operand(e, i))) {
            return false;
        }
    }
    return true;
}

bool expr_is_printable(const struct expr *e) {
    return e && e->spelt_size <= MAX_PRINTED_NODES && has_spelling(e);
}

/* The fewest digits that read back the same, with a point whatever the locale has for one. */
static void write_real(struct buffer *out, double value) {
    char text[40];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    bool is_marked = false;
    for (const char *at = text; *at; at++) {
        const bool is_point = (*at < '0' || *at > '9') && *at != '-' && *at != '+' && *at != 'e';
        if (!is_point || !is_marked) {
            buffer_char(out, (char)(is_point ? '.' : *at));
        }
        is_marked |= is_point || *at == 'e';
    }
    buffer_string(out, is_marked ? "" : ".0");
}

/* A sum as it is shown: `multiple` times `dividend % divisor`, if that is shorter, plus `rest`. */
struct shown_sum {
    const struct expr *rest;
    const struct expr *dividend;
    int64_t divisor;
    int64_t multiple;
};

static struct shown_sum find_remainder(const struct expr *e) {
    for (size_t i = 0; i < sum_count(e); i++) {
        const struct term term = sum_term(e, i);
        const int64_t divisor = constant_divisor(term.expr);
        if (divisor && term.coefficient % divisor == 0) {
            const struct expr *dividend = expr_operand(term.expr, 0);
            const int64_t multiple = -term.coefficient / divisor;
            const struct expr *rest = add_multiple_of(
                add_multiple_of(e, -term.coefficient, term.expr), -multiple, dividend);
            if (rest && sum_count(rest) + 1 < sum_count(e)) {
                return (struct shown_sum){rest, dividend, divisor, multiple};
            }
        }
    }
    return (struct shown_sum){.rest = e};
}

/* Writes the sign and the coefficient, and returns the context of what they multiply. */
static enum precedence write_coefficient(struct buffer *out, int64_t coefficient, size_t *written) {
    const bool is_first = (*written)++ == 0;
    buffer_string(out, is_first ? (coefficient < 0 ? "-" : "") : (coefficient < 0 ? " - " : " + "));
    if (coefficient != 1 && coefficient != -1) {
        buffer_integer(out, coefficient < 0 ? -coefficient : coefficient);
        buffer_char(out, '*');
    }
    return coefficient == 1 || (coefficient == -1 && !is_first) ? QUOTIENT : PRODUCT;
}

/* Writes the terms that have this sign, each times `factor`. */
static void write_terms(struct buffer *out, struct shown_sum sum, bool positive, int64_t factor,
                        size_t *written) {
    for (size_t i = 0; i < sum_count(sum.rest); i++) {
        const struct term term = sum_term(sum.rest, i);
        if ((term.coefficient > 0) == positive) {
            write_expr(out, term.expr, write_coefficient(out, factor * term.coefficient, written));
        }
    }
    if (sum.dividend && (sum.multiple > 0) == positive) {
        const bool is_enclosed = write_coefficient(out, factor * sum.multiple, written) == PRODUCT;
        buffer_string(out, is_enclosed ? "(" : "");
        write_expr(out, sum.dividend, ATOM);
        buffer_format(out, " %% %lld%s", (long long)sum.divisor, is_enclosed ? ")" : "");
    }
}

static void write_constant(struct buffer *out, int64_t constant, bool negated, size_t written) {
    const uint64_t size = constant < 0 ? ~(uint64_t)constant + 1 : (uint64_t)constant;
    const bool is_negative = constant && (constant < 0) != negated;
    if (!written || constant) {
        buffer_format(out, "%s%llu",
                      written ? (is_negative ? " - " : " + ") : (is_negative ? "-" : ""),
                      (unsigned long long)size);
    }
}

static void write_sum(struct buffer *out, const struct expr *e) {
    const struct shown_sum sum = find_remainder(e);
    int64_t constant = sum_constant(sum.rest);
    size_t written = 0;
    write_terms(out, sum, true, 1, &written);
    if (!written && constant > 0) {
        write_constant(out, constant, false, written++);
        constant = 0;
    }
    write_terms(out, sum, false, 1, &written);
    write_constant(out, constant, false, written);
}

static bool has_positive_term(struct shown_sum sum) {
    for (size_t i = 0; i < sum_count(sum.rest); i++) {
        if (sum_term(sum.rest, i).coefficient > 0) {
            return true;
        }
    }
    return sum.multiple > 0;
}

/* `e` against 0, with the negative terms and the constant taken to the right. */
static void write_comparison(struct buffer *out, const struct expr *e, const char *relation,
                             const char *mirrored) {
    const struct shown_sum sum = find_remainder(e);
    const bool has_left = has_positive_term(sum);
    size_t written = 0;
    write_terms(out, sum, has_left, has_left ? 1 : -1, &written);
    buffer_string(out, has_left ? relation : mirrored);
    written = 0;
    write_terms(out, sum, !has_left, -1, &written);
    write_constant(out, sum_constant(sum.rest), has_left, written);
}

static void write_ratio(struct buffer *out, const struct expr *e) {
    const struct expr *numerator = expr_operand(e, 0);
    const int64_t factor = sum_constant(numerator) ? 1 : coefficient_divisor(numerator);
    const struct expr *reduced = divide_coefficients(numerator, factor);
    const bool has_factor_apart = factor > 1 && reduced;
    write_expr(out, has_factor_apart ? reduced : numerator, PRODUCT);
    if (has_factor_apart) {
        buffer_char(out, '*');
        write_real(out, (double)factor / (double)e->integer);
    } else {
        buffer_format(out, " / %lld", (long long)e->integer);
    }
}

static const struct spelling {
    enum precedence precedence;
    enum precedence operands;
    const char *opening;
    const char *infix;
} SPELLINGS[] = {
    [EXPR_INTEGER] = {ATOM, ATOM, NULL, NULL},
    [EXPR_SYMBOL] = {ATOM, ATOM, NULL, NULL},
    [EXPR_SUM] = {SUM, ATOM, NULL, NULL},
    [EXPR_PRODUCT] = {PRODUCT, ATOM, NULL, "*"},
    [EXPR_QUOTIENT] = {QUOTIENT, ATOM, NULL, " // "},
    [EXPR_REMAINDER] = {QUOTIENT, ATOM, NULL, " % "},
    [EXPR_MIN] = {ATOM, CHOICE, "min(", ", "},
    [EXPR_MAX] = {ATOM, CHOICE, "max(", ", "},
    [EXPR_CHOICE] = {CHOICE, OR, NULL, NULL},
    [EXPR_FLOOR] = {ATOM, CHOICE, "floor(", NULL},
    [EXPR_CEIL] = {ATOM, CHOICE, "ceil(", NULL},
    [EXPR_TRUNC] = {ATOM, CHOICE, "trunc(", NULL},
    [EXPR_ROUND] = {ATOM, CHOICE, "round(", NULL},
    [EXPR_IS_ZERO] = {COMPARISON, ATOM, NULL, NULL},
    [EXPR_NOT_NEGATIVE] = {COMPARISON, ATOM, NULL, NULL},
    [EXPR_NOT] = {NOT, ATOM, NULL, NULL},
    [EXPR_AND] = {AND, NOT, NULL, " and "},
    [EXPR_OR] = {OR, NOT, NULL, " or "},
    [EXPR_REAL_BELOW] = {COMPARISON, SUM, NULL, " < "},
    [EXPR_REAL_EQUAL] = {COMPARISON, SUM, NULL, " == "},
    [EXPR_REAL] = {ATOM, ATOM, NULL, NULL},
    [EXPR_RATIO] = {QUOTIENT, ATOM, NULL, NULL},
    [EXPR_REAL_SUM] = {SUM, QUOTIENT, NULL, " + "},
    [EXPR_REAL_PRODUCT] = {QUOTIENT, ATOM, NULL, "*"},
    [EXPR_REAL_QUOTIENT] = {QUOTIENT, ATOM, NULL, " / "},
    [EXPR_SQRT] = {ATOM, CHOICE, "sqrt(", NULL},
    [EXPR_SINGLE] = {ATOM, CHOICE, "f32(", NULL},
};

static void write_operands(struct buffer *out, const struct expr *e) {
    const struct spelling *spelling = &SPELLINGS[e->kind];
    buffer_string(out, spelling->opening ? spelling->opening : "");
    for (size_t i = 0; i < e->count; i++) {
        buffer_string(out, i ? spelling->infix : "");
        write_expr(out, expr_operand(e, i), spelling->operands);
    }
    buffer_string(out, spelling->opening ? ")" : "");
}

static void write_bare(struct buffer *out, const struct expr *e) {
    switch (e->kind) {
    case EXPR_INTEGER:
        buffer_integer(out, e->integer);
        break;
    case EXPR_REAL:
        write_real(out, e->real);
        break;
    case EXPR_SYMBOL:
        buffer_string(out, e->name);
        break;
    case EXPR_SUM:
        write_sum(out, e);
        break;
    case EXPR_RATIO:
        write_ratio(out, e);
        break;
    case EXPR_CHOICE:
        write_expr(out, expr_operand(e, 1), OR);
        buffer_string(out, " if ");
        write_expr(out, expr_operand(e, 0), OR);
        buffer_string(out, " else ");
        write_expr(out, expr_operand(e, 2), CHOICE);
        break;
    case EXPR_IS_ZERO:
        write_comparison(out, expr_operand(e, 0), " == ", " == ");
        break;
    case EXPR_NOT_NEGATIVE:
        write_comparison(out, expr_operand(e, 0), " >= ", " <= ");
        break;
    case EXPR_NOT:
        if (expr_operand(e, 0)->kind == EXPR_IS_ZERO) {
            write_comparison(out, expr_operand(expr_operand(e, 0), 0), " != ", " != ");
        } else {
            buffer_string(out, "not ");
            write_expr(out, expr_operand(e, 0), ATOM);
        }
        break;
    default:
        write_operands(out, e);
    }
}

static void write_expr(struct buffer *out, const struct expr *e, enum precedence context) {
    if (e->kind == EXPR_RATIO && e->integer == 1) {
        e = expr_operand(e, 0); /* Python converts it where it meets a real */
    }
    const bool is_enclosed = SPELLINGS[e->kind].precedence < context;
    buffer_string(out, is_enclosed ? "(" : "");
    write_bare(out, e);
    buffer_string(out, is_enclosed ? ")" : "");
}

void expr_write(struct buffer *out, const struct expr *e) {
    if (expr_is_printable(e)) {
        write_expr(out, e, CHOICE);
    } else {
        buffer_char(out, '?');
    }
}
