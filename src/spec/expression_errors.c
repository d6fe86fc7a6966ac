/* What is said about an expression that is not sound. */
#include "base/identifier.h"
#include "base/quote.h"
#include "base/text.h"
#include "spec/expression.h"
#include "spec/hint.h"

static void help_with_grammar(const struct expression *expression, struct reporter *reporter) {
    report_help(reporter, "an expression has integers, names, +, -, *%s and parentheses",
                expression->is_formula ? ", //" : "");
}

static void help_with_operator(const struct expression *expression, struct reporter *reporter) {
    const char *text = expression->text;
    const size_t start = expression->syntax_span.start;
    const char *token = text + start;
    const bool follows_number = is_digit(token[-1]) && !identifier_length(text);

    if (follows_number && (*token == '(' || identifier_length(token))) {
        report_help(reporter, "write \"%s*%s\"", escaped_span(text, start).text,
                    escaped(token).text);
    } else if (*token == '(') {
        report_help(reporter, "an expression has no calls; to multiply, write \"*\"");
    } else if (*token == '.' && is_digit(token[1])) {
        report_help(reporter, "numbers in an expression are integers");
    } else if (*token == ')') {
        report_help(reporter, "remove it, or add the \"(\" that it closes");
    } else if (token[-1] == ' ' && identifier_length(token)) {
        report_help(reporter, "put an operator between the two, or \"_\" if they are one name");
    } else {
        help_with_grammar(expression, reporter);
    }
}

static void report_syntax(const struct expression *expression, struct reporter *reporter,
                          struct place string) {
    const struct place place = within(string, expression->syntax_span);
    const char *token = expression->text + expression->syntax_span.start;
    const struct quoted whole = quote(expression->text);
    const struct quoted found = quote_span(token, expression->syntax_span.length);

    if (starts_with(token, "\xC2\xA0")) {
        report(reporter, RULE_EXPRESSION_SYNTAX, place, "%s holds a no-break space", whole.text);
        report_help(reporter, "retype it as a plain space");
    } else if (expression->syntax == SYNTAX_UNCLOSED) {
        report(reporter, RULE_EXPRESSION_SYNTAX, place, "a \"(\" in %s is never closed",
               whole.text);
        report_help(reporter, "add the \")\"");
    } else if (expression->syntax == SYNTAX_LEADING_ZERO) {
        report(reporter, RULE_EXPRESSION_SYNTAX, place, "a number in %s has a leading zero",
               whole.text);
        report_help(reporter, "remove the zero");
    } else if (expression->syntax == SYNTAX_NO_OPERATOR) {
        report(reporter, RULE_EXPRESSION_SYNTAX, place, "expected an operator in %s, found %s",
               whole.text, found.text);
        help_with_operator(expression, reporter);
    } else if (strlen(expression->text) <= 1) {
        report(reporter, RULE_EXPRESSION_SYNTAX, string, "%s is not an expression", whole.text);
        report_help(reporter,
                    expression->is_formula ? "for any size, write null" : DYNAMIC_AXIS_HELP);
    } else {
        report(reporter, RULE_EXPRESSION_SYNTAX, place,
               "expected a name or a number in %s, found %s", whole.text,
               *token ? found.text : "the end");
        help_with_grammar(expression, reporter);
    }
}

static void report_non_linear(const struct expression *expression, struct reporter *reporter,
                              struct place string) {
    const struct span span = expression->non_linear_span;
    const char sign = expression->text[span.start];
    const char *deed = "takes a power";
    const char *help = "give the axis a dim of its own, or write \"_DimHint.DYNAMIC\"";
    if (sign == '/' || sign == '%') {
        deed = sign == '/' ? "divides" : "takes a remainder";
        help = "make the smaller size the root and multiply: \"k\" and \"2*k\" in place of "
               "\"n//2\" and \"n\"";
    } else if (sign == '*' && span.length == 1) {
        deed = "multiplies two dims";
    }
    report(reporter, RULE_NON_LINEAR_EXPRESSION, within(string, span), "%s %s, so it is not linear",
           quote(expression->text).text, deed);
    report_help(reporter, "%s", help);
}

static bool report_non_increasing(const struct expression *expression, struct reporter *reporter,
                                  struct place string) {
    for (size_t i = 0; i < expression->term_count; i++) {
        const struct expression_term *term = &expression->terms[i];
        if (term->coefficient < 0) {
            const struct span name = expression->names[term->name];
            report(reporter, RULE_NON_INCREASING_EXPRESSION, within(string, term->blame),
                   "%s shrinks as %s grows", quote(expression->text).text,
                   quote_span(expression->text + name.start, name.length).text);
            report_help(reporter, "every coefficient must be positive; give the axis a dim of its "
                                  "own, or write \"_DimHint.DYNAMIC\"");
            return true;
        }
    }
    if (expression->term_count) {
        return false;
    }
    report(reporter, RULE_NON_INCREASING_EXPRESSION, string, "%s does not depend on any dim",
           quote(expression->text).text);
    report_help(reporter, expression->constant < 0
                              ? DYNAMIC_AXIS_HELP
                              : "a fixed size is a number on the axis, with no quotes");
    return true;
}

void expression_report(const struct expression *expression, struct reporter *reporter,
                       struct place string) {
    if (expression->syntax == SYNTAX_TOO_LONG) {
        report(reporter, RULE_LIMIT_EXCEEDED, string,
               "the expression is longer than the limit of %d bytes", MAX_EXPRESSION_BYTES);
    } else if (expression->syntax) {
        report_syntax(expression, reporter, string);
    } else if (expression->non_linear_span.length) {
        report_non_linear(expression, reporter, string);
    } else if (!report_non_increasing(expression, reporter, string)) {
        report(reporter, RULE_EXPRESSION_OUT_OF_RANGE, within(string, expression->overflow_span),
               "%s overflows a 64-bit integer", quote(expression->text).text);
        report_help(reporter, "sizes stop at 2^63-2; use smaller numbers");
    }
}
