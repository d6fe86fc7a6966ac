/* Parses a command line against a command's table of options. */
#include "base/quote.h"
#include "base/suggest.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/io/messages.h"

#include <stdio.h>

enum exit_code usage_error(const struct command *command, const char *suggestion,
                           const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("dynshape: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    if (suggestion) {
        (void)fprintf(stderr, "; did you mean %s?", quote(suggestion).text);
    }
    (void)fprintf(stderr, "\nTry `dynshape %s%s--help`.\n", command ? command->name : "",
                  command ? " " : "");
    return EXIT_TROUBLE;
}

static const struct option *find_option(const struct command *command, const char *word) {
    const size_t dashes = word[1] == '-' ? 2 : 1;
    const size_t length = strcspn(word + dashes, "=");
    struct suggestion suggestion = suggest_for(word + dashes, length);
    const struct option *const *const lists[] = {command->options, universal_options};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const struct option *const *option = lists[i]; *option; option++) {
            if (dashes == 2 ? span_equals(word + 2, length, (*option)->name)
                            : length == 1 && word[1] == (*option)->letter) {
                return *option;
            }
            suggest_consider(&suggestion, (*option)->name);
        }
    }
    suggest_consider(&suggestion, "help");
    char nearest[QUOTE_BYTES];
    (void)snprintf(nearest, sizeof nearest, "--%s", suggestion.best ? suggestion.best : "");
    usage_error(command, suggestion.best ? nearest : NULL, "%s has no option %s", command->name,
                quote_span(word, dashes + length).text);
    return NULL;
}

static bool check_choice(const struct command *command, const struct option *option,
                         const char *value) {
    char listed[2 * QUOTE_BYTES] = "";
    for (const char *const *choice = option->choices; *choice; choice++) {
        if (equals(*choice, value)) {
            return true;
        }
        const size_t length = strlen(listed);
        (void)snprintf(listed + length, sizeof listed - length, "%s%s", length ? ", " : "",
                       *choice);
    }
    usage_error(command, suggest_among(value, option->choices), "--%s is one of %s, not %s",
                option->name, listed, quote(value).text);
    return false;
}

/* Returns how many words the option took: 0 on a mistake. `next` may be NULL. */
static size_t parse_option(struct arguments *arguments, const char *word, const char *next) {
    const struct command *command = arguments->command;
    const struct option *option = find_option(command, word);
    if (!option) {
        return 0;
    }
    const char *attached = strchr(word, '=');
    const char *value = attached ? attached + 1 : next;
    if (!option->value_name && attached) {
        usage_error(command, NULL, "--%s takes no value", option->name);
    } else if (option->value_name && (!value || (!attached && starts_with(value, "--")))) {
        usage_error(command, NULL, "--%s needs a value: %s", option->name, option->value_name);
    } else if (option->value_name && !option->repeats && option_value(arguments, option)) {
        usage_error(command, NULL, "--%s is given twice", option->name);
    } else if (!option->value_name) {
        arguments->options[arguments->option_count++] = (struct given_option){option, ""};
        return 1;
    } else if (!option->choices || check_choice(command, option, value)) {
        arguments->options[arguments->option_count++] = (struct given_option){option, value};
        return attached ? 1 : 2;
    }
    return 0;
}

static bool check_operands(const struct arguments *arguments) {
    const struct command *command = arguments->command;
    const char *inputs = option_value(arguments, &inputs_option);
    size_t standard_inputs = inputs && equals(inputs, "-");
    for (size_t i = 0; i < arguments->operand_count; i++) {
        standard_inputs += equals(arguments->operands[i], "-");
    }
    if (arguments->operand_count < command->least_operands) {
        usage_error(command, NULL, "%s needs %s", command->name, command->operands);
    } else if (arguments->operand_count > command->most_operands) {
        usage_error(command, NULL, "%s takes %s, so %s is one too many", command->name,
                    command->operands, quote(arguments->operands[command->most_operands]).text);
    } else if (standard_inputs > 1) {
        usage_error(command, NULL, "standard input can be read only once");
    } else {
        return true;
    }
    return false;
}

bool parse_arguments(const struct command *command, size_t count, char **words, struct arena *arena,
                     struct arguments *arguments) {
    *arguments = (struct arguments){.command = command,
                                    .operands = ARENA_ARRAY(arena, const char *, count),
                                    .options = ARENA_ARRAY(arena, struct given_option, count)};
    if (!arguments->operands || !arguments->options) {
        out_of_memory();
        return false;
    }
    bool takes_options = true;
    for (size_t i = 0, taken = 1; i < count; i += taken) {
        const char *word = words[i];
        taken = 1;
        if (!takes_options || word[0] != '-' || word[1] == '\0') {
            arguments->operands[arguments->operand_count++] = word;
        } else if (equals(word, "--")) {
            takes_options = false;
        } else if (equals(word, "--help") || equals(word, "-h")) {
            arguments->wants_help = true;
            return true;
        } else if (!(taken = parse_option(arguments, word, i + 1 < count ? words[i + 1] : NULL))) {
            return false;
        }
    }
    return option_value(arguments, &show_project_option) || check_operands(arguments);
}

const struct option *option_named(const struct command *command, const char *name) {
    const struct option *const *option = command->options;
    while (*option && !equals((*option)->name, name)) {
        option++;
    }
    return *option;
}

const char *next_option_value(const struct arguments *arguments, const struct option *option,
                              size_t *cursor) {
    while (*cursor < arguments->option_count) {
        const struct given_option *given = &arguments->options[(*cursor)++];
        if (given->option == option) {
            return given->value;
        }
    }
    return NULL;
}

const char *option_value(const struct arguments *arguments, const struct option *option) {
    size_t cursor = 0;
    return next_option_value(arguments, option, &cursor);
}

const char **option_items(const struct arguments *arguments, const struct option *option,
                          struct arena *arena) {
    const char **items = arena_grow(arena, NULL, 0, sizeof *items);
    size_t count = 0;
    size_t cursor = 0;
    for (const char *value = NULL; (value = next_option_value(arguments, option, &cursor));) {
        while (items && *(value += strspn(value, ", "))) {
            const size_t length = strcspn(value, ",");
            items[count++] = arena_copy(arena, value, length);
            items = arena_grow(arena, items, count, sizeof *items);
            value += length;
        }
    }
    if (arena->failed) {
        out_of_memory();
        return NULL;
    }
    return items;
}
