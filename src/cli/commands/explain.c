#include "base/quote.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/selection.h"
#include "json/write.h"

enum { TEXT_COLUMNS = 100 };

static const char *const formats[] = {"text", "markdown", "json", NULL};
static const struct option format_option = {
    .name = "format", .value_name = "FORMAT", .choices = formats, .help = "the form of the output"};

static void write_paragraph(struct buffer *out, const char *text) {
    size_t column = 0;
    while (*text) {
        const size_t length = strcspn(text, " ");
        if (column) {
            buffer_char(out, column + 1 + length > TEXT_COLUMNS ? '\n' : ' ');
            column = column + 1 + length > TEXT_COLUMNS ? 0 : column + 1;
        }
        buffer_append(out, text, length);
        column += length;
        text += length + (text[length] == ' ');
    }
    buffer_string(out, "\n\n");
}

/* An indented block is code both on a terminal and in Markdown. */
static void write_example(struct buffer *out, const char *title, const char *text) {
    buffer_format(out, "%s\n\n    ", title);
    buffer_string(out, take(&text, "\xEF\xBB\xBF") ? "<byte-order mark>" : "");
    for (; *text; text++) {
        buffer_char(out, *text);
        buffer_string(out, *text == '\n' ? "    " : "");
    }
    buffer_string(out, "\n\n");
}

static void write_rule(struct buffer *out, const dynshape_rule *rule, const char *heading) {
    buffer_format(out, "%s%s\n\n%s: %s\n\n", heading, rule->name,
                  rule->severity == DYNSHAPE_ERROR ? "Error" : "Warning", rule->summary);
    write_paragraph(out, rule->explanation);
    if (rule->fix) {
        buffer_format(out, "`dynshape lint --fix` %s.\n\n", rule->fix);
    }
    if (rule->spec) {
        write_example(out, "With this spec.json:", rule->spec);
    }
    if (!equals(rule->command, "lint example")) {
        buffer_format(out, "The command is `dynshape %s`.\n\n", rule->command);
    }
    write_example(out, "Bad example:", rule->bad);
    write_example(out, "Good example:", rule->good);
}

static void write_json_rule(struct buffer *out, const dynshape_rule *rule) {
    const char *const fields[][2] = {{"name", rule->name},       {"severity", severity_name(rule)},
                                     {"summary", rule->summary}, {"explanation", rule->explanation},
                                     {"fix", rule->fix},         {"command", rule->command},
                                     {"spec", rule->spec},       {"bad", rule->bad},
                                     {"good", rule->good}};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (fields[i][1]) {
            buffer_string(out, i ? ", " : "{");
            json_write_key(out, fields[i][0]);
            json_write_string(out, fields[i][1]);
        }
    }
    buffer_char(out, '}');
}

static void write_rules_page(struct buffer *out) {
    const dynshape_rule *rule = NULL;
    buffer_string(out, "# Rules\n\nAn error means that the input has no sound meaning, or does not "
                       "fit. A warning stops nothing unless\n`--strict` is given. This page is the "
                       "output of `dynshape explain --format markdown`.\n\n"
                       "| rule | severity | `--fix` | when |\n|---|---|---|---|\n");
    for (size_t i = 0; (rule = dynshape_rule_get(i)); i++) {
        buffer_format(out, "| [%s](#%s) | %s | %s | %s |\n", rule->name, rule->name,
                      severity_name(rule), rule->fix ? "yes" : "", rule->summary);
    }
    buffer_char(out, '\n');
    for (size_t i = 0; (rule = dynshape_rule_get(i)); i++) {
        write_rule(out, rule, "## ");
    }
    buffer_truncate(out, out->length - 1);
}

static void write_all(struct buffer *out, const char *format) {
    const dynshape_rule *rule = NULL;
    if (equals(format, "markdown")) {
        write_rules_page(out);
        return;
    }
    for (size_t i = 0; (rule = dynshape_rule_get(i)); i++) {
        if (equals(format, "json")) {
            buffer_string(out, i ? ",\n  " : "[\n  ");
            write_json_rule(out, rule);
        } else {
            buffer_format(out, "%-26s %-8s %s\n", rule->name, severity_name(rule), rule->summary);
        }
    }
    buffer_string(out, equals(format, "json") ? "\n]\n" : "");
}

static const dynshape_rule *find_rule(const char *name) {
    size_t index = 0;
    while (dynshape_rule_get(index) && !equals(dynshape_rule_get(index)->name, name)) {
        index++;
    }
    return dynshape_rule_get(index);
}

static enum exit_code run(struct job *job) {
    struct buffer *out = &job->result.text;
    const char *format =
        job_has(job, &format_option) ? option_value(&job->arguments, &format_option) : "text";
    const char *name = job->arguments.operand_count ? job->arguments.operands[0] : NULL;
    const dynshape_rule *rule = name ? find_rule(name) : NULL;
    if (!name) {
        write_all(out, format);
    } else if (!rule) {
        return usage_error(&explain_command, nearest_rule(name), "there is no rule %s",
                           quote(name).text);
    } else if (equals(format, "json")) {
        write_json_rule(out, rule);
        buffer_char(out, '\n');
    } else {
        write_rule(out, rule, equals(format, "markdown") ? "## " : "");
        buffer_truncate(out, out->length - 1);
    }
    job->has_result = true;
    return EXIT_FINE;
}

const struct command explain_command = {
    .name = "explain",
    .operands = "[RULE]",
    .most_operands = 1,
    .summary = "Say why a rule exists, with a bad and a good example; or list the rules.",
    .example = "explain foreign-symbol",
    .options = (const struct option *const[]){&format_option, &output_option, NULL},
    .reads_no_operand = true,
    .run = run};
