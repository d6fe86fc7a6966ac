#include "json/syntax_errors.h"

#include "base/quote.h"
#include "base/text.h"
#include "base/utf8.h"

#define PYTHON_HELP "if this is a printed Python dict, write it out with json.dump instead"

struct mistake {
    const char *text;
    const char *message;
    const char *help;
};

static struct place place_of(const struct reporter *reporter, const char *at, size_t length) {
    return at_bytes((size_t)(at - reporter->source.text), length);
}

static size_t bytes_left(const struct reporter *reporter, const char *at) {
    return reporter->source.length - (size_t)(at - reporter->source.text);
}

static void report_mistake(struct reporter *reporter, const char *at, size_t length,
                           const struct mistake *mistake) {
    report(reporter, RULE_JSON_SYNTAX, place_of(reporter, at, length), "%s", mistake->message);
    report_help(reporter, "%s", mistake->help);
}

static bool report_by_prefix(struct reporter *reporter, const char *at,
                             const struct mistake *mistakes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (starts_with(at, mistakes[i].text)) {
            report_mistake(reporter, at, strlen(mistakes[i].text), &mistakes[i]);
            return true;
        }
    }
    return false;
}

/* What is a mistake wherever it stands outside a string. */
static bool report_stray_text(struct reporter *reporter, const char *at) {
    static const struct mistake mistakes[] = {
        {"```", "a Markdown code fence is not part of the JSON", "remove the ``` lines"},
        {"'", "JSON strings take double quotes, not Python's single ones", PYTHON_HELP},
        {"\xE2\x80\x9C", "a typographic quote is not a JSON quote", "retype it as \""},
        {"\xE2\x80\x9D", "a typographic quote is not a JSON quote", "retype it as \""},
        {"\xC2\xA0", "a no-break space is not JSON white space", "retype it as a plain space"},
        {"\xEF\xBB\xBF", "a byte-order mark stands inside the text",
         "remove it; joining files or saving twice leaves one"},
        {"<<<<<<<", "the file has an unresolved merge conflict", "resolve it"},
        {"...", "the text is abridged with \"...\"", "write out what it stands for"}};
    return report_by_prefix(reporter, at, mistakes, COUNT_OF(mistakes));
}

static size_t word_length(const char *at) {
    size_t length = *at == '-' || *at == '+';
    while (is_word_byte(at[length]) || at[length] == '.') {
        length++;
    }
    return length;
}

static void report_bad_encoding(struct reporter *reporter, const char *at) {
    report(reporter, RULE_JSON_SYNTAX, place_of(reporter, at, 1), "the byte 0x%02X is not UTF-8",
           (unsigned char)*at);
    report_help(reporter, "save the file as UTF-8; it may be Windows-1252 or Latin-1");
}

/* Points just past the last thing written, since the end of the file may be blank lines away. */
static void report_early_end(struct reporter *reporter, const char *at, const char *expected) {
    while (at > reporter->source.text && is_json_space(at[-1])) {
        at--;
    }
    report(reporter, RULE_JSON_SYNTAX, place_of(reporter, at, 0),
           "the text ends where %s should follow", expected);
    report_help(reporter, "a closing bracket is missing, or the file was cut short");
}

void report_unexpected(struct reporter *reporter, const char *at, const char *expected) {
    if (bytes_left(reporter, at) == 0) {
        report_early_end(reporter, at, expected);
        return;
    }
    if (report_stray_text(reporter, at)) {
        return;
    }
    const struct code_point point = utf8_decode(at, bytes_left(reporter, at));
    if (!point.valid) {
        report_bad_encoding(reporter, at);
        return;
    }
    const size_t length = word_length(at) ? word_length(at) : point.length;
    report(reporter, RULE_JSON_SYNTAX, place_of(reporter, at, length), "expected %s, found %s",
           expected, quote_span(at, length).text);
}

const char *report_comment(struct reporter *reporter, const char *at) {
    const char *end = NULL;
    if (*at == '#' || starts_with(at, "//")) {
        end = at + strcspn(at, "\r\n");
    } else if (starts_with(at, "/*")) {
        const char *close = find_word(at + 2, bytes_left(reporter, at + 2), "*/");
        end = close ? close + 2 : at + bytes_left(reporter, at);
    } else {
        return NULL;
    }
    static const struct mistake comment = {"", "JSON has no comments", "remove the comment"};
    report_mistake(reporter, at, *at == '#' ? 1 : 2, &comment);
    return end;
}

