#include "analysis/refine/suggestion_log.h"

#include "analysis/refine/log_line.h"
#include "base/log_text.h"
#include "base/map.h"
#include "base/quote.h"
#include "base/text.h"
#include "json/source.h"

#define HEADING "Suggested fixes:"
#define CLOSING "The error above occurred" /* follows the block from PyTorch 2.9 on */

enum {
    HEADING_WORDS = 2,
    PYTORCH_INDENT = 2,
    LONGEST_INTERRUPTION = 20 /* lines; the tool's excerpt of a log keeps more than this */
};

/* What one process has printed since its latest heading. */
struct block {
    struct prefix_form prefix;
    bool has_suggestion;
    size_t indent;      /* of the first suggestion */
    size_t spacing;     /* the blank lines before it: CR CR LF reads as one after every line */
    size_t blank_lines; /* this and the next count from the latest suggestion */
    size_t other_lines;
    bool is_closed;
};

struct log_reader {
    struct reporter *reporter;
    struct arena *arena;
    const dynshape_spec *spec;
    struct log_line line;
    struct map blocks; /* by process tag */
    struct block *latest_block;
    bool has_unread_heading; /* one with more text after it */

    struct suggestion_list taken;
    struct map taken_texts;
    struct map taken_names;         /* of the left sides */
    struct suggestion_list doubted; /* one for each name */
    struct map doubted_names;
};

enum verdict { IGNORE, DOUBT, TAKE };

static void append(struct arena *arena, struct suggestion_list *list,
                   const struct torch_suggestion *suggestion) {
    struct torch_suggestion *items = arena_grow(arena, list->items, list->count, sizeof *items);
    if (items) {
        list->items = items;
        items[list->count++] = *suggestion;
    }
}

static const char *subject_of(const struct torch_suggestion *suggestion) {
    return suggestion->left.name ? suggestion->left.name : suggestion->text;
}

/* PyTorch names a new root after the dim that it replaces: "_n" for "n". */
static bool concerns_spec(const dynshape_spec *spec, const struct torch_suggestion *suggestion) {
    const char *name = suggestion->left.name;
    size_t index = 0;
    return suggestion->kind == SUGGESTION_ON_HINT ||
           (name && (dynshape_dim_find(spec, name, &index) ||
                     (*name == '_' && dynshape_dim_find(spec, name + 1, &index))));
}

/* The further an assignment is from its block, the more it must look like a suggestion. */
static enum verdict judge(const struct log_reader *reader, const struct block *block,
                          const struct torch_suggestion *suggestion, size_t indent) {
    const bool is_indented = indent >= PYTORCH_INDENT;
    const bool is_aligned = block->has_suggestion ? indent == block->indent : is_indented;
    const bool is_readable = suggestion->kind != SUGGESTION_UNREADABLE;
    const bool is_known = concerns_spec(reader->spec, suggestion);
    /* A block names each dim once. */
    const bool is_awaited =
        is_known && is_readable && !map_get(&reader->taken_names, subject_of(suggestion));

    if (block->other_lines) {
        if (!is_aligned || !is_known) {
            return IGNORE;
        }
        const bool is_near =
            !block->is_closed && block->other_lines + block->blank_lines <= LONGEST_INTERRUPTION;
        return is_near && is_indented && is_awaited ? TAKE : DOUBT;
    }
    if (!block->has_suggestion) {
        return is_indented || is_known || is_readable ? TAKE : IGNORE;
    }
    if (block->blank_lines <= block->spacing) {
        /* A prefix that is padded to a column changes the indent. */
        return is_aligned || (is_indented && is_awaited) ? TAKE : IGNORE;
    }
    if (is_aligned && is_known) {
        return TAKE;
    }
    return is_aligned && is_readable ? DOUBT : IGNORE;
}

