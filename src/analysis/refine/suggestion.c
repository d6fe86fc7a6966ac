#include "analysis/refine/suggestion.h"

#include "base/quote.h"
#include "base/text.h"
#include "spec/expression.h"

static enum suggestion_kind parse_side(struct arena *arena, const char *text,
                                       struct suggestion_side *side) {
    if (parse_integer(text, &side->offset)) {
        return side->offset >= 0 ? SUGGESTION_EQUATION : SUGGESTION_UNREADABLE;
    }
    struct expression parsed;
    expression_parse(&parsed, text);
    if (parsed.syntax || parsed.overflow_span.length || !parsed.name_count) {
        return SUGGESTION_UNREADABLE;
    }
    if (parsed.non_linear_span.length) {
        return SUGGESTION_NOT_LINEAR;
    }
    if (parsed.name_count > 1) {
        return SUGGESTION_SUM;
    }
    if (!parsed.term_count) {
        return SUGGESTION_UNREADABLE;
    }
    *side = (struct suggestion_side){
        arena_copy(arena, text + parsed.names[0].start, parsed.names[0].length),
        parsed.terms[0].coefficient, parsed.constant};
    return side->scale > 0 ? SUGGESTION_EQUATION : SUGGESTION_DECREASING;
}

/* "max=oo" is as good as omitted. A root's bound that PyTorch works out from a derived dim may be
 * a fraction, or a negative min. */
static bool take_bound(const char **cursor, int64_t *bound, bool is_max) {
    if (*bound != (is_max ? NO_UPPER_BOUND : NO_LOWER_BOUND) || !take_token(cursor, "=")) {
        return false;
    }
    if (take_token(cursor, "None") || (is_max && (take(cursor, "oo") || take(cursor, "int_oo")))) {
        return true;
    }
    int64_t numerator = 0;
    int64_t denominator = 1;
    if (!take_integer(cursor, &numerator) ||
        (take(cursor, "/") && (!take_integer(cursor, &denominator) || denominator < 1))) {
        return false;
    }
    *bound = numerator < 0 ? 0 : numerator / denominator + (!is_max && numerator % denominator);
    return numerator >= 0 || !is_max;
}

/* `cursor` is just past "Dim(". */
static bool parse_range(const char *cursor, const char *left, struct torch_suggestion *suggestion) {
    skip_spaces(&cursor);
    const char *mark = *cursor == '"' ? "\"" : "'";
    bool is_read = take(&cursor, mark) && take(&cursor, left) && take(&cursor, mark);
    while (is_read && take_token(&cursor, ",")) {
        is_read = take_token(&cursor, "min")
                      ? take_bound(&cursor, &suggestion->range.low, false)
                      : take(&cursor, "max") && take_bound(&cursor, &suggestion->range.high, true);
    }
    return is_read && take_token(&cursor, ")") && !*cursor;
}

/* Cuts the comment off `text`, with the spaces before it. */
static void cut_comment(char *text) {
    char *end = strchr(text, '#');
    if (end) {
        while (end > text && (end[-1] == ' ' || end[-1] == '\t')) {
            end--;
        }
        *end = '\0';
    }
}

/* Up to 2.3, PyTorch pins a size as "n = None  # 4". `cursor` is just past "None". */
static bool parse_commented_size(const char *cursor, int64_t *size) {
    return take_token(&cursor, "# ") && parse_integer(cursor, size) && *size >= 0;
}

static enum suggestion_kind parse_sides(struct arena *arena, const char *left, char *rest,
                                        struct torch_suggestion *suggestion) {
    const bool is_on_hint = starts_with(left, SOURCE_START);
    const char *right = rest;
    if ((!is_on_hint && (parse_side(arena, left, &suggestion->left) != SUGGESTION_EQUATION ||
                         !suggestion->left.name)) ||
        !take(&right, SUGGESTION_SIGN)) {
        return SUGGESTION_UNREADABLE;
    }
    skip_spaces(&right);
    if (!is_on_hint && starts_with(right, "None") &&
        parse_commented_size(right + strlen("None"), &suggestion->right.offset)) {
        return SUGGESTION_EQUATION;
    }
    cut_comment(rest);
    if (is_on_hint) {
        parse_side(arena, right,
                   &suggestion->right); /* left empty unless it is a size or has one dim */
        return SUGGESTION_ON_HINT;
    }
    if (take(&right, "Dim(")) {
        return parse_range(right, left, suggestion) ? SUGGESTION_RANGE : SUGGESTION_UNREADABLE;
    }
    return equals(right, "None") ? SUGGESTION_WITHOUT_SIZE
                                 : parse_side(arena, right, &suggestion->right);
}

struct torch_suggestion parse_suggestion(struct arena *arena, char *text, size_t left_length) {
    struct torch_suggestion suggestion = {.text = text, .range = EVERY_INTEGER};
    const char *left = arena_copy(arena, text, left_length);
    suggestion.kind =
        left ? parse_sides(arena, left, text + left_length, &suggestion) : SUGGESTION_UNREADABLE;
    return suggestion;
}

static void refuse_form(struct reporter *reporter, const struct torch_suggestion *suggestion,
                        const char *cause) {
    report(reporter, RULE_BAD_FIX, suggestion->place, "the fix %s %s", quote(suggestion->text).text,
           cause);
    report_help(
        reporter,
        "a Dim cannot say that; put \"_DimHint.DYNAMIC\" on the axes of %s, and export again",
        quote(suggestion->left.name).text);
}

void report_unapplied(struct reporter *reporter, const struct torch_suggestion *suggestion) {
    switch (suggestion->kind) {
    case SUGGESTION_EQUATION:
    case SUGGESTION_RANGE:
    case SUGGESTION_ON_HINT:
        break;
    case SUGGESTION_UNREADABLE:
        report(reporter, RULE_BAD_FIX, suggestion->place, "cannot read the fix %s",
               quote(suggestion->text).text);
        report_help(reporter, "a fix is like n = 8, n = 2*m + 1 or n = Dim('n', min=4, "
                              "max=100); check that the log was not cut or wrapped");
        break;
    case SUGGESTION_WITHOUT_SIZE:
        report(reporter, RULE_BAD_FIX, suggestion->place, "the fix %s does not give the size of %s",
               quote(suggestion->text).text, quote(suggestion->left.name).text);
        report_help(reporter, "PyTorch prints it in a comment, as in n = None  # 4; check that "
                              "the log was not cut");
        break;
    case SUGGESTION_DECREASING:
        report(reporter, RULE_BAD_FIX, suggestion->place, "the fix %s makes %s shrink as %s grows",
               quote(suggestion->text).text, quote(suggestion->left.name).text,
               quote(suggestion->right.name).text);
        report_help(reporter,
                    "PyTorch suggests this but refuses such a Dim; put \"_DimHint.DYNAMIC\" on the "
                    "axes of %s, and export again",
                    quote(suggestion->left.name).text);
        break;
    case SUGGESTION_SUM:
        refuse_form(reporter, suggestion, "derives a dim from more than one other");
        break;
    case SUGGESTION_NOT_LINEAR:
        refuse_form(reporter, suggestion, "is not a whole multiple of a dim plus a constant");
        break;
    }
}
