#include "json/scan.h"

#include "base/quote.h"
#include "base/text.h"
#include "base/utf8.h"
#include "json/syntax_errors.h"

/* A guess at the number of values spares a small document any regrowth of the buffers. For a large
 * one it would claim memory that may never be needed. */
enum { BYTES_PER_VALUE = 6, LARGEST_GUESS = 1 << 16 };

/* Each scan_ function takes the start of its production and returns the end, or NULL once a fault
 * that stops the scan has been reported. The text is terminated, so none checks for the end. */
struct scanner {
    struct reporter *reporter;
    struct scan *scan;
    const char *text;
    size_t depth;
    size_t max_depth;
    size_t patched_to; /* how much of the text `scan->patched` covers */
};

static struct place place_of(const struct scanner *scanner, const char *at, size_t length) {
    return at_bytes((size_t)(at - scanner->text), length);
}

/* It runs for each number, so both pieces are copied under one check for room. */
static inline void patch(struct scanner *scanner, const char *at, size_t length, const char *with) {
    struct buffer *patched = &scanner->scan->patched;
    const char *unpatched = scanner->text + scanner->patched_to;
    const size_t kept = (size_t)(at - unpatched);
    const size_t added = kept + strlen(with);
    if (added < patched->capacity - patched->length || buffer_reserve(patched, added)) {
        memcpy(patched->bytes + patched->length, unpatched, kept);
        memcpy(patched->bytes + patched->length + kept, with, strlen(with) + 1);
        patched->length += added;
    }
    scanner->patched_to = (size_t)(at - scanner->text) + length;
}

static const char *skip_comments(struct scanner *scanner, const char *at) {
    for (const char *end = NULL; (end = report_comment(scanner->reporter, at));) {
        for (at = end; is_json_space(*at);) {
            at++;
        }
    }
    return at;
}

static inline const char *skip_space(struct scanner *scanner, const char *at) {
    while (is_json_space(*at)) {
        at++;
    }
    return *at == '/' || *at == '#' ? skip_comments(scanner, at) : at;
}

static bool read_unit(const char *escape, uint32_t *unit) {
    *unit = 0;
    if (!take(&escape, "\\u")) {
        return false;
    }
    for (size_t i = 0; i < 4; i++) {
        const int digit = lower_case(escape[i]);
        if (!is_digit(escape[i]) && (digit < 'a' || digit > 'f')) {
            return false;
        }
        *unit = *unit << 4 | (uint32_t)(is_digit(escape[i]) ? digit - '0' : digit - 'a' + 10);
    }
    return true;
}

static const char *scan_escape(struct scanner *scanner, const char *at) {
    if (at[1] && strchr("\"\\/bfnrt", at[1])) {
        return at + 2;
    }
    uint32_t unit = 0;
    uint32_t low = 0;
    if (!read_unit(at, &unit)) {
        report(scanner->reporter, RULE_JSON_SYNTAX, place_of(scanner, at, 1),
               "this backslash begins no escape that JSON has");
        report_help(scanner->reporter, "write a backslash itself as \\\\");
        return NULL;
    }
    if (is_high_surrogate(unit) && read_unit(at + 6, &low) && is_low_surrogate(low)) {
        return at + 12;
    }
    if (is_high_surrogate(unit) || is_low_surrogate(unit)) {
        report(scanner->reporter, RULE_JSON_SYNTAX, place_of(scanner, at, 6),
               "%s is half of a surrogate pair", escaped_span(at, 6).text);
        report_help(scanner->reporter, "write the character itself");
        return NULL;
    }
    if (unit == 0) {
        patch(scanner, at, 6, UTF8_ENCODED_NUL);
    }
    return at + 6;
}

static inline const char *scan_string(struct scanner *scanner, const char *start) {
    const char *at = start + 1;
    while (at) {
        while (is_plain_in_string(*at)) {
            at++;
        }
        if (*at == '"') {
            return at + 1;
        }
        if (*at == '\\') {
            at = scan_escape(scanner, at);
            continue;
        }
        const struct code_point point = utf8_decode(at, 4);
        if (!point.valid || point.value < ' ') {
            report_bad_string(scanner->reporter, start, at);
            return NULL;
        }
        at += point.length;
    }
    return NULL;
}

static const char *scan_digits(const char *at) {
    if (!is_digit(*at)) {
        return NULL;
    }
    while (is_digit(*at)) {
        at++;
    }
    return at;
}

