/* SARIF 2.1.0, for code scanning services. */
#include "base/text.h"
#include "cli/printer.h"
#include "json/write.h"

static void write_rule(struct buffer *out, const dynshape_rule *rule) {
    buffer_format(out, "    {\"id\": \"%s\", \"defaultConfiguration\": {\"level\": \"%s\"}, ",
                  rule->name, severity_name(rule));
    buffer_string(out, "\"shortDescription\": {\"text\": ");
    json_write_string(out, rule->summary);
    buffer_string(out, "}, \"fullDescription\": {\"text\": ");
    json_write_string(out, rule->explanation);
    buffer_format(out, "}, \"help\": {\"text\": \"`dynshape explain %s` shows an example.\"}}",
                  rule->name);
}

static void begin(struct printer *printer) {
    struct buffer *out = &printer->output->text;
    buffer_format(out,
                  "{\"version\": \"2.1.0\", \"runs\": [{\n"
                  "  \"tool\": {\"driver\": {\"name\": \"dynshape\", \"version\": \"%s\", "
                  "\"rules\": [\n",
                  dynshape_version());
    for (size_t i = 0; dynshape_rule_get(i); i++) {
        buffer_string(out, i ? ",\n" : "");
        write_rule(out, dynshape_rule_get(i));
    }
    buffer_string(out, "\n  ]}},\n  \"columnKind\": \"unicodeCodePoints\",\n  \"results\": [");
}

static void write_artifact(struct buffer *out, const char *path) {
    buffer_format(out, "\"artifactLocation\": {\"uri\": \"%s", *path == '/' ? "file://" : "");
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

/* SARIF reads "[text](target)" as a link, so brackets that could begin one are escaped. */
static void write_message(struct buffer *out, const char *message, const char *help) {
    struct buffer text = {0};
    struct buffer escaped = {0};
    buffer_format(&text, "%s%s%s", message, help ? "\nhelp: " : "", help ? help : "");
    const bool has_link = strstr(buffer_text(&text), "](") != NULL;
    for (const char *at = buffer_text(&text); *at; at++) {
        buffer_string(&escaped, has_link && strchr("[]\\", *at) ? "\\" : "");
        buffer_char(&escaped, *at);
    }
    buffer_string(out, "\"message\": {\"text\": ");
    json_write_string(out, buffer_text(&escaped));
    buffer_char(out, '}');
    out->failed |= text.failed || escaped.failed;
    buffer_free(&text);
    buffer_free(&escaped);
}

static void write_finding(struct printer *printer, const struct shown_finding *shown) {
    struct buffer *out = &printer->output->text;
    const dynshape_finding *finding = shown->finding;
    buffer_format(out, "%s\n    {\"ruleId\": \"%s\", \"level\": \"%s\", ",
                  printed_count(printer) ? "," : "", finding->rule->name,
                  severity_name(finding->rule));
    write_message(out, finding->message, finding->help);
    buffer_string(out, ", \"locations\": [{\"physicalLocation\": {");
    write_artifact(out, finding->file);
    buffer_format(
        out, ", \"region\": {\"startLine\": %zu, \"startColumn\": %zu, \"endColumn\": %zu}}}]}",
        shown->line, finding->column, finding->end_column);
}

static void write_unreadable(struct printer *printer, const char *name, const char *cause) {
    struct buffer *out = &printer->deferred;
    buffer_format(out, "%s\n    {\"level\": \"error\", ", out->length ? "," : "");
    write_message(out, cause, NULL);
    buffer_string(out, ", \"locations\": [{\"physicalLocation\": {");
    write_artifact(out, name);
    buffer_string(out, "}}]}");
}

static void end(struct printer *printer) {
    struct buffer *out = &printer->output->text;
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