static void take_suggestion(struct log_reader *reader, struct block *block,
                            const struct torch_suggestion *suggestion, size_t indent) {
    if (!block->has_suggestion) {
        block->has_suggestion = true;
        block->indent = indent;
        block->spacing = block->blank_lines;
    }
    block->blank_lines = 0;
    block->other_lines = 0;
    if (map_add(&reader->taken_texts, reader->arena, suggestion->text, suggestion->text)) {
        return;
    }
    map_add(&reader->taken_names, reader->arena, subject_of(suggestion), suggestion->text);
    report_unapplied(reader->reporter, suggestion);
    if (suggestion_is_usable(suggestion)) {
        append(reader->arena, &reader->taken, suggestion);
    }
}

/* Most lines of a long log are not kept, so they are parsed in memory of their own first. */
static enum verdict weigh_assignment(struct log_reader *reader, const struct block *block,
                                     struct line_parts parts) {
    struct arena scratch = {0};
    enum verdict verdict = IGNORE;
    char *text = arena_string(&scratch, reader->line.text.bytes + parts.start);
    if (text) {
        const struct torch_suggestion suggestion =
            parse_suggestion(&scratch, text, parts.left_length);
        verdict = judge(reader, block, &suggestion, parts.indent);
        if (verdict == DOUBT && (map_get(&reader->taken_texts, text) ||
                                 map_get(&reader->doubted_names, subject_of(&suggestion)))) {
            verdict = IGNORE;
        }
    }
    reader->arena->failed |= scratch.failed;
    arena_free(&scratch);
    return verdict;
}

/* Returns whether the line is a suggestion. */
static bool read_assignment(struct log_reader *reader, struct block *block,
                            struct line_parts parts) {
    const enum verdict verdict = weigh_assignment(reader, block, parts);
    char *text = verdict == IGNORE
                     ? NULL
                     : arena_string(reader->arena, reader->line.text.bytes + parts.start);
    if (!text) {
        return false;
    }
    struct torch_suggestion suggestion = parse_suggestion(reader->arena, text, parts.left_length);
    if (reader->arena->failed) {
        return false;
    }
    suggestion.place = log_line_place(&reader->line, parts.start, strlen(text));
    if (verdict == TAKE) {
        take_suggestion(reader, block, &suggestion, parts.indent);
    } else {
        map_add(&reader->doubted_names, reader->arena, subject_of(&suggestion), text);
        append(reader->arena, &reader->doubted, &suggestion);
    }
    return verdict == TAKE;
}

/* Other output may hold a "# " too. */
static bool is_comment_in_block(const struct block *block, struct line_parts comment) {
    return !block->other_lines && (comment.indent >= PYTORCH_INDENT || !comment.start);
}

static void read_block_line(struct log_reader *reader, struct block *block) {
    const char *text = buffer_text(&reader->line.text);
    struct line_parts parts;
    const enum line_kind kind = classify_line(text, block->prefix, &parts);
    if (kind == LINE_BLANK) {
        block->blank_lines++;
    } else if (kind == LINE_OTHER || (kind == LINE_COMMENT && !is_comment_in_block(block, parts)) ||
               (kind == LINE_ASSIGNMENT && !read_assignment(reader, block, parts))) {
        block->other_lines++;
        block->is_closed |= strstr(text, CLOSING) != NULL;
    }
}

/* A line of a process that has printed no heading is no part of another's block, unless it has no
 * tag and the block has none of its own: a logger may tag only the first line of a message. */
static void read_stray_line(struct log_reader *reader, bool has_tag) {
    struct block block = *reader->latest_block;
    const bool may_adopt = !has_tag && !block.has_suggestion;
    if (!may_adopt) {
        block.is_closed = true;
        block.other_lines = 1;
    }
    read_block_line(reader, &block);
    struct block *adopted =
        may_adopt && block.has_suggestion ? ARENA_NEW(reader->arena, struct block) : NULL;
    if (adopted) {
        *adopted = block;
        map_add(&reader->blocks, reader->arena, "", adopted);
    }
}

static struct block *add_block(struct log_reader *reader, const char *tag, size_t tag_length) {
    struct block *block = ARENA_NEW(reader->arena, struct block);
    const char *key = arena_copy(reader->arena, tag, tag_length);
    if (block && key) {
        map_add(&reader->blocks, reader->arena, key, block);
    }
    return block;
}

