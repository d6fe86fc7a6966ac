#include "analysis/suggestion_log.h"

#include "base/map.h"
#include "base/quote.h"
#include "base/text.h"
#include "model/expression.h"
#include "json/source.h"

#define HEADING "Suggested fixes:"
#define EQUALS " = "
#define COMMENT "# "

/* A line's prefix cannot be matched as text, since a timestamp changes. What stays the same in a
 * block is the indentation of the suggestions, and how often the prefix holds the marks we look
 * for. */
struct block {
    bool is_open;
    bool is_double_spaced; /* as CR CR LF reads */
    size_t lines;
    size_t equals_in_prefix;
    size_t comments_in_prefix;
    bool has_suggestion;
    size_t indent;
};

struct log_reader {
    struct reporter *reporter;
    struct arena *arena;
    struct suggestion_list suggestions;
    struct map seen;
    struct block block;
    size_t line_start; /* of the raw line, in the source */
    size_t line_end;
    struct buffer line; /* without colour */
};

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

/* Passes over the terminal control sequences at `offset` of terminated text. */
static size_t skip_colour(const char *text, size_t offset) {
    while (text[offset] == '\033' && text[offset + 1] == '[') {
        offset += 2;
        while (text[offset] >= ' ' && text[offset] < '@') {
            offset++;
        }
        offset += text[offset] >= '@' && text[offset] <= '~';
    }
    return offset;
}

static void trim_end(struct buffer *line, size_t length) {
    while (length && is_blank(line->bytes[length - 1])) {
        length--;
    }
    buffer_truncate(line, length);
}

static void clean_line(struct log_reader *reader) {
    const char *text = reader->reporter->source.text;
    buffer_truncate(&reader->line, 0);
    for (size_t i = skip_colour(text, reader->line_start); i < reader->line_end;
         i = skip_colour(text, i + 1)) {
        buffer_append(&reader->line, text[i] ? text + i : " ", 1);
    }
    trim_end(&reader->line, reader->line.length);
}

/* Where a byte of the cleaned line is in the source. */
static size_t source_offset(const struct log_reader *reader, size_t index) {
    const char *text = reader->reporter->source.text;
    size_t offset = skip_colour(text, reader->line_start);
    for (size_t i = 0; i < index; i++) {
        offset = skip_colour(text, offset + 1);
    }
    return offset;
}

static size_t count_marks(const char *text, const char *mark) {
    size_t count = 0;
    for (size_t i = 0; text[i]; i++) {
        count += starts_with(text + i, mark);
    }
    return count;
}

static const char *find_mark(const char *text, const char *mark, size_t skipped) {
    for (; *text; text++) {
        if (starts_with(text, mark) && skipped-- == 0) {
            return text;
        }
    }
    return NULL;
}

static size_t word_start(const char *line, size_t end) {
    while (end && !is_blank(line[end - 1])) {
        end--;
    }
    return end;
}

/* The left side is the word before " = ", or several as in "2*k - 1". A minus before anything but
 * a number belongs to the prefix. */
static size_t left_side_start(const char *line, size_t end) {
    size_t start = word_start(line, end);
    while (start > 3 && !is_blank(line[start - 4]) &&
           (starts_with(line + start - 3, " + ") || starts_with(line + start - 3, " * ") ||
            (starts_with(line + start - 3, " - ") && is_digit(line[start])))) {
        start = word_start(line, start - 3);
    }
    return start;
}

static bool parse_side(struct arena *arena, const char *text, struct suggestion_side *side) {
    if (parse_integer(text, &side->offset)) {
        return side->offset >= 0;
    }
    struct expression parsed;
    expression_parse(&parsed, text);
    if (!expression_is_sound(&parsed) || parsed.name_count != 1) {
        return false;
    }
    *side = (struct suggestion_side){
        arena_copy(arena, text + parsed.names[0].start, parsed.names[0].length),
        parsed.terms[0].coefficient, parsed.constant};
    return true;
}

/* PyTorch prints "max=oo" for the new root of an unbounded dim, which is as good as omitted. */
static bool take_bound(const char **cursor, int64_t *bound, bool may_be_infinite) {
    if (*bound != BOUND_OMITTED || !take_token(cursor, "=")) {
        return false;
    }
    return take_token(cursor, "None") ||
           (may_be_infinite && (take(cursor, "oo") || take(cursor, "int_oo"))) ||
           (take_integer(cursor, bound) && *bound >= 0);
}

/* `cursor` is just past "Dim(". */
static bool parse_range(const char *cursor, const char *left, struct torch_suggestion *suggestion) {
    skip_spaces(&cursor);
    const char *mark = *cursor == '"' ? "\"" : "'";
    bool is_read = take(&cursor, mark) && take(&cursor, left) && take(&cursor, mark);
    while (is_read && take_token(&cursor, ",")) {
        is_read = take_token(&cursor, "min")
                      ? take_bound(&cursor, &suggestion->min, false)
                      : take(&cursor, "max") && take_bound(&cursor, &suggestion->max, true);
    }
    return is_read && take_token(&cursor, ")") && !*cursor;
}