static const char *scan_number(struct scanner *scanner, const char *start) {
    const char *at = start + (*start == '-');
    at = *at == '0' ? at + 1 : scan_digits(at);
    if (at && *at == '.') {
        at = scan_digits(at + 1);
    }
    if (at && (*at == 'e' || *at == 'E')) {
        at = scan_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    }
    if (!at || is_word_byte(*at) || *at == '.') {
        return report_bad_value(scanner->reporter, start);
    }
    /* Numbers are read from the text. cJSON's reading is slow, inexact and bound to the locale. */
    patch(scanner, start, (size_t)(at - start), "null");
    return at;
}

static const char *scan_value(struct scanner *scanner, const char *at);

static const char *scan_member(struct scanner *scanner, const char *at) {
    if (*at != '"') {
        report_bad_key(scanner->reporter, at);
        return NULL;
    }
    at = scan_string(scanner, at);
    if (!at) {
        return NULL;
    }
    at = skip_space(scanner, at);
    if (*at != ':') {
        report_unexpected(scanner->reporter, at, "\":\" after the key");
        return NULL;
    }
    return scan_value(scanner, skip_space(scanner, at + 1));
}

static const char *scan_items(struct scanner *scanner, const char *open, char close) {
    const char *at = skip_space(scanner, open + 1);
    while (*at != close) {
        const char *item_end = close == '}' ? scan_member(scanner, at) : scan_value(scanner, at);
        if (!item_end) {
            return NULL;
        }
        at = skip_space(scanner, item_end);
        if (*at == ',') {
            const char *comma = at;
            at = skip_space(scanner, at + 1);
            if (*at == close) {
                report(scanner->reporter, RULE_JSON_SYNTAX, place_of(scanner, comma, 1),
                       "JSON allows no trailing comma");
                report_help(scanner->reporter, "remove it");
            }
        } else if (*at != close) {
            report_bad_separator(scanner->reporter, open, item_end, at);
            return NULL;
        }
    }
    return at + 1;
}

static const char *scan_container(struct scanner *scanner, const char *open, char close) {
    if (scanner->depth == scanner->max_depth) {
        report(scanner->reporter, RULE_LIMIT_EXCEEDED, place_of(scanner, open, 1),
               "the document nests deeper than the limit of %zu levels", scanner->max_depth);
        return NULL;
    }
    scanner->depth++;
    const char *end = scan_items(scanner, open, close);
    scanner->depth--;
    return end;
}

static const char *scan_value(struct scanner *scanner, const char *at) {
    struct buffer *offsets = &scanner->scan->offsets;
    const uint32_t offset = (uint32_t)(at - scanner->text);
    if (offsets->capacity - offsets->length <= sizeof offset &&
        !buffer_reserve(offsets, sizeof offset)) {
        return NULL;
    }
    memcpy(offsets->bytes + offsets->length, &offset, sizeof offset);
    offsets->length += sizeof offset;

    if (*at == '"') {
        return scan_string(scanner, at);
    }
    if (is_digit(*at) || *at == '-') {
        return scan_number(scanner, at);
    }
    if (*at == '[' || *at == '{') {
        return scan_container(scanner, at, *at == '[' ? ']' : '}');
    }
    const char *end = at;
    if ((take(&end, "null") || take(&end, "true") || take(&end, "false")) && !is_word_byte(*end)) {
        return end;
    }
    return report_bad_value(scanner->reporter, at);
}

bool json_scan(struct reporter *reporter, size_t max_depth, struct scan *scan) {
    const struct source *source = &reporter->source;
    const char *end_of_text = source->text + source->length;
    const size_t earlier_errors = reporter->errors;
    struct scanner scanner = {
        .reporter = reporter, .scan = scan, .text = source->text, .max_depth = max_depth};
    size_t guess = source->length / BYTES_PER_VALUE;
    guess = guess < LARGEST_GUESS ? guess : LARGEST_GUESS;
    buffer_reserve(&scan->offsets, guess * sizeof(uint32_t));
    buffer_reserve(&scan->patched, source->length + guess);

    const char *start = skip_space(&scanner, source->text);
    const char *end = report_foreign_text(reporter, start) ? NULL : scan_value(&scanner, start);
    if (end && (end = skip_space(&scanner, end)) != end_of_text) {
        report_trailing_text(reporter, end);
    }
    patch(&scanner, end_of_text, 0, "");
    reporter->out_of_memory |= scan->offsets.failed || scan->patched.failed;
    return reporter->errors == earlier_errors && !reporter->out_of_memory;
}
