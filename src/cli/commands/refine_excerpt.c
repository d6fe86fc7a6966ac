#include "cli/commands/refine_excerpt.h"

#include "base/log_text.h"
#include "base/map.h"
#include "base/text.h"
#include "cli/io/lines.h"

enum {
    LONGEST_LINE = 1 << 16,
    LARGEST_EXCERPT = 16 << 20,
    CONTEXT_LINES = 24 /* enough for the library to see that a block has ended */
};

/* What is wanted of the lines of one process, since its latest heading. */
struct process {
    size_t context_left;
    bool is_indented; /* its suggestions are, as PyTorch prints them */
};

/* Keeps each heading, each later line that assigns to a dim, and some lines after either. */
struct line_filter {
    const dynshape_spec *spec;
    struct arena *arena;
    struct buffer shown;  /* the line without colour */
    struct map processes; /* by tag */
    struct process *latest;
    struct process untagged; /* while only tagged lines have had a heading */
};

/* This is loose, since colour codes may lie between the words. */
static bool may_be_heading(const struct buffer *line) {
    return find_word(buffer_text(line), line->length, "Suggested") &&
           find_word(buffer_text(line), line->length, "fixes");
}

static bool has_escaped_block(const struct buffer *line) {
    return find_word(buffer_text(line), line->length, "Suggested fixes:\\n") != NULL;
}

static void show_line(struct buffer *shown, const struct buffer *line) {
    const char *text = buffer_text(line);
    buffer_truncate(shown, 0);
    for (size_t i = skip_colour(text, 0); i < line->length; i = skip_colour(text, i)) {
        const size_t length = strcspn(text + i + 1, "\033\xC2") + 1;
        const size_t space = !text[i] ? 1 : starts_with(text + i, NO_BREAK_SPACE) ? 2 : 0;
        buffer_append(shown, space ? " " : text + i, space ? 1 : length);
        i += space ? space : length;
    }
}

/* The last " = " that is not in a comment, or NULL. */
static char *last_sign(char *text) {
    char *sign = strstr(text, " = ");
    const char *comment = sign ? strstr(sign, "  # ") : NULL;
    for (char *next = sign; next && (!comment || next < comment); next = strstr(next + 1, " = ")) {
        sign = next;
    }
    return sign;
}

static char *word_before(const char *text, char *end) {
    while (end > text && end[-1] != ' ' && end[-1] != '\t') {
        end--;
    }
    return end;
}

/* Cuts `text` after the dim's name. */
static bool assigns_to_dim(const dynshape_spec *spec, struct process *process, char *text) {
    char *end = last_sign(text);
    if (!end) {
        return false;
    }
    const bool is_range = starts_with(end, " = Dim(");
    char *word = word_before(text, end);
    if (word - text > 3 && (starts_with(word - 3, " + ") || starts_with(word - 3, " - ")) &&
        word + strspn(word, "0123456789") == end) {
        end = word - 3;
        word = word_before(text, end);
    }
    *end = '\0';
    const char *name = word + strspn(word, "0123456789*");
    const bool is_indented = word - text >= 2 && word[-2] == ' ';
    size_t index = 0;
    if (!dynshape_dim_find(spec, name, &index) &&
        !(*name == '_' && dynshape_dim_find(spec, name + 1, &index))) {
        return (is_indented && is_range) || (strstr(name, "].size()[") && strstr(text, "  L["));
    }
    process->is_indented |= is_indented;
    return is_indented || !process->is_indented;
}

/* NULL if there is no memory. */
static struct process *add_process(struct line_filter *filter, const char *tag, size_t length) {
    struct process *process = ARENA_NEW(filter->arena, struct process);
    const char *key = arena_copy(filter->arena, tag, length);
    if (process && key) {
        map_add(&filter->processes, filter->arena, key, process);
    }
    return process;
}

static bool wants_line(struct line_filter *filter, const struct buffer *line) {
    const bool is_heading = may_be_heading(line);
    if (!is_heading && !filter->latest) {
        return false;
    }
    show_line(&filter->shown, line);
    size_t length = 0;
    const char *tag = find_process_tag(buffer_text(&filter->shown), &length);
    struct process *process = map_find(&filter->processes, tag, length);
    if (is_heading) {
        filter->latest = process ? process : add_process(filter, tag, length);
        if (filter->latest) {
            *filter->latest = (struct process){CONTEXT_LINES, has_escaped_block(line)};
            filter->untagged = *filter->latest;
        }
        return true;
    }
    /* A process without a heading has no context, and must not use up that of another. */
    struct process stray = {0, filter->latest->is_indented};
    if (!process) {
        process = length ? &stray : &filter->untagged;
    }
    if (filter->shown.length && assigns_to_dim(filter->spec, process, filter->shown.bytes)) {
        process->context_left = CONTEXT_LINES;
        return true;
    }
    const bool is_context = process->context_left > 0;
    process->context_left -= is_context;
    return is_context;
}

static void begin_passage(struct excerpt *excerpt, struct arena *arena, size_t line_in_log) {
    struct passage *passages =
        arena_grow(arena, excerpt->passages, excerpt->passage_count, sizeof *passages);
    if (passages) {
        excerpt->passages = passages;
        passages[excerpt->passage_count++] =
            (struct passage){excerpt->lines + 1, line_in_log - excerpt->lines - 1};
    }
}

static void keep_line(struct excerpt *excerpt, const struct buffer *line) {
    /* A stray NUL near the start would pass for UTF-16. */
    for (size_t i = 0; i < line->length; i++) {
        buffer_append(&excerpt->text, line->bytes[i] ? line->bytes + i : " ", 1);
    }
    buffer_char(&excerpt->text, '\n');
    excerpt->lines++;
}

enum exit_code read_excerpt(const char *path, const dynshape_spec *spec, struct arena *arena,
                            struct excerpt *excerpt) {
    struct line_reader reader;
    struct buffer line = {0};
    int error = lines_open(&reader, path);
    struct line_filter filter = {.spec = spec, .arena = arena};
    size_t latest_kept = 0;
    size_t cut_block_line = 0;
    while (!error && excerpt->text.length <= LARGEST_EXCERPT &&
           lines_next(&reader, &line, LONGEST_LINE)) {
        if (line.length > LONGEST_LINE) {
            lines_skip_rest(&reader);
            cut_block_line = has_escaped_block(&line) ? reader.number : cut_block_line;
        }
        if (wants_line(&filter, &line)) {
            if (!excerpt->lines || reader.number != latest_kept + 1) {
                begin_passage(excerpt, arena, reader.number);
            }
            keep_line(excerpt, &line);
            latest_kept = reader.number;
        }
        buffer_truncate(&line, 0);
    }
    error = error ? error : reader.error;
    excerpt->text.failed |= filter.shown.failed;
    buffer_free(&filter.shown);
    buffer_free(&line);
    lines_close(&reader);
    if (error) {
        return cannot_read(path, error);
    }
    if (cut_block_line) {
        return complain("line %zu of %s has suggested fixes, but exceeds the limit of %d KiB: "
                        "unescape it, as with jq -r",
                        cut_block_line, document_name(path), LONGEST_LINE >> 10);
    }
    if (excerpt->text.length > LARGEST_EXCERPT) {
        return complain("the suggested fixes in %s exceed the limit of %d MiB: pass the part of "
                        "the log that holds one error",
                        document_name(path), LARGEST_EXCERPT >> 20);
    }
    return excerpt->text.failed || arena->failed ? out_of_memory() : EXIT_FINE;
}