static void read_line(struct log_reader *reader) {
    const char *text = buffer_text(&reader->line.text);
    const bool is_heading = ends_with(text, HEADING);
    reader->has_unread_heading |= !is_heading && strstr(text, HEADING);
    if (!is_heading && !reader->latest_block) {
        return;
    }
    size_t tag_length = 0;
    const char *tag = find_process_tag(text, &tag_length);
    struct block *block = map_find(&reader->blocks, tag, tag_length);
    if (is_heading) {
        block = block ? block : add_block(reader, tag, tag_length);
        if (block) {
            *block = (struct block){.prefix = measure_prefix(text, HEADING_WORDS)};
            reader->latest_block = block;
        }
    } else if (block) {
        read_block_line(reader, block);
    } else {
        read_stray_line(reader, tag_length > 0);
    }
}

/* JSON logs, notebooks and repr() hold a whole error on one line. */
static void read_escaped_block(struct log_reader *reader, size_t offset, size_t end) {
    const char *log = reader->line.log;
    struct block block = {0};
    while (offset < end && starts_with(log + offset, ESCAPED_NEWLINE) && !block.is_closed) {
        const size_t start = offset + strlen(ESCAPED_NEWLINE);
        offset = end_of_escaped_line(log, start, end);
        log_line_set(&reader->line, start, offset, true);
        read_block_line(reader, &block);
        block.is_closed |= block.other_lines > 0;
    }
}

static void read_lines(struct log_reader *reader, size_t length) {
    const char *log = reader->line.log;
    for (size_t start = 0; start < length && !reader->line.text.failed && !reader->arena->failed;) {
        size_t end = start;
        while (end < length && log[end] != '\n' && log[end] != '\r') {
            end++;
        }
        log_line_set(&reader->line, start, end, false);
        read_line(reader);
        const char *heading = log + start;
        while ((heading =
                    find_word(heading, (size_t)(log + end - heading), HEADING ESCAPED_NEWLINE))) {
            heading += strlen(HEADING);
            read_escaped_block(reader, (size_t)(heading - log), end);
        }
        start = end + (starts_with(log + end, "\r\n") ? 2 : 1);
    }
}

static void report_doubts(const struct log_reader *reader) {
    for (size_t i = 0; i < reader->doubted.count; i++) {
        const struct torch_suggestion *doubted = &reader->doubted.items[i];
        if (!map_get(&reader->taken_texts, doubted->text)) {
            report(reader->reporter, RULE_SKIPPED_FIX, doubted->place,
                   "%s is not applied: it looks like a fix, but stands apart from the others",
                   quote(doubted->text).text);
            report_help(reader->reporter,
                        "if PyTorch suggested it, move it up under \"" HEADING "\"");
        }
    }
}

static void report_no_suggestions(const struct log_reader *reader) {
    report(reader->reporter, RULE_BAD_FIX, at_origin(0), "the log has no suggested fixes");
    if (reader->latest_block) {
        report_help(reader->reporter,
                    "none follows \"" HEADING "\"; check that the log was not cut");
    } else if (reader->has_unread_heading) {
        report_help(reader->reporter,
                    "\"" HEADING "\" must end its line, with each fix on a line of its own; "
                    "unpack a log that has a JSON record for each line, as with jq -r");
    } else {
        report_help(reader->reporter,
                    "look for \"" HEADING "\" in the export's standard error; "
                    "PyTorch suggests none for a guard that a Dim cannot express");
    }
}

struct suggestion_list read_suggestions(struct reporter *reporter, struct arena *arena,
                                        const dynshape_spec *spec) {
    struct log_reader reader = {
        .reporter = reporter, .arena = arena, .spec = spec, .line = {.log = reporter->source.text}};
    read_lines(&reader, reporter->source.length);
    reporter->out_of_memory |= reader.line.text.failed || arena->failed;
    buffer_free(&reader.line.text);
    report_doubts(&reader);
    if (!reader.taken.count && !reporter->errors) {
        report_no_suggestions(&reader);
    }
    return reader.taken;
}