static bool parse_suggestion(struct arena *arena, struct torch_suggestion *suggestion,
                             size_t left_length) {
    const char *left = arena_copy(arena, suggestion->text, left_length);
    const char *right = suggestion->text + left_length;
    if (!left || !parse_side(arena, left, &suggestion->left) || !suggestion->left.name ||
        !take(&right, EQUALS)) {
        return false;
    }
    suggestion->is_range = take_token(&right, "Dim(");
    return suggestion->is_range ? parse_range(right, left, suggestion)
                                : parse_side(arena, right, &suggestion->right);
}

/* The suggestion runs from `start` to the end of the line. */
static void add_suggestion(struct log_reader *reader, size_t start, size_t left_length) {
    const char *text = reader->line.bytes + start;
    if (map_get(&reader->seen, text)) {
        return;
    }
    const size_t offset = source_offset(reader, start);
    const size_t end = source_offset(reader, reader->line.length - 1) + 1;
    struct torch_suggestion suggestion = {.text = arena_string(reader->arena, text),
                                          .place = at_bytes(offset, end - offset),
                                          .min = BOUND_OMITTED,
                                          .max = BOUND_OMITTED};
    if (!suggestion.text) {
        return;
    }
    map_add(&reader->seen, reader->arena, suggestion.text, suggestion.text);
    if (!parse_suggestion(reader->arena, &suggestion, left_length)) {
        report(reader->reporter, RULE_BAD_FIX, suggestion.place, "cannot read the fix %s",
               quote(text).text);
        report_help(reader->reporter, "a fix is like n = 8, n = 2*m + 1 or n = Dim('n', min=4, "
                                      "max=100); check that the log was not cut or wrapped");
        return;
    }
    struct suggestion_list *suggestions = &reader->suggestions;
    struct torch_suggestion *items =
        arena_grow(reader->arena, suggestions->items, suggestions->count, sizeof suggestion);
    if (items) {
        suggestions->items = items;
        items[suggestions->count++] = suggestion;
    }
}

/* Returns whether the line belongs to the block. */
static bool read_block_line(struct log_reader *reader) {
    struct block *block = &reader->block;
    const char *line = buffer_text(&reader->line);
    block->lines++;
    if (reader->line_start == reader->line_end) {
        block->is_double_spaced |= block->lines == 1;
        return block->is_double_spaced && block->lines % 2 == 1;
    }
    const char *comment = find_mark(line, COMMENT, block->comments_in_prefix);
    const char *sign = find_mark(line, EQUALS, block->equals_in_prefix);
    if (!sign && ends_with(line, " =")) { /* a log that was cut here */
        sign = line + reader->line.length - 2;
    }
    if (!sign || (comment && comment < sign)) {
        return comment != NULL;
    }
    const size_t left_end = (size_t)(sign - line);
    const size_t start = left_side_start(line, left_end);
    size_t indent = 0;
    while (indent < start && is_blank(line[start - indent - 1])) {
        indent++;
    }
    if (start == left_end || (block->has_suggestion && indent != block->indent)) {
        return false;
    }
    block->has_suggestion = true;
    block->indent = indent;
    if (comment) {
        trim_end(&reader->line, (size_t)(comment - line));
    }
    add_suggestion(reader, start, left_end - start);
    return true;
}

static void read_line(struct log_reader *reader) {
    clean_line(reader);
    const char *line = buffer_text(&reader->line);
    if (ends_with(line, HEADING)) {
        reader->block = (struct block){.is_open = true,
                                       .equals_in_prefix = count_marks(line, EQUALS),
                                       .comments_in_prefix = count_marks(line, COMMENT)};
    } else if (reader->block.is_open) {
        reader->block.is_open = read_block_line(reader);
    }
}

struct suggestion_list read_suggestions(struct reporter *reporter, struct arena *arena) {
    struct log_reader reader = {.reporter = reporter, .arena = arena};
    const char *text = reporter->source.text;
    const size_t length = reporter->source.length;
    while (reader.line_start < length && !reader.line.failed && !arena->failed) {
        size_t end = reader.line_start;
        while (end < length && text[end] != '\n' && text[end] != '\r') {
            end++;
        }
        reader.line_end = end;
        read_line(&reader);
        reader.line_start = end + (starts_with(text + end, "\r\n") ? 2 : 1);
    }
    reporter->out_of_memory |= reader.line.failed || arena->failed;
    buffer_free(&reader.line);
    if (!reader.suggestions.count && !reporter->errors) {
        report(reporter, RULE_BAD_FIX, at_origin(0), "the log has no suggested fixes");
        report_help(reporter, "look for \"" HEADING "\" in the export's standard error; PyTorch "
                              "suggests none for a guard that a Dim cannot express");
    }
    return reader.suggestions;
}
