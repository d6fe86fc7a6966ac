/* SARIF 2.1.0, for code scanning services. */
#include "base/text.h"
#include "cli/reports/formats.h"
#include "json/write.h"

#include <stdio.h>

/* GitHub rejects a whole run that has more. */
enum { MOST_RESULTS = 25000 };

/* SARIF reads "{0}" as a placeholder and "[text](target)" as a link, so braces are doubled, and
 * brackets that could begin a link are escaped. */
static void write_text(struct buffer *out, const char *key, const char *text) {
    struct buffer message = {0};
    const bool has_link = strstr(text, "](") != NULL;
    for (; *text; text++) {
        buffer_string(&message, has_link && strchr("[]\\", *text) ? "\\" : "");
        buffer_repeat(&message, *text, *text == '{' || *text == '}' ? 2 : 1);
    }
    buffer_format(out, "\"%s\": {\"text\": ", key);
    json_write_string(out, buffer_text(&message));
    buffer_char(out, '}');
    out->failed |= message.failed;
    buffer_free(&message);
}

static void write_rule(struct buffer *out, const dynshape_rule *rule) {
    buffer_format(out, "    {\"id\": \"%s\", \"defaultConfiguration\": {\"level\": \"%s\"}, ",
                  rule->name, severity_name(rule));
    write_text(out, "shortDescription", rule->summary);
    buffer_string(out, ", ");
    write_text(out, "fullDescription", rule->explanation);
    buffer_format(out, ", \"help\": {\"text\": \"`dynshape explain %s` shows an example.\"}}",
                  rule->name);
}

static void begin(struct printer *printer) {
    struct buffer *out = &printer->output->text;
    buffer_format(out,
                  "{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", "
                  "\"version\": \"2.1.0\", \"runs\": [{\n"
                  "  \"tool\": {\"driver\": {\"name\": \"dynshape\", \"version\": \"%s\", "
                  "\"rules\": [\n",
                  dynshape_version());
    for (size_t i = 0; dynshape_rule_get(i); i++) {
        buffer_string(out, i ? ",\n" : "");
        write_rule(out, dynshape_rule_get(i));
    }
    buffer_string(out, "\n  ]}},\n  \"columnKind\": \"unicodeCodePoints\",\n  \"results\": [");
}

static void write_uri(struct buffer *out, const char *path) {
    buffer_format(out, "{\"uri\": \"%s", *path == '/' ? "file://" : "");
    while (take(&path, "./")) {
    }
    for (; *path; path++) {
        if (is_word_byte(*path) || strchr("/.-~", *path)) {
            buffer_char(out, *path);
        } else {
            buffer_format(out, "%%%02X", (unsigned char)*path);
        }
    }
    buffer_string(out, "\"}");
}

static void write_artifact(struct buffer *out, const char *path) {
    buffer_string(out, "\"artifactLocation\": ");
    write_uri(out, path);
}

static void write_message(struct buffer *out, const char *message, const char *help) {
    struct buffer text = {0};
    buffer_format(&text, "%s%s%s", message, help ? "\nhelp: " : "", help ? help : "");
    write_text(out, "message", buffer_text(&text));
    out->failed |= text.failed;
    buffer_free(&text);
}

static void write_finding(struct printer *printer, const struct shown_finding *shown) {
    struct buffer *out = &printer->output->text;
    const dynshape_finding *finding = shown->finding;
    if (printed_count(printer) >= MOST_RESULTS) {
        return;
    }
    buffer_format(out, "%s\n    {\"ruleId\": \"%s\", \"level\": \"%s\", ",
                  printed_count(printer) ? "," : "", finding->rule->name,
                  severity_name(finding->rule));
    write_message(out, finding->message, finding->help);
    buffer_string(out, ", \"locations\": [{\"physicalLocation\": {");
    write_artifact(out, finding->file);
    if (shown->line) {
        buffer_format(out,
                      ", \"region\": {\"startLine\": %zu, \"startColumn\": %zu, "
                      "\"endLine\": %zu, \"endColumn\": %zu}",
                      shown->line, finding->column, shown->line, finding->end_column);
    }
    buffer_string(out, "}}]");
    if (printer->model) {
        buffer_string(out, ", \"analysisTarget\": ");
        write_uri(out, printer->model);
    }
    buffer_char(out, '}');
}

static void write_unreadable(struct printer *printer, const char *name, const char *cause) {
    struct buffer *out = &printer->deferred;
    buffer_format(out, "%s\n    {\"level\": \"error\", ", out->length ? "," : "");
    write_message(out, cause, NULL);
    buffer_string(out, ", \"locations\": [{\"physicalLocation\": {");
    write_artifact(out, name);
    buffer_string(out, "}}]}");
}

static void note_left_out(struct printer *printer) {
    struct buffer *out = &printer->deferred;
    char note[160];
    (void)snprintf(note, sizeof note,
                   "the SARIF report holds only the first %d of %zu findings, since GitHub rejects "
                   "more; --format json lists them all",
                   MOST_RESULTS, printed_count(printer));
    buffer_format(out, "%s\n    {\"level\": \"warning\", ", out->length ? "," : "");
    write_message(out, note, NULL);
    buffer_char(out, '}');
    complain("%s", note);
}

static void end(struct printer *printer) {
    struct buffer *out = &printer->output->text;
    if (printed_count(printer) > MOST_RESULTS) {
        note_left_out(printer);
    }
    buffer_format(out,
                  "%s],\n  \"invocations\": [{\"executionSuccessful\": %s, "
                  "\"toolExecutionNotifications\": [%s]}]\n}]}\n",
                  printed_count(printer) ? "\n  " : "", printer->had_trouble ? "false" : "true",
                  buffer_text(&printer->deferred));
    out->failed |= printer->deferred.failed;
    buffer_free(&printer->deferred);
}

const struct format sarif_format = {.name = "sarif",
                                    .finding = write_finding,
                                    .begin = begin,
                                    .unreadable_file = write_unreadable,
                                    .end = end};
