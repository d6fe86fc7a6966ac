#include "base/text.h"
#include "cli/commands.h"
#include "cli/lines.h"

#include <dynshape/refine.h>

enum { LONGEST_LINE = 1 << 16, LARGEST_EXCERPT = 16 << 20 };

/* Lines that follow each other both in the excerpt and in the log. */
struct passage {
    size_t first_line; /* in the excerpt */
    size_t lines_left_out;
};

/* The lines of a log that may be suggested fixes. The library decides which of them are. */
struct excerpt {
    struct buffer text;
    size_t lines;
    struct passage *passages;
    size_t passage_count;
};

/* These tests are loose, since colour codes may lie between any two words. */
static bool may_be_heading(const struct buffer *line) {
    return find_word(buffer_text(line), line->length, "Suggested") &&
           find_word(buffer_text(line), line->length, "fixes");
}

static bool may_continue_block(const struct buffer *line) {
    return !line->length || memchr(line->bytes, '=', line->length) ||
           memchr(line->bytes, '#', line->length);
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

static enum exit_code read_excerpt(const char *path, struct arena *arena, struct excerpt *excerpt) {
    struct line_reader reader;
    struct buffer line = {0};
    int error = lines_open(&reader, path);
    bool is_in_block = false;
    while (!error && excerpt->text.length <= LARGEST_EXCERPT &&
           lines_next(&reader, &line, LONGEST_LINE)) {
        if (line.length > LONGEST_LINE) {
            lines_skip_rest(&reader);
        }
        const bool is_heading = may_be_heading(&line);
        if (is_heading && !is_in_block) {
            begin_passage(excerpt, arena, reader.number);
        }
        if (is_heading || is_in_block) {
            keep_line(excerpt, &line);
            is_in_block = is_heading || may_continue_block(&line);
        }
        buffer_truncate(&line, 0);
    }
    error = error ? error : reader.error;
    buffer_free(&line);
    lines_close(&reader);
    if (error) {
        return cannot_read(path, error);
    }
    if (excerpt->text.length > LARGEST_EXCERPT) {
        return complain("the suggested fixes in %s exceed the limit of %d MiB: pass the part of "
                        "the log that holds one error",
                        document_name(path), LARGEST_EXCERPT >> 20);
    }
    return excerpt->text.failed || arena->failed ? out_of_memory() : EXIT_FINE;
}

/* As job_report, but each passage has its own distance from the lines of the log. */
static enum exit_code report_on_log(struct job *job, const struct excerpt *excerpt,
                                    dynshape_status status) {
    const bool has_verdict = status == DYNSHAPE_OK || status == DYNSHAPE_INVALID;
    size_t passed = 0;
    for (size_t i = 0; has_verdict && i < dynshape_findings_count(job->findings); i++) {
        const dynshape_finding *finding = dynshape_findings_get(job->findings, i);
        struct shown_finding shown = {finding, finding->line, NULL, i};
        while (passed < excerpt->passage_count &&
               excerpt->passages[passed].first_line <= finding->line) {
            passed++;
        }
        if (finding->line && passed) {
            shown.line += excerpt->passages[passed - 1].lines_left_out;
            shown.text = &excerpt->text;
        }
        print_finding(&job->printer, &shown);
    }
    dynshape_findings_clear(job->findings);
    return job_report(job, status);
}

static enum exit_code refine(struct job *job, const dynshape_spec *spec,
                             const struct excerpt *excerpt, const char *log_name) {
    dynshape_spec *refined = NULL;
    char *changes = NULL;
    enum exit_code code =
        report_on_log(job, excerpt,
                      dynshape_refine(spec, excerpt->text.bytes, excerpt->text.length, log_name,
                                      job->findings, &refined, &changes));
    if (code == EXIT_FINE) {
        code = job_deliver_spec(job, refined);
    }
    if (code == EXIT_FINE) {
        buffer_string(&job->errors.text,
                      *changes ? changes : "nothing changed: the spec has these fixes already\n");
    }
    dynshape_free(changes);
    dynshape_spec_free(refined);
    return code;
}

static enum exit_code run(struct job *job) {
    const char *log_path = job->arguments.operands[1];
    dynshape_spec *spec = job_load_spec(job, job->arguments.operands[0]);
    struct excerpt excerpt = {0};
    enum exit_code code = spec ? read_excerpt(log_path, &job->arena, &excerpt) : EXIT_TROUBLE;
    if (code == EXIT_FINE) {
        code = refine(job, spec, &excerpt, document_name(log_path));
    }
    buffer_free(&excerpt.text);
    dynshape_spec_free(spec);
    return code;
}

static bool always(const struct arguments *arguments) {
    (void)arguments;
    return true;
}

const struct command refine_command = {
    .name = "refine",
    .operands = "SPEC LOG",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Apply the suggested fixes in the log of a failed export.",
    .example = "refine examples/vision.json examples/export.log",
    .options = (const struct option *const[]){FINDINGS_OPTIONS, &output_option, NULL},
    .renews_first_operand = always,
    .run = run};