static bool report_foreign_word(struct reporter *reporter, const char *at, size_t length) {
    static const char unbounded[] = "for a dim with no upper bound, write \"max\": null";
    static const struct mistake words[] = {
        {"None", "None is Python, not JSON", "write null"},
        {"True", "True is Python, not JSON", "write true"},
        {"False", "False is Python, not JSON", "write false"},
        {"NULL", "NULL is not JSON", "write null"},
        {"NaN", "NaN is not a JSON number", "write an integer"},
        {"Infinity", "Infinity is not a JSON number", unbounded},
        {"-Infinity", "-Infinity is not a JSON number", "the least size is 0"},
        {"inf", "inf is not a JSON number", unbounded},
        {"int_oo", "int_oo is PyTorch's infinity, not a JSON number", unbounded},
        {"Dim.AUTO", "Dim.AUTO is Python, not JSON", "write \"_DimHint.AUTO\", in quotes"},
        {"Dim.STATIC", "Dim.STATIC is Python, not JSON", "write \"_DimHint.STATIC\", in quotes"},
        {"Dim.DYNAMIC", "Dim.DYNAMIC is Python, not JSON",
         "write \"_DimHint.DYNAMIC\", in quotes"}};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (span_equals(at, length, words[i].text)) {
            report_mistake(reporter, at, length, &words[i]);
            return true;
        }
    }
    return false;
}

const char *report_bad_value(struct reporter *reporter, const char *at) {
    const size_t length = word_length(at);
    const struct place place = place_of(reporter, at, length);
    const char *digits = at + (*at == '-');
    if (report_foreign_word(reporter, at, length)) {
        return at[length] == '(' ? NULL : at + length;
    }
    if (*at == '(') {
        static const struct mistake tuple = {"(", "a Python tuple is not JSON", "write [...]"};
        report_mistake(reporter, at, 1, &tuple);
    } else if (is_digit(*digits) || *at == '+' || (*at == '.' && is_digit(at[1]))) {
        report(reporter, RULE_JSON_SYNTAX, place, "%s is not a JSON number",
               escaped_span(at, length).text);
        report_help(reporter, *digits == '0' && is_digit(digits[1])
                                  ? "remove the leading zero"
                                  : "write plain decimal digits, or an expression in quotes");
    } else if (length && at[length] == '(') {
        report(reporter, RULE_JSON_SYNTAX, place, "%s(...) is Python, not JSON",
               escaped_span(at, length).text);
        report_help(reporter, "write a dim as its name in quotes, with its range under \"dims\", "
                              "and a shape as [...]");
    } else if (is_letter(*at) || *at == '_') {
        report(reporter, RULE_JSON_SYNTAX, place, "expected a value, found the bare word %s",
               quote_span(at, length).text);
        report_help(reporter, "a string takes double quotes: %s", quote_span(at, length).text);
    } else {
        report_unexpected(reporter, at, "a value");
    }
    return NULL;
}

bool report_foreign_text(struct reporter *reporter, const char *at) {
    if (*at == '{' || *at == '[') {
        return false;
    }
    if (bytes_left(reporter, at) == 0) {
        static const struct mistake empty = {"", "the file is empty",
                                             "check the command that was to write it"};
        report_mistake(reporter, reporter->source.text, 0, &empty);
        return true;
    }
    return report_stray_text(reporter, at);
}

void report_bad_key(struct reporter *reporter, const char *at) {
    const size_t length = word_length(at);
    if (length && at[length + strspn(at + length, " ")] == ':') {
        report(reporter, RULE_JSON_SYNTAX, place_of(reporter, at, length),
               "the key %s has no quotes", escaped_span(at, length).text);
        report_help(reporter, "write %s; " PYTHON_HELP, quote_span(at, length).text);
    } else {
        report_unexpected(reporter, at, "a key in double quotes");
    }
}

void report_bad_string(struct reporter *reporter, const char *open_quote, const char *at) {
    if ((unsigned char)*at >= ' ') {
        report_bad_encoding(reporter, at);
    } else if (*at == '\n' || *at == '\r' || bytes_left(reporter, at) == 0) {
        report(reporter, RULE_JSON_SYNTAX, place_of(reporter, open_quote, 1),
               "this string is not closed on its line");
        report_help(reporter, "a closing quote is missing, or the file was cut short");
    } else {
        report(reporter, RULE_JSON_SYNTAX, place_of(reporter, at, 1),
               "a string holds a raw control character");
        report_help(reporter, "remove it, or write it as \\u%04x", (unsigned)*at);
    }
}

void report_bad_separator(struct reporter *reporter, const char *open_bracket, const char *item_end,
                          const char *at) {
    if (*at == '"' || *at == '[' || *at == '{' || is_digit(*at)) {
        report(reporter, RULE_JSON_SYNTAX, place_of(reporter, item_end, 0), "a comma is missing");
        report_help(reporter, "put \",\" between this value and the next");
    } else {
        report_unexpected(reporter, at, *open_bracket == '[' ? "\",\" or \"]\"" : "\",\" or \"}\"");
    }
}

void report_trailing_text(struct reporter *reporter, const char *at) {
    if (*at == '{' || *at == '[') {
        static const struct mistake second = {"", "a second document follows the first",
                                              "keep one; was the file appended to with >>?"};
        report_mistake(reporter, at, 1, &second);
    } else {
        report_unexpected(reporter, at, "the end of the document");
    }
}
