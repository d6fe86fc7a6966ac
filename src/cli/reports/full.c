/* For people: the source line, a caret under the token, and help. */
#include "base/utf8.h"
#include "base/width.h"
#include "cli/reports/formats.h"

#include <stdio.h>
#include <string.h>

/* A line that is longer than the window is shown only around the token. */
enum { WINDOW_CHARACTERS = 110, CONTEXT_CHARACTERS = 40 };

static bool ends_line(char byte) {
    return byte == '\n' || byte == '\r';
}

/* Both stop at the end of the line, or when `*budget` characters are used up. */
static size_t move_back(const char *text, size_t offset, size_t *budget) {
    for (; *budget && offset && !ends_line(text[offset - 1]); --*budget) {
        size_t length = 1;
        while (length < 4 && length < offset && utf8_is_continuation(text[offset - length])) {
            length++;
        }
        offset -= utf8_decode(text + offset - length, length).length == length ? length : 1;
    }
    return offset;
}

static size_t move_on(const struct buffer *text, size_t offset, size_t *budget) {
    for (; *budget && offset < text->length && !ends_line(text->bytes[offset]); --*budget) {
        offset += utf8_decode(text->bytes + offset, text->length - offset).length;
    }
    return offset;
}

static void write_margin(struct printer *printer, int width, const char *label, const char *mark) {
    set_style(printer, STYLE_MARGIN);
    buffer_format(&printer->output->text, "%*s%s", width, label, mark);
    set_style(printer, STYLE_PLAIN);
}

static void write_excerpt(struct printer *printer, const struct shown_finding *shown,
                          const char *line_number, int width) {
    struct buffer *out = &printer->output->text;
    const char *text = shown->text->bytes;
    const size_t token = shown->finding->offset;

    size_t budget = CONTEXT_CHARACTERS;
    size_t end = move_on(shown->text, token, &budget);
    budget += WINDOW_CHARACTERS - CONTEXT_CHARACTERS;
    const size_t start = move_back(text, token, &budget);
    end = move_on(shown->text, end, &budget);
    const size_t token_length =
        shown->finding->length < end - token ? shown->finding->length : end - token;

    write_margin(printer, width, "", " |\n");
    write_margin(printer, width, line_number, " | ");
    size_t indent = write_for_display(out, "...", start && !ends_line(text[start - 1]) ? 3 : 0);
    indent += write_for_display(out, text + start, token - start);
    const size_t carets = write_for_display(out, text + token, token_length);
    write_for_display(out, text + token + token_length, end - token - token_length);
    buffer_string(out, end < shown->text->length && !ends_line(text[end]) ? "...\n" : "\n");

    write_margin(printer, width, "", " | ");
    buffer_repeat(out, ' ', indent);
    set_style(printer, style_of(shown->finding->rule));
    buffer_repeat(out, '^', carets ? carets : 1);
    set_style(printer, STYLE_PLAIN);
    buffer_char(out, '\n');
}

/* A finding on the whole file has no token to show. */
static bool has_excerpt(const struct shown_finding *shown) {
    const dynshape_finding *finding = shown->finding;
    return shown->text && (finding->offset || finding->length) &&
           finding->offset + finding->length <= shown->text->length;
}

static void write_finding(struct printer *printer, const struct shown_finding *shown) {
    struct buffer *out = &printer->output->text;
    const dynshape_finding *finding = shown->finding;
    char line_number[24];
    const int width = snprintf(line_number, sizeof line_number, "%zu", shown->line);

    set_style(printer, style_of(finding->rule));
    buffer_format(out, "%s[%s]", severity_name(finding->rule), finding->rule->name);
    set_style(printer, STYLE_BOLD);
    const size_t headline = strcspn(finding->message, "\n");
    buffer_string(out, ": ");
    buffer_append(out, finding->message, headline);
    set_style(printer, STYLE_PLAIN);
    write_lines(out, finding->message + headline, "\n  ");
    buffer_char(out, '\n');

    write_margin(printer, width, "", "--> ");
    write_location(out, shown);
    if (!shown->line && *finding->pointer) {
        buffer_string(out, ", at ");
        write_printable(out, finding->pointer);
    }
    buffer_char(out, '\n');
    if (has_excerpt(shown)) {
        write_excerpt(printer, shown, line_number, width);
    }
    if (finding->help) {
        write_margin(printer, width, "", " = ");
        buffer_format(out, "help: %s\n", finding->help);
    }
    buffer_char(out, '\n');
}

const struct format full_format = {.name = "full", .finding = write_finding, .end = write_summary};
